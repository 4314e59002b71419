package document_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/value"
)

var smallest = map[string]string{
	"scene":    `{"format":"molen/scene@3","name":"pond"}`,
	"prefab":   `{}`,
	"project":  `{"format":"molen/project@1","name":"p"}`,
	"types":    `{"format":"molen/types@1","namespace":"game"}`,
	"command":  `{"kind":"command","seq":0,"source":"p1","tick":0,"type":"go","payload":null}`,
	"commands": `{"commands":[]}`,
	"replay":   `{"format":"molen/replay@1","engine":"e","ticks":1}`,
	"keyframe": `{"kind":"keyframe","v":1,"engine":"e","tick":0,"tickRate":30,"seed":"","nextEntitySeq":0,
		"rng":{"algo":"sfc32","state":[1,2,3,4]},"entities":{}}`,
	"delta":   `{"kind":"delta","v":1,"tick":1,"baseTick":0}`,
	"assert":  `{"format":"molen/assert@1","assertions":[{"event":"won","op":"never"}]}`,
	"terrain": `{"format":"molen/terrain@2","name":"t","height":{"min":0,"max":1},"tiles":{"heightUrl":"h"}}`,

	"pack":        `{"format":"molen/pack@1","id":"p","version":"1","contentHash":` + anyHash + `,"entries":{}}`,
	"pack-source": `{"format":"molen/pack-source@1","id":"p","version":"1"}`,
	"pack-index":  `{"format":"molen/pack-index@1","packs":{}}`,
	"matgraph":    `{"format":"molen/matgraph@1","nodes":[{"id":"n","type":"uv"}],"outputs":{"baseColor":"n"}}`,
	"pixelgrid":   `{"format":"molen/pixelgrid@1","size":[1,1],"palette":{"x":"#ffffff"},"rows":["x"]}`,
	"asset":       `{"format":"molen/asset@1","id":"a","kind":"model","files":{"main":"m"},"hash":` + anyHash + `,"bounds":{},"stats":{},"collision":{}}`,

	"stylepack": `{"format":"molen/stylepack@1","name":"p","version":"1","namespace":"a","styles":{},"defaults":{"style":"a.b"},"attribution":[{"text":"t","license":"l"}]}`,
	"archstyle": strings.NewReplacer("RANGE", `{"min":1,"max":1}`, "PART", `{"choices":[{"ref":"palette:#ffffff","weight":1}]}`).Replace(
		`{"format":"molen/archstyle@1","id":"a.b","title":"t","applicability":{"classes":[]},"lod":{"tiers":[{"minTier":0,"keep":[]}]},
		"massing":{"floorHeight":RANGE,"heightFallback":[{"levels":RANGE}],"foundation":{"height":RANGE},"wings":{"secondaryHeightScale":RANGE}},
		"roof":{"overhang":RANGE,"choices":[{"type":"flat","weight":1}]},"materials":{"wall":PART,"roof":PART,"trim":PART,"foundation":PART},
		"facade":{"bays":{"width":RANGE},"windows":{"width":RANGE,"height":RANGE,"sill":RANGE},"bands":{"base":{"height":RANGE}}}}`),
	"scatter": `{"format":"molen/scatter@1","id":"a.b","title":"t","surface":{"default":"#000000"},
		"defaults":{"avoid":{"roads":0,"buildings":0,"water":0},"lod":{"keepByTier":[1],"maxInstancesPerBatch":1}}}`,
	"worldgen-batch":   `{"format":"molen/worldgen-batch@1","name":"b","ground":{"kind":"flat"}}`,
	"landmark":         `{"format":"molen/landmark@1","id":"l","version":1,"title":"t","generator":"boxes","parts":[{"center":[0,0,0],"size":[1,1,1],"color":"#000000"}]}`,
	"landmark-catalog": `{"format":"molen/landmark-catalog@1","version":1,"models":{}}`,
	"business-catalog": `{"format":"molen/business-catalog@1","version":1,"profiles":[],"categories":[]}`,

	"transport-network": `{"format":"molen/transport-network@1","ways":[]}`,
}

const anyHash = `"sha256:0000000000000000000000000000000000000000000000000000000000000000"`

