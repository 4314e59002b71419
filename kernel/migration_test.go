package kernel_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

type soldier struct {
	Life float64 `json:"life" molen:"min=0"`
}

var soldiers = kernel.Define[soldier]("soldier")

func guardWith(field string, points float64) *kernel.State {
	components := value.Object(value.M("soldier", value.Object(value.M(field, value.Number(points)))))
	return &kernel.State{Entities: []kernel.Entity{{ID: "guard", Components: components}}}
}

func renameHP(s *kernel.State) error {
	for i, e := range s.Entities {
		if old := e.Components.Get("soldier"); old.Defined() {
			now := old.With(value.M("life", old.Get("hp")), value.M("hp", value.Value{}))
			s.Entities[i].Components = e.Components.With(value.M("soldier", now))
		}
	}
	return nil
}

var patchedGame = kernel.Plugin{
	Name: "keep", Components: []kernel.Component{soldiers}, Version: "3",
	Migrations: []kernel.Migration{{From: "1", To: "2", Run: renameHP}, {From: "2", To: "3"}},
}

func ExampleMigration() {
	w, _ := kernel.New(kernel.Config{}, patchedGame)
	fmt.Println(w.LoadVersion("1", guardWith("hp", 60)), w.Get(w.ID("guard"), "soldier"))
	fmt.Println(w.LoadVersion("4", guardWith("life", 60)))
	// Output:
	// <nil> {"life":60}
	// another version of the game made it: it has version "4", and the game has version "3"; there is no migration from version "4"
}

func TestRulesBindWhatAMigrationChanged(t *testing.T) {
	w, err := kernel.New(kernel.Config{}, patchedGame)
	if err != nil {
		t.Fatal(err)
	}
	if err := w.LoadVersion("2", guardWith("life", -1)); err != nil {
		t.Errorf("a number that a system left out of range: %v", err)
	}
	if err := w.LoadVersion("1", guardWith("hp", -1)); err == nil || !strings.Contains(err.Error(), "soldier.life") {
		t.Errorf("a number that a migration put out of range: %v", err)
	}
	if err := w.LoadVersion("2", guardWith("hp", 1)); err == nil {
		t.Error("a field that no migration renamed was loaded")
	}
}

func TestVersionsThatCannotWork(t *testing.T) {
	for want, other := range map[string]kernel.Plugin{
		`already has version "3"`:       {Name: "other", Version: "4"},
		`already a migration from`:      {Name: "other", Migrations: []kernel.Migration{{From: "1", To: "3"}}},
		"needs another version to lead": {Name: "other", Migrations: []kernel.Migration{{From: "0"}}},
	} {
		if _, err := kernel.New(kernel.Config{}, patchedGame, other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	w, err := kernel.New(kernel.Config{}, patchedGame, kernel.Plugin{Name: "other", Migrations: []kernel.Migration{{From: "a", To: "b"}, {From: "b", To: "a"}}})
	if err == nil {
		err = w.LoadVersion("a", &kernel.State{})
	}
	if !errors.Is(err, kernel.ErrOtherVersion) || !strings.Contains(err.Error(), "circle") {
		t.Errorf("a circle gave %v", err)
	}
}
