package main

import (
	"crypto/sha256"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

func digestTrials() []trial {
	return []trial{{"hash", stateHash}, {"long-match", everyTicksHash}, {"checksum", checksum}, {"rollback", rollback}, {"growth", growth}}
}

// hashedBytes returns the very bytes that the state hash of w digests.
func hashedBytes(w *kernel.World) []byte {
	doc := must.Get(keyframe.Take(w)).JSON()
	gone := func(keys ...string) (members []value.Member) {
		for _, key := range keys {
			members = append(members, value.Member{Key: key})
		}
		return members
	}
	doc = doc.With(gone("kind", "v", "engine", "seed")...).With(
		value.M("hashVersion", value.Int(2)), value.M("stateFormat", value.Int(kernel.StateFormat)),
		value.M("plugins", doc.Get("plugins").With(gone("$format", "$identity", "$kinematics")...)))
	if value.Digest(doc) != w.Hash() {
		panic("these are not the bytes of the hash")
	}
	return doc.AppendCanonical(nil)
}

func stateHash() (rows []row) {
	goals := map[string]goal{"crowd": atMost(1.5), "swarm": atMost(2)}
	for _, name := range []string{"crowd", "swarm"} {
		w := start(name)
		var t [2]time.Duration
		for range 10 { // the state grows, and the baseline with it
			bytes := hashedBytes(w)
			took := race(8, stepper(w), func() { w.Hash() }, func() { sha256.Sum256(bytes) })
			t[0], t[1] = t[0]+took[1]/10, t[1]+took[2]/10
		}
		rows = append(rows, row{"The state hash of `" + name + "`, after a step", ratio(t[0], t[1]), "× SHA-256 of as many bytes", goals[name], brief(t[0])})
	}
	return rows
}

// everyTicksHash takes the lower quartile in each stretch of ticks, since the
// hash shrinks as the queue empties.
func everyTicksHash() []row {
	const stretch = 30
	f, _ := load("long-match")
	w := start("long-match")
	var ours, plain time.Duration
	for range f.Ticks / stretch {
		for range stretch / 2 {
			must.Do(w.Step())
		}
		bytes := hashedBytes(w)
		t := race(stretch/2, func() { w.Hash() }, func() { sha256.Sum256(bytes) }, stepper(w))
		ours, plain = ours+t[0], plain+t[1]
	}
	each := brief(ours / time.Duration(f.Ticks/stretch))
	return []row{{"Every tick's hash of `long-match`", ratio(ours, plain), "× SHA-256 of as many bytes", atMost(1.25), each}}
}

func checksum() []row {
	w := start("crowd")
	sum := func() { w.Checksum() }
	t := race(300, stepper(w), sum, sum)
	return []row{
		{"The checksum after a step of `crowd`", 100 * ratio(t[1], t[0]), "% of the step", atMost(10), brief(t[1])},
		{"The same when nothing has changed", 100 * ratio(t[2], t[0]), "% of the step", goal{}, brief(t[2])},
	}
}

func rollback() []row {
	w := start("crowd")
	var snapshot kernel.Snapshot
	must.Do(w.Snapshot(&snapshot))
	again := func(after func()) func() {
		return func() {
			for range 8 {
				must.Do(w.Step())
				after()
			}
		}
	}
	restore := func() { must.Do(w.Restore(&snapshot)) }
	t := race(60, restore, again(func() {}), func() { restore(); again(func() { w.Checksum() })() })
	return []row{{"Restoring `crowd` and running 8 steps with checksums", 8 * ratio(t[2], t[1]), " plain steps", atMost(10), brief(t[2])}}
}
