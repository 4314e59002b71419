package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/internal/must"
)

func TestOnlyTheProjectsOwnLinksMayLeadOutOfIt(t *testing.T) {
	t.Parallel()
	const (
		script   = `{"scripts": [{"id": "m", "path": "lib/m.js"}]}`
		withMod  = "validate @game/scene.json --with @mod/mod.json"
		settings = `{"format": "molen/pack-source@1", "id": "kit", "version": "1.0.0"}`
	)
	for _, c := range []struct{ link, target, line, refused string }{
		{"mod/lib/m.js", "../../home/m.js", withMod, `mod's "lib/m.js"`},
		{"mod/lib/m.js", "@home/m.js", withMod, `mod's "lib/m.js"`},
		{"mod/lib", "../home", withMod, `mod's "lib"`},
		{"mod/mod.json", "../home/mod.json", withMod, `mod's "mod.json"`},
		{"mod/lib/m.js", "../../game/out/../home/m.js", withMod, `mod's "lib/m.js"`}, // out is a link, so this is not game/home
		{"mod/lib/m.js", "../../home/m.js", "bundle @game/scene.json --with @mod/mod.json --out @releases", `mod's "lib/m.js"`},
		{"mod/lib", "../home", "validate @game/modded.replay.json", `mod's "lib"`},
		{"mod/lib", "../home", "check @game/modded.replay.json", `mod's "lib"`},
		{"game/mods/a/lib", "@home", "sim run @game/scene.json --ticks 1 --with @game/mods/a/mod.json", `mod's "lib"`},
		{"game/kit/molen-pack.source.json", "../../home/pack.json", "validate @game/scene.json", `pack's "molen-pack.source.json"`},
		{"game/kit/molen-pack.source.json", "../../home/pack.json", "pack build @game/kit --out-dir @releases", `pack's "molen-pack.source.json"`},

		{"mod/lib/m.js", "../other.js", withMod, ""},
		{"mod/lib/m.js", "@game/own.js", withMod, ""},
		{"game/own.js", "../home/m.js", withMod, ""},
		{"game/lib", "@home", "validate @game/scene.json --with @game/hard.json", ""},
		{"linked", "@mod", "validate @game/scene.json --with @linked/mod.json", ""},
	} {
		dir := must.Get(filepath.EvalSymlinks(t.TempDir()))
		at := strings.NewReplacer("@", dir+string(filepath.Separator), "/", string(filepath.Separator)).Replace
		for name, text := range map[string]string{
			"game/project.json": `{"format": "molen/project@1", "name": "g", "packs": [{"id": "kit", "source": "kit"}]}`,
			"game/scene.json":   `{"format": "molen/scene@3", "name": "s", "scripts": [{"id": "own", "path": "own.js"}]}`,
			"game/hard.json":    script, "game/mods/a/mod.json": script, "mod/mod.json": script, "home/mod.json": script,
			"game/modded.replay.json": `{"format": "molen/replay@1", "engine": "x", "scene": "scene.json", "overlays": ["../mod/mod.json"], "ticks": 1, "commands": []}`,
			"game/own.js":             "0", "mod/lib/m.js": "0", "mod/other.js": "0", "home/m.js": "0",
			"game/kit/molen-pack.source.json": settings, "home/pack.json": settings, "game/kit/notes.txt": "0",
		} {
			must.Do(os.MkdirAll(filepath.Dir(at("@"+name)), 0o755))
			must.Do(os.WriteFile(at("@"+name), []byte(text), 0o644))
		}
		must.Do(os.RemoveAll(at("@" + c.link)))
		if os.Symlink(at(c.target), at("@"+c.link)) != nil || os.Symlink(at("../home"), at("@game/out")) != nil {
			t.Skip("no symbolic links")
		}
		args := strings.Fields(c.line)
		for i := range args {
			args[i] = at(args[i])
		}
		var out strings.Builder
		code := cli.Program{}.Run(t.Context(), args, &out, &out)
		if refused := strings.Contains(out.String(), c.refused+" is a symbolic link that leads outside"); refused != (c.refused != "") || refused != (code != 0) {
			t.Errorf("%s → %s: %s exits %d\n%s", c.link, c.target, c.line, code, &out)
		}
	}
}
