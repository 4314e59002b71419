package guest

import (
	"errors"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// Open opens what "molen sim run" takes for a scene, or a fixture. Options may be undefined.
func (s *Games) Open(path string, options value.Value) (Handle, error) {
	return s.start(options, func(o *open.Opener) (*open.Run, error) { return o.Open(path, open.Scene, open.Fixture) })
}

// OpenMemory opens the bytes of a bundle or a scene.
func (s *Games) OpenMemory(data []byte, options value.Value) (Handle, error) {
	return s.start(options, func(o *open.Opener) (*open.Run, error) { return o.OpenMemory(data) })
}

func (s *Games) start(options value.Value, read func(*open.Opener) (*open.Run, error)) (Handle, error) {
	if err := checkOptions(options); err != nil {
		return 0, play.BadArgument("options: %w", err)
	}
	g := &Game{LastFrame: &feed.Frame{}}
	opener := &open.Opener{
		Plugins: s.Plugins, Config: s.Config, Warn: g.Log.warn, Console: &g.Log, Interrupt: g.interrupt,
		Overlays: texts(options.Get("with")), Seed: options.Get("seed"), Interpret: options.Get("interpret").Bool(),
	}
	run, err := read(opener)
	if err != nil {
		return 0, openingError(err)
	}
	opts := playOptions(options)
	opts.Warn, opts.Build, g.Camera = g.Log.warn, run.Game.Build, run.Game.Camera
	if run.Kind == open.Fixture {
		opts.Fixture, opts.Seed = run.Fixture, value.Value{} // the opener has given it the seed
	}
	if g.Game, err = play.Open(run.Game.Scene, opts); err != nil {
		return 0, openingError(run.NameFile(err))
	}
	return s.add(g), nil
}

// openingError keeps a fixture's rejected command, say, from passing for the status of a game that is open.
func openingError(err error) error {
	if errors.Is(err, play.ErrArgument) || errors.As(err, new(open.Misuse)) {
		return play.BadArgument("%w", err)
	}
	return errors.New(err.Error())
}

var (
	names = document.List(document.Str, 0)
	count = document.Integer(0, 1<<20) // packages play and lockstep have the true bounds

	optionsShape = document.Object(
		document.Optional("seed", document.Any),
		document.Optional("with", names),
		document.Optional("interpret", document.Bool),
		document.Optional("events", document.Any),
		document.Optional("players", document.Integer(1, 1<<20)),
		document.Optional("size", count),
		document.Optional("game", document.Any),
		document.Optional("relay", document.Str),
		document.Optional("room", document.Str),
		document.Optional("token", document.Text),
		document.Optional("seats", names),
		document.Optional("spectator", document.Bool),
		document.Optional("end", document.Nat),
		document.Optional("delay", count),
		document.Optional("window", count),
		document.Optional("save", document.Str),
	)
)

func checkOptions(options value.Value) error {
	if !options.Defined() {
		return nil
	}
	if err := optionsShape.Check(options); err != nil {
		return err
	}
	if events := options.Get("events"); events.Defined() && events.Kind() != value.KindBool && names.Check(events) != nil {
		return value.Within(value.Mismatch("true, false or a list of types", events), "events")
	}
	if options.Get("relay").Defined() != options.Get("room").Defined() {
		return errors.New(`"relay" and "room" go together`)
	}
	if seed := options.Get("seed"); seed.Defined() {
		_, err := kernel.MatchFromJSON(value.Object(value.M("seed", seed)))
		return err
	}
	return nil
}

func playOptions(options value.Value) play.Options {
	whole := func(key string) int {
		n, _ := options.Get(key).Int()
		return int(n)
	}
	ifGiven := func(key string) *int {
		if !options.Get(key).Defined() {
			return nil
		}
		return new(whole(key))
	}
	opts := play.Options{
		Seed: options.Get("seed"), Players: whole("players"), Size: whole("size"), Game: options.Get("game"), Events: texts(options.Get("events")),
		Relay: options.Get("relay").Text(), Room: options.Get("room").Text(), Token: options.Get("token").Text(),
		Seats: texts(options.Get("seats")), Spectator: options.Get("spectator").Bool(), Delay: ifGiven("delay"), Window: ifGiven("window"),
	}
	opts.End, _ = options.Get("end").Int()
	if save := options.Get("save"); save.Defined() {
		opts.Save = []byte(save.Text())
	}
	if options.Get("events").Bool() {
		opts.Events = []string{"*"}
	}
	return opts
}

func texts(list value.Value) (all []string) {
	for _, element := range list.Elements() {
		all = append(all, element.Text())
	}
	return all
}
