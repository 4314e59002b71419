package keyframe_test

import (
	"testing"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

func TestTheStateOfAnUnknownPluginIsCarriedAlong(t *testing.T) {
	succeed := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w, err := kernel.New(kernel.Config{}, kernel.Plugin{Name: "game"})
	succeed(err)
	take := func() *keyframe.Keyframe {
		k, err := keyframe.Take(w)
		succeed(err)
		return k
	}
	wantInventory := func(when, want string) {
		t.Helper()
		if got := take().JSON().Get("plugins").Get("inventory").String(); got != want {
			t.Errorf("%s, the inventory is %s, want %s", when, got, want)
		}
	}
	const inventory = `{"keys":2}`
	plain, hash, checksum := take(), w.Hash(), w.Checksum()
	plugins := plain.JSON().Get("plugins").With(value.M("inventory", value.MustParse(inventory)))
	stocked, err := keyframe.FromJSON(plain.JSON().With(value.M("plugins", plugins)))
	succeed(err)

	var before, after kernel.Snapshot
	succeed(w.Snapshot(&before))
	succeed(stocked.Load(w))
	if w.Hash() != hash || w.Checksum() != checksum {
		t.Error("the inventory moved a digest")
	}
	if state, _ := w.Save(); state.Providers.String() != `{"inventory":`+inventory+`}` {
		t.Errorf("the world carries %s", state.Providers)
	}
	succeed(w.Step())
	wantInventory("after a step", inventory)
	succeed(w.Snapshot(&after))
	succeed(w.Restore(&before))
	wantInventory("back before the load", "undefined")
	if state, _ := after.Save(); state.Providers.Get("inventory").String() != inventory {
		t.Errorf("the snapshot's state has %s", state.Providers)
	}
	succeed(w.Restore(&after))
	wantInventory("after a restore", inventory)
	succeed(plain.Load(w))
	wantInventory("after loading another save", "undefined")
}
