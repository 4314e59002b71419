package kernel_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

func posedWorld(t *testing.T, n int) (*kernel.World, []kernel.ID) {
	w, err := kernel.New(kernel.Config{})
	ids := make([]kernel.ID, n)
	for i := 0; i < n && err == nil; i++ {
		ids[i], err = w.Spawn(kernel.Transforms.With(kernel.Transform{}))
	}
	if err != nil {
		t.Fatal(err)
	}
	return w, ids
}

func TestWatchNamesWhatWasWritten(t *testing.T) {
	w, ids := posedWorld(t, 100)
	watch, amender := kernel.Transforms.Watch(w), kernel.Transforms.Amender(w)
	want := func(complete bool, changed ...kernel.ID) {
		t.Helper()
		if got, ok := watch.AppendChanged(nil, 2); ok != complete || ok && !slices.Equal(got, changed) {
			t.Errorf("got %v, %v; want %v, %v", got, ok, changed, complete)
		}
	}
	var saved kernel.Snapshot
	err := w.Snapshot(&saved)
	want(false)
	want(true)
	amender.Amend(ids[70]).Pos[0] = 1
	want(true, ids[70])
	amender.Amend(ids[3]).Pos[0] = 1
	amender.Amend(ids[3]).Pos[0] = 2
	err = errors.Join(err, kernel.Transforms.Set(w, ids[90], kernel.Transform{}))
	want(true, ids[90], ids[3])
	for _, id := range ids[:3] {
		amender.Amend(id).Pos[1] = 1
	}
	want(false)
	kernel.Transforms.Edit(w, ids[5]).Pos[0] = 1
	err = errors.Join(err, w.Step())
	want(false)
	err = errors.Join(err, w.Restore(&saved))
	want(false)
	w.Destroy(ids[0])
	want(false)
	if err != nil || amender.Amend(ids[0]) != nil || kernel.Transforms.View(w, ids[70]).Pos[0] != 0 {
		t.Errorf("an amendment outlived a restore or its entity (%v)", err)
	}
}

func TestPutAt(t *testing.T) {
	w, ids := posedWorld(t, 1)
	id, two := ids[0], value.Int(2)
	before := w.Hash()
	for _, path := range [][]string{{}, {"pos"}, {"pos", "3"}, {"pos", "x"}, {"pos", "0", "0"}, {"scale", "0"}, {"size"}} {
		if w.SetPart(id, "transform", path, two) || w.Hash() != before {
			t.Errorf("%v was written", path)
		}
	}
	ok := w.SetPart(id, "transform", []string{"scale"}, value.Numbers(1, 1, 1)) && w.SetPart(id, "transform", []string{"scale", "1"}, two)
	if got := w.Get(id, "transform").Get("scale").String(); !ok || got != "[1,2,1]" {
		t.Errorf("got %v, %s", ok, got)
	}
}
