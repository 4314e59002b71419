package keyframe_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/molen-sim/molen/dmath"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

type (
	tether struct {
		To    kernel.ID              `json:"to"`
		Slack kernel.Opt[dmath.Vec3] `json:"slack"`
		First float64                `json:"0"`
	}
	label struct {
		Text  string      `json:"text"`
		Notes value.Value `json:"notes"`
	}
)

var (
	tethers, labels = kernel.Define[tether]("tether"), kernel.Define[label]("label")
	awkwardKeys     = []string{"a", "b", "7", "0", "10", "07", "__proto__", "entities", "é\"\n", "\xed\xa0\x80"}
)

func harbour() *kernel.World {
	return must.Get(kernel.New(kernel.Config{}, kernel.Plugin{Name: "harbour", Components: []kernel.Component{tethers, labels}}))
}

func randomJSON(r *rand.Rand, depth int) value.Value {
	switch n := r.IntN(8); {
	case n == 0 && r.IntN(20) == 0: // too large to pack
		return value.ArrayOf(2500, func(i int) value.Value { return value.Numbers(float64(i)) })
	case n < 2 && depth > 0:
		return value.ArrayOf(r.IntN(4), func(int) value.Value { return randomJSON(r, depth-1) })
	case n < 4 && depth > 0:
		return randomObject(r, depth-1)
	}
	all := []value.Value{
		value.Null(), value.Bool(true), value.Bool(false), value.Number(math.Copysign(0, -1)), value.Int(r.IntN(600) - 300),
		value.Number(r.NormFloat64()), value.Number(1 << 53), value.String(awkwardKeys[r.IntN(len(awkwardKeys))]),
	}
	return all[r.IntN(len(all))]
}

func randomObject(r *rand.Rand, depth int) value.Value {
	members := make([]value.Member, r.IntN(4))
	for i := range members {
		members[i] = value.M(awkwardKeys[r.IntN(len(awkwardKeys))], randomJSON(r, depth))
	}
	return value.Object(members...)
}

func randomHarbour(r *rand.Rand) *kernel.World {
	w := harbour()
	for _, i := range r.Perm(30)[:r.IntN(30)] {
		var id kernel.ID
		if i < len(awkwardKeys) {
			id = w.ID(awkwardKeys[i])
		}
		id = must.Get(w.SpawnJSON(id, value.Object()))
		for _, kind := range r.Perm(6)[:r.IntN(6)] {
			switch kind {
			case 0:
				must.Do(w.Set(id, "tether", value.MustParse([]string{`{"to":"buoy","0":1.5}`, `{"to":"e3","slack":[1,-2,0.1],"0":-0}`}[r.IntN(2)])))
			case 1:
				must.Do(w.Set(id, "label", value.Object(value.M("text", value.String(fmt.Sprint(i))), value.M("notes", randomJSON(r, 3)))))
			case 2:
				w.Remove(id, "transform")
			default:
				must.Do(w.Set(id, []string{"9", "10", "__proto__"}[kind-3], randomObject(r, 3)))
			}
		}
	}
	return w
}

func sameEntities(a, b []kernel.Entity) bool {
	return slices.EqualFunc(a, b, func(x, y kernel.Entity) bool { return x.ID == y.ID && value.Identical(x.Components, y.Components) })
}

// The oracle is the world's plain state, written as one tree.
func TestPackedEntitiesMakeTheFileThatATreeDoes(t *testing.T) {
	for seed := range uint64(100) {
		w := randomHarbour(rand.New(rand.NewPCG(seed, 0)))
		k, state := must.Get(keyframe.Take(w)), must.Get(w.Save())
		var members []value.Member
		for _, e := range state.Entities {
			members = append(members, value.M(e.ID, e.Components))
		}
		tree := k.Header().With(value.M("entities", value.Object(members...)))
		want := append(tree.AppendIndented(nil), '\n')

		file := slices.Clone(want)
		parsed := must.Get(keyframe.Parse(file))
		clear(file) // the caller may use it again
		for name, k := range map[string]*keyframe.Keyframe{"taken": k, "parsed": parsed, "of a state": keyframe.Of(w, state), "of a tree": must.Get(keyframe.FromJSON(tree))} {
			var written bytes.Buffer
			n, loaded := must.Get(k.WriteTo(&written)), harbour()
			must.Do(k.Load(loaded))
			switch {
			case !bytes.Equal(k.Bytes(), want) || !bytes.Equal(written.Bytes(), want) || n != int64(len(want)) || string(k.Compact()) != tree.String():
				t.Fatalf("seed %d, %s: the text differs", seed, name)
			case !value.Identical(k.JSON(), tree) || !sameEntities(k.State().Entities, state.Entities):
				t.Fatalf("seed %d, %s: the values differ", seed, name)
			case !sameEntities(must.Get(loaded.Save()).Entities, state.Entities) || loaded.Checksum() != w.Checksum():
				t.Fatalf("seed %d, %s: the loaded world differs", seed, name)
			}
		}
	}
}

