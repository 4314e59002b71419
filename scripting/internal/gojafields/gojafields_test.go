package gojafields

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
)

func TestEachMissingNameIsAnError(t *testing.T) {
	var names []string
	must.Get(find(func(name string) string {
		names = append(names, name)
		return name
	}))
	if len(names) < 20 {
		t.Fatalf("only %q are checked", names)
	}
	for i, missing := range names {
		asked := 0
		layout, err := find(func(name string) string {
			asked++
			if asked == i+1 {
				return name + "Renamed"
			}
			return name
		})
		if layout != nil || !strings.Contains(fmt.Sprint(err), missing+"Renamed") {
			t.Errorf("without %s: got %v", missing, err)
		}
	}
}

func TestAFieldOfAnotherTypeOrBehindAPointerIsAnError(t *testing.T) {
	type inner struct{ Count int }
	for _, owner := range []any{struct{ Count string }{}, struct{ *inner }{}} {
		var count field[int]
		f := &finder{rename: func(name string) string { return name }}
		locate(f, &count, reflect.TypeOf(owner), "Count")
		if got := fmt.Sprint(f.err()); !strings.Contains(got, "expected a field Count of type int") {
			t.Errorf("%T: got %s", owner, got)
		}
	}
}

func TestAnObjectOfAnUncheckedTypePanics(t *testing.T) {
	layout, function := must.Get(Load()), must.Get(goja.New().RunString("() => {}")).(*goja.Object)
	for name, use := range map[string]func(){
		"Intercept":        func() { layout.Intercept(function, nil) },
		"InterceptAdvance": func() { layout.InterceptAdvance(function, nil) },
		"Elements":         func() { layout.Elements(function) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "the type goja.arrowFuncObject") {
					t.Errorf("got %s", got)
				}
			}()
			use()
		})
	}
}
