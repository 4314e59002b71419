package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/lockstep/client"
	"github.com/molen-sim/molen/replay"
)

type refereeFlags struct {
	selects []string
	ticks   tickCount

	scene     string
	unchecked bool

	client          client.Options
	terms           string
	wait, reconnect time.Duration
}

func (s *session) referee() *cobra.Command {
	var flags refereeFlags
	c := &cobra.Command{
		Use:   "referee RECORDING | SCENE --room NAME",
		Short: "Work out a match's outcome from its commands alone, and print it as JSON",
		Long: "Referee verifies a recording from tick 0, or with --room follows a match as its authority.\n" +
			"It takes no state from anyone.",
		Example: `  molen referee match.mrec --scene scene.json --select 'winner=#game .outcome.winner'
  molen referee scene.json --relay ws://127.0.0.1:7777 --room first --select 'winner=#game .outcome.winner'`,
		Args: cobra.MaximumNArgs(1),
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
	f := c.Flags()
	f.StringArrayVar(&flags.selects, "select", nil, "put what `[NAME=]SELECTOR` picks at the end in the outcome; may be repeated")
	f.Var(&flags.ticks, "ticks", "give the outcome at this tick (default: when the match ends)")
	f.Var((*fileName)(&flags.scene), "scene", "the `SCENE` that the recording was made from")
	f.BoolVar(&flags.unchecked, "unchecked", false, "accept a recording whose last ticks have no checksum")
	f.StringVar(&flags.client.Room, "room", "", "follow the match in the room `NAME`")
	f.StringVar(&flags.client.Relay, "relay", "ws://127.0.0.1:7777", "the relay's `URL`")
	f.StringVar(&flags.client.Credential, "token", "", "the relay's `SECRET`, or a ticket (default: $MOLEN_TOKEN)")
	f.Var((*fileName)(&flags.terms), "terms", "open the room with the terms in this JSON `FILE`, and accept no others")
	f.DurationVar(&flags.wait, "wait", time.Minute, "how long to wait for the players")
	f.DurationVar(&flags.reconnect, "reconnect", 10*time.Second, "how long to try to get a lost connection back")
	s.sceneFlags(c)
	s.bundlesFlag(c)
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
	case f.wait <= 0 || f.reconnect < 0:
		return errors.New("--wait must be above 0, and --reconnect not below it")
	}
	f.client.Credential = cmp.Or(f.client.Credential, os.Getenv("MOLEN_TOKEN"))
	f.client.Reconnect = cmp.Or(f.reconnect, -1)
	return nil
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
	progress, finish := s.progress("verifying")
	ruling, err := recording.Referee(ctx, g.build, replay.RefereeOptions{End: int64(flags.ticks), Progress: progress})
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
