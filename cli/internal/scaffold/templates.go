package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
)

// A Template is a game to start from.
type Template struct {
	Name, Summary string
	Controls      string
}

// Templates lists them all, the default first. Each but go is the sample of its name.
var Templates = []Template{
	{"platformer", "A side-on platformer, in JavaScript", "The arrows run, and Space jumps."},
	{"arena", "A top-down shooter, in TypeScript", "W, A, S and D move, and the arrows fire."},
	{"towers", "A tower defence with two levels, in TypeScript", "The arrows choose a plot, 1 to 3 build, and X sells."},
	{"duel", "A shooter for two to sixteen players, in TypeScript", "W, A, S and D move, and the arrows fire."},
	{"shooter", "A co-op shooter on a Tiled map, in TypeScript", "W, A, S and D move. Hold the left mouse button, or the arrows, to fire."},
	{"skirmish", "A strategy game for four, in TypeScript", "Drag to select units, right-click to send them, and train more with 1 to 3."},
	{"marbles", "A marble run on rigid bodies, in TypeScript", "Space drops a marble."},
	{"wrecking", "A wrecking ball on rigid bodies, in TypeScript", "The arrows swing the ball."},
	{"circuit", "A time trial for six cars, in TypeScript", "The arrows drive, Space is the handbrake, and 1 to 6 change cars."},
	{"glide", "A flight through rings, in TypeScript", "W opens the throttle, S closes it, and the arrows steer."},
	{"go", "A bat, a ball and a wall of bricks, in Go", "The arrows move the bat, and Space serves."},
}

// Find returns the template of a name.
func Find(name string) (Template, error) {
	if i := slices.IndexFunc(Templates, func(t Template) bool { return t.Name == name }); i >= 0 {
		return Templates[i], nil
	}
	var names []string
	for _, t := range Templates {
		names = append(names, t.Name)
	}
	hint := ""
	if closest, _, ok := spell.Closest(name, names); ok {
		hint = fmt.Sprintf("; did you mean %q?", closest)
	}
	return Template{}, fmt.Errorf("unknown template %q%s\nthe templates are %s", name, hint, strings.Join(names, ", "))
}

// InGo reports whether the game is a Go module, which needs a checkout of molen.
func (t Template) InGo() bool { return t.Name == "go" }

// Command is what runs molen in the project's folder.
func (t Template) Command() string {
	if t.InGo() {
		return "go run ."
	}
	return "molen"
}
