package malformed

import (
	"reflect"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

func playKeyframe(t *testing.T, game *scene.Scene, file string, doc value.Value) {
	k, err := keyframe.Parse(doc.AppendJSON(nil))
	if refused(t, err, file, doc) {
		return
	}
	w := must.Get(game.Build(kernel.Match{}))
	before := w.Hash()
	if err := k.Load(w); !refused(t, err, file, doc) {
		playable(t, w, game)
	} else if w.Hash() != before {
		t.Fatalf("the world changed, though the load failed: %v", err)
	}
}

func FuzzKeyframe(f *testing.F) {
	game := load("game")
	fuzzDocuments(f, within(frozen, "30.keyframe.json version-1.keyframe.json"), func(t *testing.T, file string, doc value.Value) {
		playKeyframe(t, game, file, doc)
	})
}

// FuzzRigidState spoils only what the engine keeps outside components.
func FuzzRigidState(f *testing.F) {
	const file = frozen + "60.keyframe.json"
	game, doc := load("game"), readJSON(file)
	f.Add([]byte{})
	f.Add([]byte("a change"))
	f.Fuzz(func(t *testing.T, dice []byte) {
		defer boundAllocation(t)()
		plugins := doc.Get("plugins")
		playKeyframe(t, game, file, doc.With(value.M("plugins", plugins.With(value.M("rigid", spoiled(t, plugins.Get("rigid"), dice))))))
	})
}

func FuzzDelta(f *testing.F) {
	base := must.Get(keyframe.Parse(read(frozen + "30.keyframe.json")))
	fuzzDocuments(f, within(frozen, "30-60.delta.json"), func(t *testing.T, file string, doc value.Value) {
		d, err := keyframe.DeltaFromJSON(doc)
		if refused(t, err, file, doc) {
			return
		}
		if again, err := keyframe.DeltaFromJSON(must.Get(value.Parse(string(d.Bytes())))); err != nil || len(again.Events()) != len(d.Events()) {
			t.Fatalf("it does not read back: %v", err)
		}
		m := keyframe.NewMirror(base)
		if err := m.Apply(d); err != nil && !reflect.DeepEqual(m.Entities(), keyframe.NewMirror(base).Entities()) {
			t.Fatalf("the mirror changed, though the delta failed: %v", err)
		}
		seen := map[string]bool{}
		for _, e := range m.Entities() {
			if seen[e.ID] || !value.Equal(m.Components(e.ID), e.Components) {
				t.Fatalf("%q is listed twice, or not as it is", e.ID)
			}
			seen[e.ID] = true
		}
	})
}
