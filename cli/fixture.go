package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/fixturefile"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/open"
)

const fixtureSuffix = ".replay.json"

// A fixtureMaker turns a recording or a file of commands into a fixture.
type fixtureMaker struct {
	*session
	ticks  int64
	writer fixturefile.Writer
}

func fixtureCommand(s *session) *cobra.Command {
	m := &fixtureMaker{session: s}
	c := &cobra.Command{
		Use:   "fixture RECORDING|COMMANDS",
		Short: "Turn a recording or a file of commands into a fixture",
		Long:  "Plays the run, and writes a fixture that molen replay passes, with its checksums and its trace.",
		Example: `  molen fixture run.mrec --scene scene.json --out played.replay.json
  molen fixture win.replay.json --scene scene.json --ticks 100 --out start.replay.json`,
		RunE: work(func(ctx context.Context, args []string) error { return m.write(ctx, args[0]) }),
	}
	takes(c, 1, 1, "mrec", "json")
	ticksFlag(c, &m.ticks, " (default: all of a recording)")
	fileFlag(c, &s.opener.Scene, "scene", "play a recording on this `SCENE`; commands too", sceneExtensions...)
	fileFlag(c, &s.opener.From, "from", "start from the keyframe in `FILE`; for a file of commands", "json")
	assertFlag(c, &m.writer.Assert)
	outFileFlag(c, &m.writer.Out, " (default: NAME.replay.json beside the input)", "json")
	forceFlag(c, &m.writer.Force)
	s.sceneFlags(c)
	return c
}

func (m *fixtureMaker) write(ctx context.Context, input string) error {
	w := &m.writer
	stem := strings.TrimSuffix(input, filepath.Ext(input))
	for _, kind := range []string{".commands", ".replay", ".trace"} {
		stem = strings.TrimSuffix(stem, kind)
	}
	w.Out = cmp.Or(w.Out, stem+fixtureSuffix)
	if !strings.HasSuffix(w.Out, fixtureSuffix) {
		return misusef("--out is %s; a fixture's name ends in %s", w.Out, fixtureSuffix)
	}
	if beside, there := corpus.Assertions(w.Out); there && w.Assert == "" {
		w.Assert = beside
	}
	m.opener.Console = io.Discard // the run is played several times
	run, err := m.open(input)
	if err != nil {
		return err
	}
	defer run.Close()
	if err := run.LoadGame(); err != nil {
		return err
	}
	w.Opener, w.Game = m.opener, run.Game
	if err := w.Check(); err != nil {
		return err
	}
	f := run.Fixture
	if run.Kind == open.Recording {
		f, err = run.Recording.Fixture(ctx, run.Game.Build, m.ticks)
	} else {
		f.Ticks = m.ticks
		_, err = run.Start() // which names the file at fault
	}
	if err != nil {
		return run.NameFile(err)
	}
	report, err := w.Keep(ctx, *f)
	fmt.Fprint(m.stdout, report)
	return err
}

func (m *fixtureMaker) open(input string) (*open.Run, error) {
	o := m.opener
	if open.IsRecording(input) {
		o.Nearest, o.IgnoreHeld = true, true
		return o.Open(input, open.Recording)
	}
	if m.ticks == 0 && !open.IsMissing(input) {
		return nil, misusef("--ticks is needed with a file of commands")
	}
	scene := o.Scene
	o.Scene, o.Commands = "", input
	return o.Open(scene, open.Scene)
}
