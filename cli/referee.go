package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/pick"
	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A referee works out the outcome of a recording, or of the match in a room.
type referee struct {
	*session
	connectionFlags
	selects   []string
	ticks     int64
	unchecked bool
	termsFile string
	fromFile  string
	save      *keyframe.Keyframe // the only one that a match may start from; nil for none

	// In a room:
	terms            value.Value // the only ones accepted; undefined for any
	match            *lockstep.Session
	began            time.Time
	offered, entered bool
	defect           error // why the match can have no outcome
}

func refereeCommand(s *session) *cobra.Command {
	r := &referee{session: s}
	c := &cobra.Command{
		Use:   "referee {RECORDING | [SCENE] --room NAME}",
		Short: "Work out a match's outcome from its commands alone",
		Long: "Verifies a relay's recording from tick 0, or with --room follows a match as its authority. It takes\n" +
			"no state from anyone, and prints the outcome as JSON. It refuses a match that starts from a save,\n" +
			"unless --from or --terms names that save.",
		Example: `  molen referee matches/*-first.mrec --scene scene.json --select 'where=#player .transform.pos'
  # Once a player has opened the room:
  molen referee scene.json --room first --select 'where=#player .transform.pos'`,
	}
	c.RunE = work(func(ctx context.Context, args []string) error {
		selectors, err := pick.ParseNamed(r.selects)
		if err := cmp.Or(err, r.checkFlags(args, c.Flags().Changed)); err != nil {
			return misuse(err)
		}
		s.opener.Console, s.opener.Untrusted = io.Discard, true
		if r.save, err = s.readSave(r.fromFile); err != nil {
			return err
		}
		kind, judge := open.Recording, r.judgeRecording
		if r.client.Room != "" {
			kind, judge = open.Scene, r.judgeRoom
		}
		run, err := s.opener.Open(optional(args), kind)
		if err != nil {
			return err
		}
		defer run.Close()
		result, err := judge(ctx, run)
		if err != nil {
			return err
		}
		// A live match cannot be followed again, so its outcome is printed even if a selector is wrong.
		return cmp.Or(s.printJSON(result.json(selectors.Object(result.world, s.warn))), selectors.Mistakes(result.world))
	})
	takes(c, 0, 1, playableExtensions...)
	selectFlag(c, &r.selects, "; NAME=SELECTOR names it in the outcome; may be repeated")
	ticksFlag(c, &r.ticks, " (default: until the match ends)")
	c.Flags().BoolVar(&r.unchecked, "unchecked", false, "accept a recording whose last ticks have no checksum")
	r.add(c)
	termsFlag(c, &r.termsFile)
	matchSaveFlag(c, &r.fromFile, "; a match that does not is refused")
	s.sceneFlags(c)
	s.recordingFlags(c)
	return c
}

func (r *referee) checkFlags(args []string, given func(flag string) bool) error {
	foreign, why := []string{"relay", "token", "terms", "wait", "reconnect"}, "goes with --room"
	if r.client.Room != "" {
		foreign, why = []string{"scene", "bundles", "unchecked"}, "is for a recording, and does not go with --room"
	}
	for _, flag := range foreign {
		if given(flag) {
			return fmt.Errorf("--%s %s", flag, why)
		}
	}
	switch {
	case r.client.Room == "" && len(args) == 0:
		return errors.New("a RECORDING is needed, or --room")
	case r.client.Room != "" && given("seed"):
		return errors.New("a room's seed is in its terms; give --terms, and not --seed")
	}
	return r.settle()
}

func (r *referee) judgeRecording(ctx context.Context, run *open.Run) (outcome, error) {
	if err := cmp.Or(r.opener.CheckGameNamed(run.File), run.LoadGame()); err != nil {
		return outcome{}, err
	}
	opts, start := replay.RefereeOptions{Save: r.save}, lockstep.SaveID{}
	if r.save != nil {
		start = lockstep.SaveID{Tick: r.save.Tick(), SHA256: matchfile.SaveDigest(r.save.Bytes())}
	}
	if r.ticks > 0 {
		opts.End = start.Tick + r.ticks
	}
	progress, finish := r.screen.Progress("verifying")
	opts.Progress = progress
	ruling, err := run.Recording.Referee(ctx, run.Game.Build, opts)
	finish()
	if err == nil && !r.unchecked {
		err = refuseUnchecked(ruling, start.Tick)
	}
	if err != nil {
		return outcome{}, run.NameFile(err)
	}
	return outcome{ruling.World, ruling.World.Tick() - ruling.Checked, run.Recording.Summary().Disputed, start}, nil
}

