package scene_test

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
)

// warningsOf returns what validating a scene with these members warns of.
func warningsOf(t *testing.T, members string) string {
	t.Helper()
	var warnings []string
	opts := scene.Options{Warn: func(text string) { warnings = append(warnings, strings.TrimPrefix(text, "scene.json: ")) }}
	if _, err := scene.Validate(files{"scene.json": pond(members)}.fs(), "scene.json", "", opts); err != nil {
		t.Fatal(err)
	}
	return strings.Join(warnings, "\n")
}

func TestKeysThatNoBrowserReportsDrawAWarning(t *testing.T) {
	for name, code := range map[string]string{
		"w": "KeyW", "Up": "ArrowUp", "keyw": "KeyW", "1": "Digit1", "Key1": "Digit1", " ": "Space", "Shift": "ShiftLeft",
		"Ctrl": "ControlLeft", "Esc": "Escape", "f5": "F5", "ArowLeft": "ArrowLeft", "/": "Slash",
	} {
		got := warningsOf(t, `"input":{"bindings":{"`+name+`":"go","`+code+`":"go"},"emit":[]}`)
		if want := `input.bindings: no key has the code "` + name + `"; did you mean "` + code + `"?`; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	got := warningsOf(t, `"input":{"bindings":{},"profiles":{"lefty":{"bindings":{"TheBigRedButton":"go"}}},"emit":[]}`)
	if !strings.HasPrefix(got, `input.profiles.lefty.bindings: no key has the code "TheBigRedButton"; keys have the names`) {
		t.Error(got)
	}
}

func TestComponentsThatDoNothingTogetherDrawAWarning(t *testing.T) {
	const (
		placed     = `"transform":{"pos":[0,0,0]},`
		body       = `"kinematicBody":{"vel":[1,0,0],"slide":true}`
		box        = `"collider":{"shape":"aabb","layer":1,"mask":1},`
		circle     = `"collider":{"shape":"circle","layer":1,"mask":1},`
		walker     = `"character":{"speed":1,"jumpSpeed":1,"gravity":1,"vy":0,"grounded":true}`
		kinematics = `"physics":{"engine":"kinematics"},`
		rigid      = `"physics":{"engine":"rigid"},`
	)
	entity := func(components string) string { return `"entities":[{"components":{` + components + `}}]` }
	for members, want := range map[string]string{
		kinematics + entity(placed+circle+body):                                                                   "",
		kinematics + entity(placed+box+body):                                                                      `entity "e0": its kinematicBody never moves, since it has no circle collider`,
		kinematics + entity(placed+body):                                                                          "it has no circle collider",
		kinematics + entity(placed+strings.Replace(circle, "}", `,"isStatic":true}`, 1)+body):                     "its collider is static",
		kinematics + `"prefabs":{"crate":{"components":{` + box + body + `}}}`:                                    `prefab "crate": its kinematicBody never moves`,
		kinematics + `"prefabs":{"base":{"components":{` + body + `}}}`:                                           "",
		kinematics + entity(placed+body) + `,"scripts":[{"id":"a","code":"molen.set('e0', 'collider', config)"}]`: "",
		entity(placed + circle + body):                                                                            `the scene lacks "physics": {"engine": "kinematics"}`,
		entity(placed + walker):                                                                                   `the scene lacks "physics": {"character": true}`,
		rigid + entity(`"rigidbody":{"body":"dynamic"}`):                                                          "its rigidbody does nothing, since it has no transform",
		rigid + entity(placed+`"rigidbody":{"body":"fixed"},"force":{}`):                                          `its force does nothing, since its rigidbody is not "dynamic"`,
		rigid + entity(placed+`"rigidbody":{"body":"dynamic"},`+walker):                                           `its rigidbody is not "kinematicPosition"`,
		`"physics":{"engine":"platformer"},` + entity(`"platformIntent":{"move":1}`):                              "it has no platformBody",
		entity(`"trnsfrm":{}`):                                                                                    `resembles "transform"`,
	} {
		if got := warningsOf(t, members); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}

func TestDeclaringAPluginsComponentNamesThePlugin(t *testing.T) {
	opts := scene.Options{Plugins: []kernel.Plugin{{Name: "racing", Components: []kernel.Component{kernel.DefineJSON("lap", nil)}}}}
	_, err := scene.Load(files{"scene.json": pond(`"uses":["racing"],"components":{"lap":{"description":"x","examples":[{}]}}`)}.fs(), "scene.json", opts)
	wantError(t, err, `the plugin "racing" already defines the component "lap"`)
}

func TestPluginsThatASceneMayUseNeedNamesOfTheirOwn(t *testing.T) {
	for want, other := range map[string]kernel.Plugin{`two plugins are named "racing"`: {Name: "racing"}, "has no name": {}} {
		opts := scene.Options{Plugins: []kernel.Plugin{{Name: "racing"}, other}}
		_, err := scene.Load(files{"scene.json": pond(`"uses":["racing"]`)}.fs(), "scene.json", opts)
		wantError(t, err, want)
	}
}
