package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func (s *session) replay() *cobra.Command {
	var record bool
	c := &cobra.Command{
		Use:     "replay FIXTURE",
		Short:   "Run a fixture again, and compare the result with the recorded one",
		Example: "  molen replay win.replay.json\n  molen replay win.replay.json --record",
		Args:    cobra.ExactArgs(1),
		RunE: work(func(ctx context.Context, args []string) error {
			f, err := s.openFixture(args[0])
			if err != nil {
				return err
			}
			if record {
				return s.record(ctx, f)
			}
			return s.verify(ctx, f)
		}),
	}
	c.Flags().BoolVar(&record, "record", false, "run the fixture, and write the result into it")
	s.sceneFlags(c)
	return c
}

// A fixtureFile is a fixture, where it came from, and what it runs on.
type fixtureFile struct {
	*replay.Fixture
	game
	file, text string
	doc        value.Value
}

func (s *session) openFixture(file string) (f *fixtureFile, err error) {
	f = &fixtureFile{file: file}
	if f.text, err = readText(file); err != nil {
		return nil, err
	}
	if f.doc, err = s.parseJSON(file, f.text); err != nil {
		return nil, err
	}
	if f.Fixture, err = replay.FixtureFromJSON(f.doc); err != nil {
		return nil, inFile(file, err)
	}
	f.game, err = s.gameOfFixture(file, f.Fixture)
	return f, err
}

func (s *session) verify(ctx context.Context, f *fixtureFile) error {
	report, err := f.Verify(ctx, f.build, replay.Options{})
	if err != nil {
		return inFile(f.file, err)
	}
	if _, err := fmt.Fprint(s.stdout, report); err != nil || report.Verdict == replay.Match {
		return err
	}
	return errReported
}

func (s *session) record(ctx context.Context, f *fixtureFile) error {
	if err := f.Record(ctx, f.build, nil, replay.Options{}); err != nil {
		return inFile(f.file, err)
	}
	fresh := f.JSON()
	data, err := rewritten(f.text, f.doc, value.M("expected", fresh.Get("expected")), value.M("content", fresh.Get("content")))
	if err != nil {
		return inFile(f.file, err)
	}
	if err := replaceFile(f.file, data); err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.stdout, "recorded expected.stateHash + %d per-tick hashes to %s\n", f.Ticks, document.Escape(f.file))
	return err
}
