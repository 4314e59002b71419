package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/cli/internal/site"
	"github.com/molen-sim/molen/internal/art"
	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/scene"
)

type exportFlags struct {
	out, wasm string
	room      site.Room
}

func exportCommand(s *session) *cobra.Command {
	var flags exportFlags
	c := &cobra.Command{
		Use:   "export SCENE --out DIR",
		Short: "Write a static web site that plays a scene",
		Long: "Writes a page, the scene with its scripts compiled, and molen as WebAssembly, which it builds with\n" +
			"Go unless --wasm names it. It replaces only files that an earlier export wrote.",
		Example: `  molen export scene.json --out site
  molen export scene.json --out site --relay wss://example.com/play --room lobby`,
	}
	c.RunE = work(func(ctx context.Context, args []string) error {
		if err := flags.check(); err != nil {
			return misuse(err)
		}
		return exportSite(ctx, s, args[0], flags)
	})
	takes(c, 1, 1, sceneExtensions...)
	outDirFlag(c, &flags.out)
	needs(c, "out")
	fileFlag(c, &flags.wasm, "wasm", "use this wasm `FILE`, and the wasm_exec.js beside it, and build none", "wasm")
	relayFlag(c, &flags.room.Relay, "")
	roomFlag(c, &flags.room.Name, " (default: play alone, unless the page's address ends in #room=NAME)")
	playersFlag(c, &flags.room.Players)
	s.sceneFlags(c)
	return c
}

func (f exportFlags) check() error {
	relay, err := url.Parse(f.room.Relay)
	switch {
	case f.room.Relay == "" && f.room.Name != "":
		return errors.New("--room needs --relay")
	case f.room.Relay == "":
		return nil
	case err != nil || relay.Scheme != "ws" && relay.Scheme != "wss" || relay.Host == "" || relay.User != nil || strings.ContainsAny(f.room.Relay, "?#"):
		return errors.New("--relay must be ws://HOST:PORT or wss://HOST, with no user and no query")
	}
	return nil
}

func exportSite(ctx context.Context, s *session, argument string, flags exportFlags) error {
	game, err := packScene(s, argument, flags.room)
	if err != nil {
		return err
	}
	runtime, err := wasmRuntime(ctx, s, game, flags.wasm)
	if err != nil {
		return err
	}
	files, err := site.New(game, flags.room, runtime)
	if err == nil {
		err = files.Write(flags.out)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.stdout, "wrote %s to %s; serve that folder with any web server\n", counted(len(files), "file"), document.Escape(flags.out))
	return err
}

// packScene also builds a world, so that a script's mistake shows here and not in a player's browser.
func packScene(s *session, argument string, room site.Room) (*wasm.Game, error) {
	source, err := s.opener.Source(argument)
	if err != nil {
		return nil, err
	}
	source.Options.Audit = s.opener.Audit(source.Name())
	game, loaded, err := wasm.Pack(source.Volume, source.File, source.Options)
	if err != nil {
		return nil, err
	}
	s.warnOfArt(art.OfScene(loaded))
	if tiles, _ := terrainTiles(open.Game{Scene: loaded}); tiles != nil {
		s.warn("an exported site holds no terrain tiles, and draws only the scene's heightmap")
	}
	game.Seed, game.Interpret = s.opener.Seed, s.opener.Interpret
	match := kernel.Match{Seed: game.Seed}
	if room.Relay != "" {
		match.Seats = lockstep.Seats(room.Players)
	}
	_, err = loaded.Quiet().Build(match)
	return game, err
}

// wasmRuntime reads or builds the wasm file, or says how to get one.
func wasmRuntime(ctx context.Context, s *session, game *wasm.Game, file string) (r site.Runtime, err error) {
	where, program := "In the source of molen "+version.Number+", or a Go module that requires it, run", site.Program
	_, withoutPlugins := game.Load(scene.Options{})
	if withoutPlugins != nil && len(s.opener.Plugins) > 0 {
		where, program = "Write a main package ./web that calls Main of github.com/molen-sim/molen/browser with the game's plugins, and run", "./web"
	}
	switch {
	case file != "":
		r, err = site.Read(file)
	case program != site.Program:
		err = errors.New("the scene uses Go plugins, so it needs a wasm file with those built in")
	default:
		if r, err = site.Installed(ctx); err != nil {
			err = fmt.Errorf("cannot build the wasm file: %w", err)
		}
	}
	if err != nil {
		err = fmt.Errorf("%w\n%s:\n%s\nThen export with --wasm molen.wasm", err, where, site.Recipe(program))
	}
	return r, err
}