func TestSmallestDocumentOfEachKind(t *testing.T) {
	for _, kind := range document.Kinds() {
		doc := value.MustParse(smallest[kind]).With(value.M("$schema", value.String("s.json")))
		if err := document.Check(kind, doc, settings...); err != nil {
			t.Error(err)
		}
		if got := document.KindOf(doc); got != kind && kind != "prefab" {
			t.Errorf("KindOf a %s = %q", kind, got)
		}
		for _, other := range []string{`null`, `7`, `"x"`, `[1]`} {
			if document.Check(kind, value.MustParse(other)) == nil {
				t.Errorf("%s passes as a %s", other, kind)
			}
		}
	}
}

func TestOneMistakeIsOneIssue(t *testing.T) {
	for _, c := range []struct{ kind, change, pointer, text string }{
		{"scene", `{"format":"molen/scene@2","nodes":[]}`, "/format", "unsupported version"},
		{"scene", `{"format":"molen/replay@1","ticks":1}`, "/format", `of kind "replay"`},
		{"scene", `{"format":"molen/scen@3"}`, "/format", `did you mean "molen/scene@3"`},
		{"scene", `{"tickrate":30}`, "/tickrate", `did you mean "tickRate"`},
		{"scene", `{"tickRate":29.97}`, "/tickRate", "an integer from 1 to 240"},
		{"scene", `{"tickRate":241}`, "/tickRate", "received 241"},
		{"scene", `{"name":""}`, "/name", "non-empty"},
		{"scene", `{"seed":true}`, "/seed", "a string or a number"},
		{"scene", `{"physics":{"engin":"none"}}`, "/physics/engin", `did you mean "engine"`},
		{"scene", `{"physics":{"engine":"kinematic"}}`, "/physics/engine", `did you mean "kinematics"`},
		{"scene", `{"entities":[{},{"components":{"a/b":[]}}]}`, "/entities/1/components/a~1b", "an object"},
		{"scene", `{"entities":[{"type":"coin"}]}`, "/entities/0/type", "two or more"},
		{"scene", `{"entities":[{"$schema":""}]}`, "/entities/0/$schema", "unknown key"},
		{"scene", `{"scripts":[{"id":"a"}]}`, "/scripts/0", "exactly one"},
		{"scene", `{"scripts":[{"id":"a","path":"a.lua"}]}`, "/scripts/0/path", ".js or .ts"},
		{"scene", `{"scripts":[{"id":"a","path":"C:/a.js"}]}`, "/scripts/0/path", "relative"},
		{"scene", `{"scripts":[{"id":"a","path":"/a.js"}]}`, "/scripts/0/path", "relative"},
		{"scene", `{"scripts":[{"id":"a","path":"s\\a.js"}]}`, "/scripts/0/path", "forward slashes"},
		{"scene", `{"components":{"9":{"description":"d","examples":[1]}}}`, "/components/9", "invalid name"},
		{"scene", `{"camera":{"mode":"folow"}}`, "/camera/mode", `did you mean "follow"`},
		{"scene", `{"camera":{"mode":"follow","entity":"a","offset":[0,1,0],"lookOffset":[0,1,0]}}`, "/camera/lookOffset", "other than"},
		{"scene", `{"input":{"bindings":{},"axes":[{"action":"a","axis":0,"center":1}]}}`, "/input/axes/0", "min < center"},
		{"scene", `{"input":{"bindings":{},"axes":[{"action":"a","axis":0,"deadZone":1}]}}`, "/input/axes/0/deadZone", "below 1"},
		{"project", `{"scenes":{"Main":"a.json"}}`, "/scenes/Main", "lower-case"},
		{"types", `{"namespace":"a..b"}`, "/namespace", "dot-separated"},
		{"command", `{"seq":-1}`, "/seq", "at least 0"},
		{"commands", `{"commands":[{"kind":"command","seq":0,"source":"p","tick":0,"type":"t"}]}`, "/commands/0/payload", "missing"},
		{"replay", `{"expected":{}}`, "/expected/stateHash", "missing"},
		{"keyframe", `{"v":2,"rows":[]}`, "/v", "unsupported version"},
		{"keyframe", `{"kind":"delta"}`, "/kind", `of kind "delta"`},
		{"keyframe", `{"rng":{"state":[1,2,3]}}`, "/rng/state", "4 numbers"},
		{"delta", `{"destroyed":[1]}`, "/destroyed/0", "a string"},
		{"assert", `{"assertions":[]}`, "/assertions", "non-empty"},
		{"assert", `{"assertions":[{"evnt":"a","op":"count"}]}`, "/assertions/0/evnt", `did you mean "event"`},
		{"assert", `{"assertions":[{"select":"#a","op":"aprox"}]}`, "/assertions/0/op", `did you mean "approx"`},
		{"terrain", `{"height":{"min":1}}`, "/height/max", "above"},
		{"terrain", `{"gridSize":[1,0]}`, "/gridSize/1", "at least 1"},
		{"terrain", `{"lod":{"distanceBands":[2,2]}}`, "/lod/distanceBands", "increasing"},
		{"terrain", `{"streaming":{"loadRadius":5}}`, "/streaming/unloadRadius", "no smaller"},
		{"scen", `{}`, "/", `did you mean "scene"`},
	} {
		base, _ := value.Parse(smallest[c.kind])
		err := document.Check(c.kind, value.Merge(base, value.MustParse(c.change)), settings...)
		report, ok := errors.AsType[*document.Report](err)
		if !ok || len(report.Issues) != 1 || report.Issues[0].Pointer() != c.pointer || !strings.Contains(report.Issues[0].Error(), c.text) {
			t.Errorf("%s: want only %s with %q, got\n%v", c.change, c.pointer, c.text, err)
		}
	}
}

