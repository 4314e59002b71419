package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// ErrRefused is wrapped by the error for a recording that [Recording.Referee]
// does not accept.
var ErrRefused = errors.New("the recording is refused")

// RefereeOptions say from where and how far to play.
type RefereeOptions struct {
	// End is the tick at which to stop. 0 means that of a complete recording.
	End int64
	// Save is the keyframe that the match must start from, which the caller trusts. Nil
	// means a new game.
	Save *keyframe.Keyframe
	// Progress, if not nil, is called after each tick.
	Progress func(done, total int64)
}

// A Ruling is what a recording's commands lead to.
type Ruling struct {
	World *kernel.World
	// Checked is the tick of the last state that had a checksum, or the world's if a
	// later one had. Nothing in the file confirms the commands from there to the
	// world's tick.
	Checked int64
}

// Referee plays the recording from tick 0, or from the options' save, on its commands alone.
// Where [Recording.Verify] takes a loaded state or a reloaded script on trust, it
// refuses them, and any keyframe, checksum or events that the commands do not give.
// The plugins may have changed since, as a new release changes them, if the
// recording's checksums show that they still play this match in the same way.
//
// That shows the file to be a possible match, and not that anyone played it.
func (r *Recording) Referee(ctx context.Context, build Build, opts RefereeOptions) (Ruling, error) {
	if err := cmp.Or(r.chunks().CheckVersion(), r.checkStart(opts.Save), r.checkChunks(opts)); err != nil {
		return Ruling{}, err
	}
	end := cmp.Or(opts.End, r.Summary().EndTick)
	var changes []string
	ruling, err := r.rule(ctx, end, opts, func(match kernel.Match) (*kernel.World, error) {
		w, err := build(match)
		if err != nil {
			return nil, err
		}
		recorded, now := r.Summary().Identity, w.Identity()
		if changes = recorded.Changes(now); len(withPluginsOf(recorded, now).Changes(now)) > 0 {
			return nil, ErrRefused
		}
		return w, nil
	})
	if len(changes) > 0 && (errors.Is(err, ErrRefused) || err == nil && ruling.Checked != end) {
		return Ruling{}, refusal("it was made with another game: %s", strings.Join(changes, "; "))
	}
	return ruling, err
}

// withPluginsOf returns id with the systems of now, and its fingerprints of the plugins that both have.
func withPluginsOf(id, now kernel.Identity) kernel.Identity {
	id.Systems, id.Parts = now.Systems, maps.Clone(id.Parts)
	for part, fingerprint := range now.Parts { //dmath:allow it fills another map
		if _, had := id.Parts[part]; had && strings.HasPrefix(part, `plugin "`) {
			id.Parts[part] = fingerprint
		}
	}
	return id
}

func (r *Recording) rule(ctx context.Context, end int64, opts RefereeOptions, build Build) (Ruling, error) {
	ruling, err := r.refereeUntil(ctx, build, end, opts)
	if err != nil || ruling.Checked == end {
		return ruling, err
	}
	// A relay writes no checksums while a player is silent. A second world runs on to the next.
	next, err := r.nextChecked(ctx, end)
	if err == nil && next > end {
		ruling.Checked = end
		_, err = r.refereeUntil(ctx, build, next, opts)
	}
	if err != nil {
		return Ruling{}, err
	}
	return ruling, nil
}

// nextChecked returns the tick of the first state after from that has a checksum, or 0.
func (r *Recording) nextChecked(ctx context.Context, from int64) (int64, error) {
	for frames := r.run().Frames(); ; {
		f, err := frames.Next(ctx)
		if err != nil {
			return 0, playback.UnlessEOF(err)
		}
		if f.Digested && f.Number >= from {
			return f.Number + 1, nil
		}
	}
}

func (r *Recording) refereeUntil(ctx context.Context, build Build, end int64, opts RefereeOptions) (Ruling, error) {
	w, err := build(r.Summary().Match)
	if err != nil {
		return Ruling{}, err
	}
	last, _ := matchfile.ReadEnding(r.chunks().End)
	run := refereeRun{Recording: r, end: end, last: last.Or(matchfile.Checksum{Tick: -1}), progress: opts.Progress}
	if run.World, err = r.run().AsRecorded(w); err != nil {
		return Ruling{}, err
	}
	chunks := r.chunks().Chunks
	if opts.Save != nil {
		if err := opts.Save.Load(run.World); err != nil {
			return Ruling{}, err
		}
		chunks, run.Checked = chunks[1:], opts.Save.Tick()
	}
	events := playback.NewTracer(run.World, false, func(t *mrec.Tick) { run.played = mrec.Tick{Events: t.Events, EventDigest: t.EventDigest} })
	defer events.Stop()
	frames := r.run().Frames()
	for _, c := range chunks {
		switch {
		case c.Tick > run.end:
			return run.Ruling, nil
		case c.HoldsTicks():
			err = run.playTicks(ctx, frames, min(c.Count, run.end-c.Tick))
		default:
			err = run.compareKeyframe(c)
		}
		if err != nil {
			return Ruling{}, err
		}
	}
	return run.Ruling, nil
}

