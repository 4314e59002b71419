package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/bots"
	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/netsim"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/replay"
)

// A matcher plays whole matches in one process, and judges them.
type matcher struct {
	*session
	playerFlags
	termsFlags
	rtt, jitter               latency
	loss                      lossRate
	late, drops               mishaps
	seed                      int64
	seeds                     seedRange
	record, assert, reportDir string
	json                      bool

	match      netsim.Match
	bots       *bots.Plan
	assertions *assertion.Set // nil without --assert
	viewFlags  string         // that tell molen view the game of a report
	again      string         // the command line, but for its seed
	reports    int            // kept so far
}

func matchCommand(s *session) *cobra.Command {
	m := &matcher{session: s, drops: mishaps{lasts: true}, match: netsim.Match{Ticks: 240}}
	c := &cobra.Command{
		Use:   "match [SCENE]",
		Short: "Play a whole match of bots over a simulated bad network",
		Long: "Runs the real sessions and room in one process, on a virtual clock, so one seed gives one match.\n" +
			"It exits 1 on a desync, a fault, a peer that does not finish, or a last state other than that of\n" +
			"an offline replay, and prints the command that plays that match again.",
		Example: `  molen match scene.json --players 4 --ticks 600 --rtt 120ms --jitter 20ms --loss 2% --seed 1
  molen match scene.json --players 4 --late p4@90 --drop p2@150:2s
  molen match scene.json --rtt 200ms --loss 5% --seeds 1..100`,
	}
	c.RunE = work(func(ctx context.Context, args []string) error {
		if err := m.prepare(c, args); err != nil {
			return err
		}
		if m.seeds.count > 0 {
			return m.playMany(ctx)
		}
		return m.playOne(ctx)
	})
	takes(c, 0, 1, sceneExtensions...)
	playersFlag(c, &m.players)
	ticksFlag(c, &m.match.Ticks, "")
	c.Flags().Var(&m.rtt, "rtt", "take this `DURATION` from a player to the room and back")
	c.Flags().Var(&m.jitter, "jitter", "delay each packet by up to this `DURATION` more")
	c.Flags().Var(&m.loss, "loss", "lose this share of packets; each is sent again, as under a WebSocket")
	c.Flags().Var(&m.late, "late", "let a seat join only at a tick; may be repeated")
	c.Flags().Var(&m.drops, "drop", "cut a seat's connection at a tick, for 1s or as in p2@90:3s; may be repeated")
	m.seed = 1
	numberFlag(c, &m.seed, "seed", 0, "make up the commands from the seed `N`; it seeds the network too, and the world has --world-seed")
	c.Flags().Var(&m.seeds, "seeds", "the seeds to run, both ends included; each is a match, and all cores are used")
	m.addOnlineFlags(c, s)
	m.addTermsFlags(c, &m.match.Terms)
	assertFlag(c, &m.assert)
	fileFlag(c, &m.record, "record", "write a recording to `FILE`; it is the room's", "mrec")
	dirFlag(c, &m.reportDir, "reports", "write desync and fault reports into `DIR`")
	jsonFlag(c, &m.json)
	s.sceneFlags(c)
	apart(c, "seeds", "seed", "record")
	return c
}

func (m *matcher) prepare(c *cobra.Command, args []string) error {
	match, terms := &m.match, &m.match.Terms
	terms.Match.Seats = lockstep.Seats(m.players)
	if _, err := lockstep.TermsFromJSON(terms.JSON()); err != nil {
		return misuse(err)
	}
	if m.seeds.first < 0 {
		return misusef("--seeds begins at %d; expected 0 or more", m.seeds.first)
	}
	if atomicfile.Occupied(m.record) && !open.IsRecording(m.record) {
		return fmt.Errorf("--record would write over %s, which is not a recording; give it a name such as match%s", m.record, open.RecordingExtension)
	}
	if err := open.CheckName("--record", m.record, open.Recording); err != nil {
		return err
	}
	m.opener.Console, m.opener.SeedFlag = io.Discard, "--world-seed" // a tick may run many times
	scene, err := m.opener.Open(optional(args), open.Scene)
	if err != nil {
		return err
	}
	if err := m.finishTerms(m.session, terms, scene, c.Flags().Changed); err != nil {
		return err
	}
	if err := m.checkMishaps(); err != nil {
		return misuse(err)
	}
	if m.bots, err = m.plan(m.session, scene); err != nil {
		return err
	}
	if m.assert != "" {
		if m.assertions, err = open.Document(m.opener, m.assert, assertion.Parse); err != nil {
			return err
		}
	}
	match.Build, match.Late, match.Drops = scene.Game.Build, m.late.list, m.drops.list
	match.Path = netsim.Path{Delay: time.Duration(m.rtt) / 2, Jitter: time.Duration(m.jitter), StreamLoss: int(m.loss)}
	words := []string{m.programName(), "match"}
	for _, argument := range args {
		words = append(words, shellWord(argument))
	}
	m.again = strings.Join(append(words, givenFlags(c.Flags(), "seed", "seeds", "json")...), " ")
	if file := scene.Game.SceneFile; file != "" {
		m.viewFlags = " --scene " + shellWord(file)
	}
	for _, overlay := range m.opener.Overlays {
		m.viewFlags += " --with " + shellWord(overlay)
	}
	w, err := match.Build(terms.Match) // what is wrong with every match is said once
	if err != nil {
		return err
	}
	if err := m.bots.Check(w); err != nil {
		return err
	}
	return m.bots.AddPresence(match, w.TickRate())
}