func refuseUnchecked(ruling replay.Ruling, first int64) error {
	if ruling.Checked == ruling.World.Tick() {
		return nil
	}
	hint := "--unchecked takes those commands on trust"
	if ruling.Checked > first {
		hint += fmt.Sprintf("; --ticks %d gives the outcome before them", ruling.Checked-first)
	}
	return fmt.Errorf("%w: no checksum covers ticks %d to %d\n  → %s", replay.ErrRefused, ruling.Checked, ruling.World.Tick()-1, hint)
}

// An outcome is the end of a match, as the referee's own world has it.
type outcome struct {
	world     *kernel.World
	unchecked int64 // the last ticks of a recording, which no checksum covers
	disputed  bool
	start     lockstep.SaveID
}

func (o outcome) json(selected value.Value) value.Value {
	return value.Object(
		value.M("outcome", selected),
		value.M("tick", value.Int(o.world.Tick())),
		value.M("hash", value.String(o.world.Hash())),
		value.M("version", o.world.Identity().JSON().Get("version")),
		value.M("match", o.world.Match().JSON()),
		value.M("save", o.start.JSON()),
		value.M("unchecked", value.Int(o.unchecked)),
		value.M("disputed", value.Bool(o.disputed)),
	)
}

func (r *referee) judgeRoom(ctx context.Context, scene *open.Run) (_ outcome, err error) {
	opts := lockstep.Options{Build: scene.Game.Build, Spectator: true, Authority: true, CommandsOnly: true, Ticks: r.ticks, Save: r.save, OnReport: r.report}
	if r.termsFile != "" {
		if opts.Terms, err = r.readTerms(r.termsFile, r.save); err != nil {
			return outcome{}, err
		}
		r.terms = opts.Terms.JSON()
	}
	if r.match, err = lockstep.NewSession(opts); err != nil {
		return outcome{}, err
	}
	r.began = time.Now()
	return r.conclude(r.follow(ctx, r.session, r.match, r.watch))
}

// watch says how far things are, and gives up on a match that does not start.
func (r *referee) watch() error {
	if !r.offered && r.match.World() != nil {
		if err := r.checkTerms(); err != nil {
			return err
		}
		r.offered = true
		r.say("joining room %q as its referee", r.client.Room)
	}
	if !r.entered && r.match.Playing() {
		r.entered = true
		r.say("following the match of %d seats", len(r.match.Terms().Match.Seats))
	}
	if !r.entered && time.Since(r.began) >= r.wait {
		return fmt.Errorf("the match did not start within %v (--wait)", r.wait)
	}
	return nil
}

// report only notes a rerun that went wrong. The referee stays to the end, since the
// players still need their authority.
func (r *referee) report(report lockstep.Report) {
	if report.Kind == lockstep.Unrepeatable && r.defect == nil {
		r.defect = unrepeatable(report)
		r.say("a rerun of tick %d missed its checksum, so there will be no outcome", report.Tick)
	}
}

func (r *referee) checkTerms() error {
	if rooms := r.match.Terms().JSON(); r.terms.Defined() && !value.Equal(rooms, r.terms) {
		return fmt.Errorf("the room's terms are not those of %s; they are %s", r.termsFile, rooms)
	}
	return nil
}

// conclude gives an outcome only for a match that reached --ticks, or without that
// flag was ended by its players: a relay that shuts down has decided nothing.
func (r *referee) conclude(err error) (outcome, error) {
	w, start := r.match.World(), r.match.Terms().Save
	if dismissed, ok := errors.AsType[*lockstep.Dismissed](err); err != nil && (!ok || !dismissed.Over() || w == nil || w.Tick() == start.Tick) {
		return outcome{}, errors.Join(err, r.defect)
	}
	if r.defect != nil {
		return outcome{}, r.defect
	}
	if w.Tick() < r.match.End() {
		return outcome{}, fmt.Errorf("--ticks is %d, but the match ended at tick %d", r.ticks, w.Tick())
	}
	return outcome{world: w, disputed: r.match.Disputed(), start: start}, r.checkTerms()
}
