package scripting

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/molen-sim/molen/internal/state/work"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scripting/internal/compiled"
	"github.com/molen-sim/molen/scripting/internal/engine"
	"github.com/molen-sim/molen/scripting/internal/sandbox"
	"github.com/molen-sim/molen/value"
)

// maxBotCommands is how many commands a bot may return in one turn.
const maxBotCommands = 64

// BotOptions say who a [Bot] is.
type BotOptions struct {
	Seat    string         // the source of its commands
	Random  func() float64 // its own generator, from 0 up to 1
	Console io.Writer      // may be nil
}

// A Bot is a script that plays: it reads a world between steps, and returns commands. It has
// an engine, a budget and variables of its own, none of which is part of the world.
type Bot struct {
	host    *host // which no world knows of
	script  *script
	options BotOptions
	guard   writeGuard

	attach func()             // forgets what was read from another world
	turn   func() value.Value // calls the handler; nil until molen.bot
	place  string             // of that call
}

// NewBot runs the top level of the program's one script, which must call molen.bot.
func (p *Program) NewBot(w *kernel.World, opts BotOptions) (*Bot, error) {
	if len(p.scripts) != 1 {
		return nil, fmt.Errorf("a bot is one script, and the program has %d", len(p.scripts))
	}
	own := p.scripts[0]
	own.ID = opts.Seat
	b := &Bot{script: &script{compiledScript: &own}, options: opts}
	h := &host{Budget: engine.NewBudget(engine.Limits(p.options.Limits), &work.Meter{}), program: p, console: opts.Console, scripts: []*script{b.script}}
	if h.console == nil {
		h.console = io.Discard
	}
	b.host, h.EachHolding = h, h.eachHolding
	b.follow(w)
	if err := b.load(); err != nil {
		return nil, err
	}
	if b.turn == nil {
		return nil, fmt.Errorf("%s: the bot never calls molen.bot; give that a function which returns each tick's commands", own.File)
	}
	h.live = true
	return b, nil
}

func (b *Bot) load() error {
	if !b.host.program.options.Interpret && b.script.lacking() == nil {
		return loadBot[compiled.Value](b, compiled.New(b.host.Budget))
	}
	js, err := sandbox.New(b.host.Budget)
	if err != nil {
		return err
	}
	return loadBot[sandbox.Value](b, js)
}

// follow makes w the world that the bot reads.
func (b *Bot) follow(w *kernel.World) {
	h := b.host
	h.world, h.tools = w, tooling.Of(w)
	b.guard.watch(w)
	h.Meter.Interrupted, h.Meter.Entities = b.guard.meter.Interrupted, b.guard.meter.Entities
}

// run gives task a tick's steps.
func (b *Bot) run(task func()) error {
	b.host.Tick++ // any number that moves will do, since a bot has no peers
	b.host.Fill()
	b.guard.begin()
	defer b.guard.end()
	return b.host.enter(b.script, task)
}

// Commands plays one turn, between two steps of w. That may be another world of the same game
// than before. The commands are valid, and have no Seq. After an error the bot is of no more use.
func (b *Bot) Commands(w *kernel.World) (commands []kernel.Command, err error) {
	if w != b.host.world {
		b.follow(w)
		b.attach()
	}
	var result value.Value
	if err := b.run(func() { result = b.turn() }); err != nil {
		return nil, err
	}
	if commands, err = b.read(result); err != nil {
		return nil, &engine.Failure{Script: b.script.ID, Places: []string{b.place}, Cause: fmt.Errorf("what the bot returned: %w", err)}
	}
	return commands, nil
}

var botCommandShape = document.Object(document.Required("type", document.Text), document.Optional("payload", document.Any))

// read takes nothing, one command or a list of them.
func (b *Bot) read(result value.Value) (commands []kernel.Command, err error) {
	switch {
	case !result.Defined() || result.Kind() == value.KindNull:
		return nil, nil
	case result.Kind() != value.KindArray:
		result = value.Array(result)
	case result.Len() > maxBotCommands:
		return nil, fmt.Errorf("%d commands, and the limit is %d a tick", result.Len(), maxBotCommands)
	}
	w := b.host.world
	for _, given := range result.Elements() {
		if err := botCommandShape.Check(given); err != nil {
			return nil, err
		}
		c := kernel.Command{Source: b.options.Seat, Tick: w.Tick(), Type: given.Get("type").Text(), Payload: value.Merge(value.Null(), given.Get("payload"))}
		if strings.HasPrefix(c.Type, "$") {
			return nil, errors.New(`only the room gives commands that start with "$"`)
		}
		if err = value.Within(c.Payload.CheckFinite(), "payload"); err == nil {
			err = w.CheckCommand(c)
		}
		if err != nil {
			return nil, fmt.Errorf("the command %q: %w", c.Type, err)
		}
		commands = append(commands, c)
	}
	return commands, nil
}
