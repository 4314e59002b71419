package scene

import (
	"io/fs"
	"path"

	"github.com/molen-sim/molen/scripting"
)

// LoadBot compiles a bot's script, for [scripting.Program.NewBot]. It may import
// what a scene in its folder could. It is no part of any game's identity.
func LoadBot(fsys fs.FS, file string, opts Options) (*scripting.Program, error) {
	l := newLoader(fsys, file, opts)
	source, err := l.code(file)
	if err != nil {
		return nil, err
	}
	if err := l.findProject(path.Dir(file)); err != nil {
		return nil, err
	}
	return l.compile([]scripting.Script{{ID: path.Base(file), File: l.display(file), Source: source}}, scripting.Options{})
}
