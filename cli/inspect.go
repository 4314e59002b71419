package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/inspect"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

type inspectFlags struct {
	scene, selector, history string
	tick                     int64
	json                     bool
	given                    func(flag string) bool
}

// A subject is a file that can be inspected.
type subject interface {
	summary() inspect.Summary
	// span returns the ticks at which the run starts and ends.
	span() (first, last int64)
	// straight reports whether the world was never moved to another tick.
	straight() bool
	entitiesAt(ctx context.Context, tick int64) ([]kernel.Entity, error)
	// history visits every write. It may visit some, and then fail.
	history(ctx context.Context, visit func(replay.Write) error) error
}

func (s *session) inspect() *cobra.Command {
	var flags inspectFlags
	c := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Look into a fixture, a recording or a keyframe",
		Long: "Prints a summary, the entities at a tick, or each change of one value with the system or script\n" +
			"that made it.",
		Example: `  molen inspect run.mrec
  molen inspect win.replay.json --tick 120 --select '#player .transform.pos'
  molen inspect run.mrec --scene scene.json --history player.transform.pos`,
		RunE: work(func(ctx context.Context, args []string) error {
			s.console = io.Discard // it seeks through a run that has been made
			return s.inspectFile(ctx, args[0], flags)
		}),
	}
	flags.given = c.Flags().Changed
	takes(c, 1, 1, runExtensions...)
	numberFlag(c, &flags.tick, "tick", 0, "print the state just before tick `N` runs")
	c.Flags().StringVar(&flags.selector, "select", "", "print what a `SELECTOR` picks; at --tick, or else at the end")
	c.Flags().StringVar(&flags.history, "history", "", "print each change of `ID.COMPONENT[.FIELD]`, with its tick and writer")
	jsonFlag(c, &flags.json)
	s.sceneFlags(c)
	s.recordingFlags(c, &flags.scene)
	return c
}

func (s *session) inspectFile(ctx context.Context, file string, flags inspectFlags) error {
	wantsState := flags.given("tick") || flags.given("select")
	selector, err := assertion.ParseSelector(flags.selector)
	switch {
	case err != nil:
		return misuse{fmt.Errorf("--select: %w", err)}
	case flags.given("history") && wantsState:
		return misuse{errors.New("--history covers the whole run, so it goes with neither --tick nor --select")}
	case flags.given("history") && !strings.Contains(flags.history, "."):
		return misuse{fmt.Errorf("--history takes ID.COMPONENT[.FIELD], such as player.transform.pos[1], not %q", flags.history)}
	}
	sub, release, err := s.openSubject(file, flags.scene)
	if err != nil {
		return err
	}
	defer release()
	switch first, last := sub.span(); {
	case flags.given("history"):
		return inFile(file, s.printHistory(ctx, sub, flags))
	case !wantsState:
		summary := sub.summary()
		return s.printEither(flags.json, summary.JSON(), summary.String())
	case !flags.given("tick"):
		flags.tick = last
	case !sub.straight(): // only a seek can tell which ticks it has
	case flags.tick != first && first == last:
		return fmt.Errorf("%s has no tick %d: it holds only tick %d", file, flags.tick, first)
	case flags.tick < first || flags.tick > last:
		return fmt.Errorf("%s has no tick %d: it runs from %d to %d", file, flags.tick, first, last)
	}
	entities, err := sub.entitiesAt(ctx, flags.tick)
	if err != nil {
		return inFile(file, err)
	}
	state := inspect.Select(flags.tick, entities, selector)
	s.warnAll(state.Warnings)
	return s.printEither(flags.json, state.JSON, state.Text)
}

func (s *session) printHistory(ctx context.Context, sub subject, flags inspectFlags) error {
	h := inspect.NewHistory(flags.history)
	err := sub.history(ctx, h.Visit)
	switch {
	case h.Found():
		return errors.Join(s.printEither(flags.json, h.JSON(), h.String()), err)
	case err != nil:
		return err
	}
	return h.Missing()
}

func (s *session) openSubject(file, scene string) (sub subject, release func(), err error) {
	if isRecording(file) {
		recording, closer, err := s.openRecording(file)
		if err != nil {
			return nil, nil, err
		}
		return recordingSubject{s, recording, scene}, func() { _ = closer.Close() }, nil
	}
	doc, err := readDocument(s, file, func(doc value.Value) (value.Value, error) { return doc, nil })
	switch kind := document.KindOf(doc); {
	case err != nil:
		return nil, nil, err
	case kind != "keyframe" && kind != "replay":
		return nil, nil, fmt.Errorf("%s: expected a fixture, a recording or a keyframe, but its kind is %q", file, kind)
	case scene != "":
		return nil, nil, misuse{errors.New("--scene is for recordings; a fixture names its own scene, and a keyframe needs none")}
	case s.bundles != "":
		return nil, nil, misuse{errors.New("--bundles is for recordings; a fixture names its own scene, and a keyframe needs none")}
	case kind == "keyframe":
		k, err := keyframe.FromJSON(doc)
		return keyframeSubject{k}, func() {}, inFile(file, err)
	}
	f, err := s.openFixture(file)
	return fixtureSubject{s, f}, func() {}, err
}
