package open

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
)

// Bot compiles the script of a bot.
func (o *Opener) Bot(file string) (*scripting.Program, error) {
	if !slices.Contains([]string{".js", ".ts"}, strings.ToLower(filepath.Ext(file))) {
		return nil, Misusef("--bot %s: expected a script that ends in .js or .ts; a file of commands goes with --commands", file)
	}
	s, err := o.sourceAt(file)
	if err != nil {
		return nil, err
	}
	return scene.LoadBot(s.Volume, s.File, s.Options)
}
