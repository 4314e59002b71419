package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

type refereeFlags struct {
	selects []string
	ticks   int64

	scene     string
	unchecked bool

	connectionFlags
	terms string
}

func (s *session) referee() *cobra.Command {
	var flags refereeFlags
	c := &cobra.Command{
		Use:   "referee {RECORDING | [SCENE] --room NAME}",
		Short: "Work out a match's outcome from its commands alone",
		Long: "Verifies a relay's recording from tick 0, or with --room follows a match as its authority. It takes\n" +
			"no state from anyone, and prints the outcome as JSON.",
		Example: `  molen referee matches/*-first.mrec --scene scene.json --select 'where=#player .transform.pos'
  # Once a player has opened the room:
  molen referee scene.json --room first --select 'where=#player .transform.pos'`,
	}
	c.RunE = work(func(ctx context.Context, args []string) error {
		questions, err := parseQuestions(flags.selects)
		if err := cmp.Or(err, flags.check(args, c.Flags().Changed)); err != nil {
			return misuse{err}
		}
		s.console = io.Discard
		judge := s.refereeRecording
		if flags.client.Room != "" {
			judge = s.refereeRoom
		}
		result, err := judge(ctx, args, flags)
		if err != nil {
			return err
		}
		return s.printOutcome(result, questions)
	})
	takes(c, 0, 1, playableExtensions...)
	selectFlag(c, &flags.selects, "; NAME=SELECTOR names it in the outcome; may be repeated")
	ticksFlag(c, &flags.ticks, " (default: until the match ends)")
	c.Flags().BoolVar(&flags.unchecked, "unchecked", false, "accept a recording whose last ticks have no checksum")
	flags.add(c)
	termsFlag(c, &flags.terms)
	s.sceneFlags(c)
	s.recordingFlags(c, &flags.scene)
	return c
}

func (f *refereeFlags) check(args []string, given func(flag string) bool) error {
	foreign, why := []string{"relay", "token", "terms", "wait", "reconnect"}, "goes with --room"
	if f.client.Room != "" {
		foreign, why = []string{"scene", "bundles", "unchecked"}, "is for a recording, and does not go with --room"
	}
	for _, flag := range foreign {
		if given(flag) {
			return fmt.Errorf("--%s %s", flag, why)
		}
	}
	switch {
	case f.client.Room == "" && len(args) == 0:
		return errors.New("a RECORDING is needed, or --room")
	case f.client.Room != "" && given("seed"):
		return errors.New("a room's seed is in its terms; give --terms, and not --seed")
	}
	return f.settle()
}

func (s *session) refereeRecording(ctx context.Context, args []string, flags refereeFlags) (outcome, error) {
	file := args[0]
	recording, closer, err := s.openRecording(file)
	if err != nil {
		return outcome{}, err
	}
	defer closer.Close()
	g, err := s.refereedGame(flags.scene, recording)
	if err != nil {
		return outcome{}, err
	}
	progress, finish := s.screen.Progress("verifying")
	ruling, err := recording.Referee(ctx, g.build, replay.RefereeOptions{End: flags.ticks, Progress: progress})
	finish()
	if err == nil && !flags.unchecked {
		err = refuseUnchecked(ruling)
	}
	if err != nil {
		return outcome{}, inFile(file, err)
	}
	return outcome{ruling.World, ruling.World.Tick() - ruling.Checked, recording.Summary().Disputed}, nil
}

// refereedGame passes over the overlays that a recording names: they would let it
// choose the rules that it is judged by.
func (s *session) refereedGame(scene string, recording *replay.Recording) (game, error) {
	summary := recording.Summary()
	if err := s.seed.against(summary.Seed, "the recording"); err != nil {
		return game{}, err
	}
	scene, err := s.sceneFor(scene, summary.Identity)
	switch {
	case err != nil:
		return game{}, err
	case scene != "":
		return s.namedScene(scene)
	case len(s.Plugins) == 0:
		return game{}, misuse{errors.New("a recording needs --scene SCENE or --bundles DIR")}
	}
	return s.ownGame()
}

func refuseUnchecked(ruling replay.Ruling) error {
	if ruling.Checked == ruling.World.Tick() {
		return nil
	}
	hint := "--unchecked takes those commands on trust"
	if ruling.Checked > 0 {
		hint += fmt.Sprintf("; --ticks %d gives the outcome before them", ruling.Checked)
	}
	return fmt.Errorf("%w: no checksum covers ticks %d to %d\n  → %s", replay.ErrRefused, ruling.Checked, ruling.World.Tick()-1, hint)
}

// An outcome is the end of a match, as the referee's own world has it.
type outcome struct {
	world     *kernel.World
	unchecked int64 // the last ticks of a recording, which no checksum covers
	disputed  bool
}

func (s *session) printOutcome(o outcome, q questions) error {
	var answers []value.Member
	for i, picked := range q.pickValues(o.world) {
		if !picked.Defined() {
			s.warn(fmt.Sprintf("the selector %q matches no entity", q.texts[i]))
		}
		answers = append(answers, value.M(q.names[i], value.Merge(value.Null(), picked)))
	}
	doc := value.Object(
		value.M("outcome", value.Object(answers...)),
		value.M("tick", value.Int(o.world.Tick())),
		value.M("hash", value.String(o.world.Hash())),
		value.M("version", o.world.Identity().JSON().Get("version")),
		value.M("match", o.world.Match().JSON()),
		value.M("unchecked", value.Int(o.unchecked)),
		value.M("disputed", value.Bool(o.disputed)),
	)
	// A live match cannot be followed again, so the rest of its outcome is printed all the same.
	return cmp.Or(s.printJSON(doc), q.mistakes(o.world))
}
