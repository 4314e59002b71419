// Package bots decides who plays each seat, for bot, match, sim run and sim sweep: a script,
// a file of commands, or a fuzz player.
package bots

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/cli/internal/fuzz"
	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting"
)

// randomRate is how many commands a fuzz player gives in a tick, for each seat.
const randomRate = 0.3

// A Script is a bot's program, and the seat that it was named for, or "".
type Script struct {
	Seat, File string
	Program    *scripting.Program
}

// A Plan is what the command line says of the players. Runs may share it.
type Plan struct {
	Scripts  []Script
	LogFile  string // "" if there is no file of commands
	Commands []kernel.Command
	Console  io.Writer // of the scripts; may be nil
}

// isPresence reports whether a command is one that only a room gives.
func isPresence(c kernel.Command) bool { return strings.HasPrefix(c.Type, "$") }

func (p *Plan) named(seat string) int {
	return slices.IndexFunc(p.Scripts, func(s Script) bool { return s.Seat == seat })
}

// logged returns a seat's commands from the file, in running order.
func (p *Plan) logged(seat string) []kernel.Command {
	own := slices.DeleteFunc(slices.Clone(p.Commands), func(c kernel.Command) bool { return c.Source != seat || isPresence(c) })
	slices.SortStableFunc(own, byTick)
	return own
}

// deal returns the script of each seat that has one. A script that names its seat comes
// before the file's commands. The other scripts take the seats that are left, in turn.
func (p *Plan) deal(seats []string) (map[string]Script, error) {
	dealt := map[string]Script{}
	var unnamed []Script
	for _, s := range p.Scripts {
		switch {
		case s.Seat == "":
			unnamed = append(unnamed, s)
		case !slices.Contains(seats, s.Seat):
			return nil, fmt.Errorf("--bot %s=%s: %w", s.Seat, s.File, NoSuchSeat(s.Seat, seats))
		default:
			dealt[s.Seat] = s
		}
	}
	next := 0
	for _, seat := range seats {
		if len(unnamed) > 0 && p.named(seat) < 0 && len(p.logged(seat)) == 0 {
			dealt[seat] = unnamed[next%len(unnamed)]
			next++
		}
	}
	if next < len(unnamed) {
		return nil, fmt.Errorf("--bot %s: no seat is left for it, of %s; name one, as in SEAT=FILE, or raise --players", unnamed[next].File, strings.Join(seats, ", "))
	}
	return dealt, nil
}

// NoSuchSeat is the error for a name that is none of a match's seats.
func NoSuchSeat(name string, seats []string) error {
	return fmt.Errorf("%q is not one of the match's seats, which are %s%s", name, strings.Join(seats, ", "), spell.Suffix(name, seats))
}

// Check says whether the plan fits the game and the seats of w.
func (p *Plan) Check(w *kernel.World) error {
	seats := w.Match().Seats
	for _, c := range p.Commands {
		err := w.CheckCommand(c)
		if !slices.Contains(seats, c.Source) {
			err = fmt.Errorf("its source %w", NoSuchSeat(c.Source, seats))
		}
		if err != nil {
			return fmt.Errorf("%s: the command %q of tick %d: %w", p.LogFile, c.Type, dueAt(c), err)
		}
	}
	_, err := p.deal(seats)
	return err
}

// start runs a script's top level. Each seat has a generator of its own.
func (p *Plan) start(s Script, w *kernel.World, seat string, seed uint64) (*scripting.Bot, error) {
	random := rand.New(rand.NewPCG(seed, xxh3.HashString(seat)))
	bot, err := s.Program.NewBot(w, scripting.BotOptions{Seat: seat, Random: random.Float64, Console: p.Console})
	if err != nil {
		return nil, fmt.Errorf("the bot of %s failed to load: %w", seat, err)
	}
	return bot, nil
}

// A Team plays the seats of one machine.
type Team struct {
	scripts []*scripting.Bot
	logged  []kernel.Command // still to be given
	random  *fuzz.Player     // nil if no seat plays at random
}

// Team returns the players of some seats of w's match. A seat that the plan leaves out plays
// at random, unless there is a file of commands: then it gives none.
func (p *Plan) Team(w *kernel.World, seats []string, seed uint64) (*Team, error) {
	if err := p.Check(w); err != nil {
		return nil, err
	}
	dealt, _ := p.deal(w.Match().Seats)
	t := &Team{}
	var random []string
	for _, seat := range seats {
		if script, ok := dealt[seat]; ok {
			bot, err := p.start(script, w, seat, seed)
			if err != nil {
				return nil, err
			}
			t.scripts = append(t.scripts, bot)
		} else if p.LogFile != "" {
			t.logged = append(t.logged, p.logged(seat)...)
		} else {
			random = append(random, seat)
		}
	}
	// One who joins late leaves out what it has missed.
	t.logged = slices.DeleteFunc(t.logged, func(c kernel.Command) bool { return dueAt(c) < w.Tick() })
	slices.SortStableFunc(t.logged, byTick)
	if len(random) > 0 {
		t.random = fuzz.NewPlayer(w, seed, fuzz.Style{Sources: random, Rate: randomRate * float64(len(random))})
	}
	return t, nil
}

// Commands returns what the team gives now, to run in a tick that is w's or a later one.
// Only their sources, types and payloads count.
func (t *Team) Commands(w *kernel.World, tick int64) (commands []kernel.Command, err error) {
	for len(t.logged) > 0 && dueAt(t.logged[0]) <= tick {
		commands, t.logged = append(commands, t.logged[0]), t.logged[1:]
	}
	for _, bot := range t.scripts {
		given, err := bot.Commands(w)
		if err != nil {
			return nil, fmt.Errorf("a bot failed at tick %d: %w", w.Tick(), err)
		}
		commands = append(commands, given...)
	}
	if t.random != nil {
		commands = append(commands, t.random.Commands(w)...)
	}
	return commands, nil
}

func dueAt(c kernel.Command) int64 { return c.TickExecuted.Or(c.Tick) }

func byTick(a, b kernel.Command) int {
	return cmp.Or(cmp.Compare(dueAt(a), dueAt(b)), cmp.Compare(a.Seq, b.Seq))
}
