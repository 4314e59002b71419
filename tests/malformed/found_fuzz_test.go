package malformed

import (
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// The faults that dice found are spelt out here, since what dice choose changes with the seeds.

func at(doc value.Value, path ...string) value.Value {
	for _, key := range path {
		doc = doc.Get(key)
	}
	return doc
}

func with(doc, leaf value.Value, path ...string) value.Value {
	if len(path) == 0 {
		return leaf
	}
	return doc.With(value.M(path[0], with(doc.Get(path[0]), leaf, path[1:]...)))
}

func TestASavedContactWithTooManyManifoldsIsMadeAgain(t *testing.T) {
	doc, path := readJSON(frozen+"30.keyframe.json"), []string{"plugins", "rigid", "contacts", "low", "high", "manifolds"}
	one, w := at(doc, path...).At(0), must.Get(load("game").Build(kernel.Match{}))
	must.Do(must.Get(keyframe.FromJSON(with(doc, value.Array(one, one, one, one), path...))).Load(w))
	must.Do(w.Step())
	if manifolds := at(must.Get(keyframe.Take(w)).JSON(), path...); manifolds.Len() != 1 {
		t.Errorf("two boxes have %d manifolds", manifolds.Len())
	}
}