func (m *matcher) checkMishaps() error {
	seats := m.match.Terms.Match.Seats
	for i, mishap := range slices.Concat(m.late.list, m.drops.list) {
		flag := "--drop"
		if i < len(m.late.list) {
			flag = "--late"
		}
		late := slices.IndexFunc(m.late.list, func(other netsim.Mishap) bool { return other.Seat == mishap.Seat })
		switch {
		case !slices.Contains(seats, mishap.Seat):
			return fmt.Errorf("%s: %w", flag, bots.NoSuchSeat(mishap.Seat, seats))
		case mishap.Tick >= m.match.Ticks:
			return fmt.Errorf("%s names tick %d, and the match has only %d (--ticks)", flag, mishap.Tick, m.match.Ticks)
		case flag == "--late" && late < i:
			return fmt.Errorf("--late names %s twice", mishap.Seat)
		case flag == "--drop" && late >= 0 && mishap.Tick <= m.late.list[late].Tick:
			return fmt.Errorf("--drop names tick %d, and %s joins only at tick %d", mishap.Tick, mishap.Seat, m.late.list[late].Tick)
		}
	}
	if len(m.late.list) == len(seats) {
		return errors.New("--late names every seat, so the match would never start")
	}
	return nil
}

// A matchResult is a match that has been judged. Its Err is the verdict, apart from assertions.
type matchResult struct {
	netsim.Result
	seed       int64
	hash       string // of the offline replay; "" if it did not get that far
	assertions []assertion.Result
}

func (r *matchResult) passed() bool { return r.Err == nil && assertion.Failed(r.assertions) == 0 }

func (m *matcher) play(ctx context.Context, seed int64) *matchResult {
	match := m.match
	match.Input = func(peer int) func(*lockstep.Session, int64) error {
		return m.bots.Input(uint64(seed)*mostSeats+uint64(peer), m.warn)
	}
	r := &matchResult{Result: match.Play(ctx, uint64(seed)), seed: seed}
	if r.Report != nil {
		r.Err = m.explain(ctx, r)
	} else if r.Err == nil {
		r.Err = m.replayOffline(ctx, r)
	}
	return r
}

// replayOffline holds the peers to a run of the room's commands that has no session and no
// rollback. Assertions are judged there, so they never see a predicted tick.
func (m *matcher) replayOffline(ctx context.Context, r *matchResult) error {
	recording, err := replay.Open(bytes.NewReader(r.Recording), int64(len(r.Recording)))
	if err != nil {
		return err
	}
	judges := map[*kernel.World]func() []assertion.Result{}
	ruling, err := recording.Referee(ctx, func(match kernel.Match) (*kernel.World, error) {
		w, err := m.match.Build(match)
		if err == nil {
			judges[w] = m.assertions.Watch(w)
		}
		return w, err
	}, replay.RefereeOptions{End: m.match.Ticks})
	if err != nil {
		return fmt.Errorf("the peers agree, but an offline replay of their match does not: %w", err)
	}
	hash := ruling.World.Hash()
	for _, seat := range r.Seats {
		if !seat.Left && seat.Hash != hash {
			return fmt.Errorf("%s ended on the hash %s, and an offline replay of the match on %s", seat.Name, seat.Hash, hash)
		}
	}
	r.hash, r.assertions = hash, judges[ruling.World]()
	return nil
}

// explain says of a peer's report what molen replay would.
func (m *matcher) explain(ctx context.Context, r *matchResult) error {
	report, headline := r.Report, fmt.Sprintf("%s desynced, and was healed", r.Reporter)
	switch report.Kind {
	case lockstep.Unrepeatable:
		return unrepeatable(*report)
	case lockstep.Faulted:
		return cmp.Or(r.Err, fmt.Errorf("the game faulted at tick %d", report.Tick))
	case lockstep.Disputed:
		headline = "the peers desynced, with no majority to say who is right"
	case lockstep.Healed:
	}
	var verdict *replay.Report
	recording, err := replay.Open(bytes.NewReader(report.File), int64(len(report.File)))
	if err == nil {
		verdict, err = recording.Verify(ctx, m.match.Build, replay.Options{})
	}
	if err != nil {
		return fmt.Errorf("%s, at tick %d: %w", headline, report.Tick, err)
	}
	return fmt.Errorf("%s\n%s", headline, strings.TrimPrefix(strings.TrimSpace(verdict.String()), "✖ "))
}