func TestAFileAndItsTreeAreJudgedAlike(t *testing.T) {
	header := must.Get(keyframe.Take(harbour())).Header().With(value.Member{Key: "entities"}, value.Member{Key: "entityOrder"}).String()
	for _, rest := range []string{
		`"entities": {"b": {}, "7": {"x": {}}, "a": {}, "2": {}}`,
		`"entities": {"b": {}, "a": {}}, "entityOrder": ["a", "b"]`,
		`"entities": {"b": {}, "7": {}, "a": {}}, "entityOrder": ["a"]`,
		`"entities": {"a": {"x": {}}, "b": {}, "a": {"y": {}}}`,
		`"entities": {"a": {"x": {}}, "a": {"y": {}}}, "entityOrder": ["a", "a"]`,
		`"entities": {"a": {"x": {"k": 1, "k": 2}}}`,
		`"entities": {"a": {}}, "entities": {"b": {}}`,
		`"entities": {"__proto__": {}, /* gone */ "a": {},}`,
		`"entities": {"a": {"x": 1}, "b": [], "c": {}}, "tock": 1`,
		`"entities": {"a": {"x": 1}}`,
		`"entities": {"a": {"x": {]}}`,
		`"entities": {"a": {}, "b": {}}, "entityOrder": ["a", "b", "c"]`,
		`"entities": []`,
		`"entityOrder": []`,
	} {
		text := strings.TrimSuffix(header, "}") + "," + rest + "}"
		got, gotWarnings, gotErr := keyframe.ParseDocument(text)
		var want *keyframe.Keyframe
		doc, warnings, err := value.ParseDocument(text)
		if err == nil {
			want, err = keyframe.FromJSON(doc)
		}
		if fmt.Sprint(gotErr, gotWarnings) != fmt.Sprint(err, warnings) {
			t.Errorf("%s: got %v and %v, want %v and %v", rest, gotErr, gotWarnings, err, warnings)
		} else if err == nil && (!value.Identical(got.JSON(), doc) || !sameEntities(got.State().Entities, want.State().Entities)) {
			t.Errorf("%s: got %v", rest, got.JSON())
		}
	}
}

func crowd(n int) *kernel.World {
	w := harbour()
	for i := range n {
		must.Get(w.Spawn(kernel.Transforms.With(kernel.Transform{Pos: dmath.Vec3{float64(i) / 7, 0, 1}})))
	}
	return w
}

func TestSavingAndLoadingAllocateLittle(t *testing.T) {
	const n = 30_000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // each core has a buffer
	w := crowd(n)
	file := must.Get(keyframe.Take(w)).Bytes()
	for name, work := range map[string]func(){
		"saving":  func() { must.Get(must.Get(keyframe.Take(w)).WriteTo(io.Discard)) },
		"loading": func() { must.Do(must.Get(keyframe.Parse(file)).Load(w)) },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		work()
		runtime.ReadMemStats(&after)
		if each := (after.TotalAlloc - before.TotalAlloc) / n; each > 300 {
			t.Errorf("%s allocates %d bytes for each entity", name, each)
		}
	}
}

func TestALargeFileIsTheSameOnAnyNumberOfCores(t *testing.T) {
	k := must.Get(keyframe.Take(crowd(9000)))
	want := append(k.JSON().AppendIndented(nil), '\n')
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for cores := 1; cores <= 3; cores++ {
		runtime.GOMAXPROCS(cores)
		var written bytes.Buffer
		must.Get(k.WriteTo(&written))
		if !bytes.Equal(written.Bytes(), want) || !bytes.Equal(k.Bytes(), want) {
			t.Errorf("the text differs on %d cores", cores)
		}
	}
}

func TestWritingStopsAtTheFirstError(t *testing.T) {
	in, out := io.Pipe()
	full := errors.New("the disk is full")
	go func() {
		_, _ = io.CopyN(io.Discard, in, 300_000)
		in.CloseWithError(full)
	}()
	if n, err := must.Get(keyframe.Take(crowd(5000))).WriteTo(out); n != 300_000 || !errors.Is(err, full) {
		t.Error(n, err)
	}
}