func TestConformanceDocumentsAreValid(t *testing.T) {
	fsys, checked := os.DirFS("../../../testdata"), 0
	err := fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".json") {
			return err
		}
		doc, _, err := textfile.JSON(fsys, name)
		if kind := document.KindOf(doc); kind != "" && kind != "commands" {
			checked++
			if err := document.Check(kind, doc, settings...); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		return err
	})
	if err != nil || checked < 96 {
		t.Errorf("checked %d documents: %v", checked, err)
	}
}

func TestReportShowsTenIssuesAsPlainText(t *testing.T) {
	doc := value.MustParse(`{"format":"molen/scene@3","name":"a\u001b[2J\n","entities":[1,2,3,4,5,6,7,8,9,10,11,12]}`)
	text := document.Check("scene", doc).Error()
	if !strings.HasPrefix(text, `✖ scene "a\u001b[2J\u000a" failed validation (12 issues)`) ||
		!strings.HasSuffix(text, "received: 10\n\n…and 2 more") {
		t.Error(text)
	}
}

func crowd(n int) value.Value {
	entity := value.MustParse(`{"transform":{"pos":[1,2,3]},"tag":{"name":"a"}}`)
	members := make([]value.Member, n)
	for i := range members {
		members[i] = value.M("e"+strconv.Itoa(i), entity)
	}
	order := value.ArrayOf(n, func(i int) value.Value { return value.String(members[i].Key) })
	return value.MustParse(smallest["keyframe"]).With(value.M("entities", value.Object(members...)), value.M("entityOrder", order))
}

func TestKeyframeCheckAllocatesNothingPerEntity(t *testing.T) {
	doc := crowd(1000)
	if n := testing.AllocsPerRun(5, func() { _ = document.Check("keyframe", doc) }); n > 20 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkMillionEntityKeyframe(b *testing.B) {
	doc := crowd(1_000_000)
	for b.Loop() {
		if err := document.Check("keyframe", doc); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleCheck() {
	doc := value.MustParse(`{"format": "molen/scene@3", "name": "pond", "lateCommands": "rejct"}`)
	fmt.Println(document.Check(document.KindOf(doc), doc))
	// Output:
	// ✖ scene "pond" failed validation (1 issue)
	//
	// 1. /lateCommands
	//    invalid value
	//    expected: one of "rewrite", "reject"
	//    received: "rejct"
	//    hint:     did you mean "reject"?
}