func refusal(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

// checkStart refuses a recording that does not start from the save that is trusted. Nothing in a
// file can vouch for its own start: whoever opened the room chose it.
func (r *Recording) checkStart(trusted *keyframe.Keyframe) error {
	chunks := r.chunks().Chunks
	saved := len(chunks) > 0 && chunks[0].Kind == mrec.Reset
	switch {
	case trusted == nil && saved && r.Summary().Origin == matchfile.OriginRelay:
		return refusal("the match starts from a save of tick %d, which the referee was not told to trust", chunks[0].Tick)
	case trusted == nil:
		return nil
	case !saved:
		return refusal("it starts from a new game, and not from the save")
	}
	start, err := r.chunks().Keyframe(chunks[0])
	if err != nil {
		return err
	}
	if found, want := matchfile.SaveDigest(start.Bytes()), matchfile.SaveDigest(trusted.Bytes()); found != want {
		return refusal("it starts from another save: one of tick %d with the SHA-256 %s, and not %s", start.Tick(), found, want)
	}
	config, match := trusted.Config(), r.Summary().Match
	if game := config.Match.Game; !value.Equal(config.Seed, match.Seed) || game.Defined() && !value.Equal(game, match.Game) {
		return refusal("its seed or its game setup is not that of the save")
	}
	return nil
}

// checkChunks refuses what shows without playing. It comes first, since starting a
// recording that has reloads would run their scripts.
func (r *Recording) checkChunks(opts RefereeOptions) error {
	s, end := r.Summary(), opts.End
	if s.Origin == matchfile.OriginFault || s.Origin == matchfile.OriginDesync {
		return refusal("it is the report of a %s, and not a whole match", s.Origin)
	}
	if s.Identity.StateFormat == 0 { // such an identity differs from no other
		return refusal("it does not say which game it was made with")
	}
	chunks, first := r.chunks().Chunks, int64(0)
	if opts.Save != nil && len(chunks) > 0 {
		chunks, first = chunks[1:], opts.Save.Tick()
	}
	next := first
	for _, c := range chunks {
		switch {
		case c.Kind == mrec.Reset:
			return refusal("a keyframe replaces the state at tick %d; only commands may change it", c.Tick)
		case c.Kind == mrec.Changes:
			return refusal("a reload changes the game in ticks %d to %d; only commands may change it", c.Tick, c.Tick+c.Count-1)
		case c.Tick != next:
			return refusal("it goes on at tick %d, and tick %d was next", c.Tick, next)
		}
		next += c.Count
	}
	switch {
	case s.Steps == 0:
		return refusal("it holds no whole tick")
	case end != 0 && end <= first || end > s.EndTick:
		return refusal("it runs from tick %d to %d, and the outcome at tick %d was asked for", first, s.EndTick, end)
	case end == 0 && !s.Complete:
		return refusal("it was cut short at tick %d", s.EndTick)
	}
	return nil
}

// A refereeRun works out one ruling.
type refereeRun struct {
	*Recording
	Ruling
	end      int64
	last     matchfile.Checksum // perhaps of one peer alone, so missing it refuses nothing
	played   mrec.Tick          // the events of the last step
	progress func(done, total int64)
}

func (run *refereeRun) playTicks(ctx context.Context, frames playback.Source, count int64) error {
	for range count {
		f, err := frames.Next(ctx)
		if err == nil {
			err = run.playTick(f.Tick)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// playTick passes over the recorded rejections of commands: they are events with
// any payload, so a state that depends on one does not follow from the commands.
// The events of a tick that has one cannot be compared.
func (run *refereeRun) playTick(t *mrec.Tick) error {
	if (playback.Input{Messages: t.Messages}).HasReload() {
		return refusal("a reload changes the game at tick %d; only commands may change it", t.Number)
	}
	seats := run.Summary().Match.Seats
	for _, c := range t.Commands {
		if len(seats) > 0 && !slices.Contains(seats, c.Source) {
			return refusal("a command of tick %d is from %.64q, which has no seat", t.Number, c.Source)
		}
	}
	if err := run.World.Step(t.Commands...); err != nil {
		return err
	}
	switch {
	case t.Fault != "":
		return refusal("it says that tick %d faulted, and its commands run cleanly", t.Number)
	case t.Digested && t.Checksum != run.World.Checksum():
		return refusal("its commands do not give its checksum of tick %d", t.Number)
	case !t.Unheard && len(t.Messages) == 0 && !sameEvents(t, &run.played):
		return refusal("its commands do not give its events of tick %d", t.Number)
	case t.Digested, t.Number == run.last.Tick && run.last.Sum == run.World.Checksum():
		run.Checked = run.World.Tick()
	}
	if run.progress != nil {
		first := run.Summary().FirstTick
		run.progress(run.World.Tick()-first, run.end-first)
	}
	return nil
}

// compareKeyframe checks a keyframe that playing does not need, since a seek would
// show it as part of the match.
func (run *refereeRun) compareKeyframe(c mrec.Chunk) error {
	recorded, err := run.chunks().JSON(c)
	if err != nil {
		return err
	}
	k, err := keyframe.Take(run.World)
	if err != nil {
		return err
	}
	played := k.JSON()
	plugins := played.Get("plugins").With(value.Member{Key: "$identity"})
	for name := range played.Get("plugins").Members() {
		if !recorded.Get("plugins").Get(name).Defined() && tooling.Of(run.World).Unchecked(name) { // a release may start to save it
			plugins = plugins.With(value.Member{Key: name})
		}
	}
	played = played.With(value.M("engine", recorded.Get("engine")), value.M("plugins", plugins))
	if !value.Equal(recorded, played) {
		return refusal("its keyframe of tick %d is not the state that its commands give", c.Tick)
	}
	return nil
}
