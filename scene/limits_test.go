package scene_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/scripting"
)

func TestHostsSetLimits(t *testing.T) {
	files := fstest.MapFS{"scene.json": {Data: []byte(`{"format": "molen/scene@3", "name": "busy",
		"scripts": [{"id": "s", "code": "for (let i = 0; i < 100; i++) molen.spawn({})"}]}`)}}
	for _, limits := range []scene.Limits{{}, {Kernel: kernel.Limits{Entities: 50}}, {Scripts: scripting.Limits{Steps: 50}}} {
		s, err := scene.Load(files, "scene.json", scene.Options{Limits: limits})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := s.Build(kernel.Match{}); errors.Is(err, kernel.ErrLimit) != (limits != scene.Limits{}) {
			t.Errorf("with %+v: got %v", limits, err)
		}
	}
}

// listOf joins n copies of a format, in which %[1]d is the index and %[2]d the next.
func listOf(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format+"%[3]s", i, i+1, "")
	}
	return strings.Join(items, ",")
}

func TestSmallFilesThatMultiplyAreRefused(t *testing.T) {
	sceneOf := func(members string) map[string]string {
		return map[string]string{"scene.json": `{"format": "molen/scene@3", "name": "a", ` + members + `}`}
	}
	typesOf := func(n int, members string) map[string]string {
		files := sceneOf(`"seed": 1`)
		files["project.json"] = `{"format": "molen/project@1", "name": "a", "types": ["types.json"]}`
		files["types.json"] = fmt.Sprintf(`{"format": "molen/types@1", "namespace": "a", "types": {%s, "a.t%d": {}}}`,
			listOf(n, `"a.t%[1]d": {"extends": "a.t%[2]d", `+members+`}`), n)
		return files
	}
	const growing = `"components": {"c": {"key%[1]d": 1}}`
	bases := sceneOf(`"extends": "0.json"`)
	for i := range 100 {
		bases[fmt.Sprint(i, ".json")] = fmt.Sprintf(`{"extends": "%d.json"}`, i+1)
	}
	for _, c := range []struct {
		files map[string]string
		want  string
	}{
		{sceneOf(`"prefabs": {` + listOf(4000, `"p%[1]d": {"extends": "p%[2]d", `+growing+`}`) + `, "p4000": {}}`), "limit of 64 MiB"},
		{typesOf(4000, growing), "limit of 64 MiB"},
		{typesOf(400, `"scripts": [{"id": "s%[1]d", "code": "1"}]`), "limit of 65536 scripts"},
		{sceneOf(`"prefabs": {"p": {"components": {"c": {` + listOf(10_000, `"key%[1]d": 1`) + `}}}},
			"entities": [` + listOf(10_000, `{"prefab": "p"}`) + `]`), "limit of 512 MiB"},
		{sceneOf(`"entities": [{"components": {"c": {"a": 1}}}],
			"components": {"c": {"description": "c", "examples": [{}], "schema": {"properties": {"a": {"$ref": "#/$defs/0"}}, "$defs": {` +
			listOf(40, `"%[1]d": {"allOf": [{"$ref": "#/$defs/%[2]d"}, {"$ref": "#/$defs/%[2]d"}]}`) + `, "40": {}}}}}`), "limit of 100200 checks"},
		{sceneOf(`"commands": {"c": {"payload": {"properties": {` + listOf(40_000, `"%[1]d": true`) + `}}}}`), "more than the limit of 10000"},
		{sceneOf(`"prefabs": {"p": {"components": {"c": {` + listOf(5000, `"key%[1]d": 1`) + `}}}},
			"entities": [` + listOf(500, `{"prefab": "p", "components": {"c": {"key0": 2}}}`) + `]`), "limit of 2000000 inherited members"},
		{bases, "limit of 64 bases"},
		{sceneOf(`"entities": [` + listOf(1000, `{"prefab": "p"}`) + `]`), "at least 100 issues"},
		{sceneOf(`"entities": [` + listOf(1000, `{"prefb": "p"}`) + `]`), "at least 100 issues"},
	} {
		files := fstest.MapFS{}
		for name, text := range c.files {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if _, err := scene.Load(files, "scene.json", scene.Options{}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %.300v, want %q", err, c.want)
		}
	}
}
