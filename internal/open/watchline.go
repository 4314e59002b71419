package open

import (
	"context"
	"errors"
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

// WatchLine makes the run's worlds call visit whenever a line of a script is about to run.
func (r *Run) WatchLine(file string, line int, visit func(scripting.Visit)) error {
	if r.Kind == Keyframe {
		return r.NameFile(errors.New("a keyframe runs no tick; --at needs a fixture or a recording"))
	}
	if err := r.LoadGame(); err != nil {
		return err
	}
	if r.Game.Scene == nil {
		return r.NameFile(errors.New("--at needs a run of a scene that has scripts"))
	}
	watching, err := r.Game.Scene.WatchLine(file, line, visit)
	if err != nil {
		return fmt.Errorf("--at: %w", err)
	}
	r.Game.Build = func(match kernel.Match) (*kernel.World, error) { return watching.Build(r.opener.seeded(match)) }
	return nil
}

// PlayTick plays the run up to a tick, calls begin, and plays that tick.
func (r *Run) PlayTick(ctx context.Context, tick int64, begin func(), progress func(done, total int64)) error {
	if first, last := r.Span(); !r.playable().Rewound() && (tick < first || tick >= last) {
		return fmt.Errorf("%s does not run tick %d: its first is %d, and it has %d", r.File, tick, first, last-first)
	}
	player, err := r.Seek(ctx, tick, progress)
	if err != nil {
		return err
	}
	begin()
	if err := player.Step(ctx); err != nil {
		return r.NameFile(err)
	}
	if r.Kind != Recording {
		r.WarnOfDrift(player.World)
	}
	return nil
}
