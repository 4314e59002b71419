package web_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/bridge/web"
)

// keyboard stands in for a window. In press, "+KeyW" is a key going down and
// "-KeyW" its release.
const keyboard = `
const listeners = {};
const addEventListener = (type, listener) => { listeners[type] = listener };
class Element {}
function press(bound, strokes) {
  const heard = [], down = new Set();
  const isDown = (name) => down.has(name + "Left") || down.has(name + "Right");
  listen(Object.fromEntries(bound.split(" ").map((code) => [code, "go"])), (code, on) => heard.push((on ? "+" : "-") + code));
  for (const stroke of strokes.split(" ")) {
    const code = stroke.slice(1), on = stroke[0] === "+";
    on ? down.add(code) : down.delete(code);
    listeners[on ? "keydown" : "keyup"]({
      code, ctrlKey: isDown("Control"), altKey: isDown("Alt"), metaKey: isDown("Meta"),
      getModifierState: () => down.has("AltRight") && down.has("ControlLeft"), preventDefault() {},
    });
  }
  return heard.join(" ");
}`

func TestBoundKeysWorkWhileABoundModifierIsHeld(t *testing.T) {
	source, err := fs.ReadFile(web.Files, "keys.js")
	if err != nil {
		t.Fatal(err)
	}
	vm := goja.New()
	if _, err := vm.RunString(strings.ReplaceAll(string(source), "export function", "function") + keyboard); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ bound, strokes, want string }{
		{"ControlLeft KeyD", "+ControlLeft +KeyD -KeyD -ControlLeft", "+ControlLeft +KeyD -KeyD -ControlLeft"},
		{"AltLeft KeyD", "+AltLeft +KeyD", "+AltLeft +KeyD"},
		{"AltRight KeyD", "+ControlLeft +AltRight +KeyD", "+AltRight +KeyD"},              // AltGr on Windows
		{"MetaLeft KeyD", "+MetaLeft +KeyD -MetaLeft", "+MetaLeft +KeyD -MetaLeft -KeyD"}, // macOS sends no release
		{"KeyD", "+ControlLeft +KeyD -KeyD -ControlLeft +KeyD", "+KeyD"},                  // the browser keeps its shortcut
		{"ControlLeft KeyD", "+ControlRight +KeyD", ""},
		{"ControlLeft KeyD", "+ControlLeft +AltLeft +KeyD", "+ControlLeft"},
	} {
		got, err := vm.RunString(`press("` + c.bound + `", "` + c.strokes + `")`)
		if err != nil || got.String() != c.want {
			t.Errorf("%s with %s bound: got %q, %v; want %q", c.strokes, c.bound, got, err, c.want)
		}
	}
}
