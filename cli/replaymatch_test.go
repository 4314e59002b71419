package cli_test

import (
	"bytes"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/scene"
	"github.com/molen-sim/molen/value"
)

// matchFiles plays scene.json up to its fault at tick 8, and writes the files
// that a relay and a peer would. Peer p2 is off by one bit after tick 5.
func matchFiles(ts *testscript.TestScript, _ bool, _ []string) {
	loaded, err := scene.Load(os.DirFS(ts.MkAbs(".")), "scene.json", scene.Options{})
	ts.Check(err)
	w, err := loaded.Build(kernel.Match{Seats: []string{"p1", "p2"}})
	ts.Check(err)
	header, states, sums := matchfile.HeaderOf(w), make([]*keyframe.Keyframe, 9), make([]uint64, 9)
	for tick := 1; tick <= 8; tick++ {
		ts.Check(w.Step())
		states[tick], err = keyframe.Take(w)
		ts.Check(err)
		sums[tick] = w.Checksum()
	}
	ts.Setenv("HASH", w.Hash())
	save := func(name string, file []byte, err error) {
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name), file, 0o600))
	}
	for name, checked := range map[string]int64{"match.mrec": 8, "disputed.mrec": 5, "bare.mrec": 0} {
		var file bytes.Buffer
		log, err := matchfile.NewLog(&file, header)
		ts.Check(err)
		for tick := range int64(8) {
			var agreed kernel.Opt[uint64]
			if tick < checked {
				agreed = kernel.Some(sums[tick+1])
			}
			ts.Check(log.Tick(tick, nil, agreed))
		}
		ts.Check(log.Close(checked == 5))
		save(name, file.Bytes(), nil)
	}
	from := func(tick int) matchfile.Run {
		return matchfile.Run{Header: header, Start: states[tick], Ticks: [][]kernel.Command{nil}}
	}
	file, err := matchfile.Fault(from(8), w.Step())
	save("fault.mrec", file, err)

	wall := value.Object(value.M("paint", value.Object(value.M("shade", value.Number(0.30000000000000004)))))
	odd, err := keyframe.FromJSON(states[6].JSON().With(value.M("entities", value.Object(value.M("wall", wall)))))
	ts.Check(err)
	ts.Check(odd.Load(w))
	file, err = matchfile.Desync(from(5),
		matchfile.Peer{Name: "p2", Engine: "0.1", Platform: "linux/386", Checksum: w.Checksum(), State: odd},
		matchfile.Peer{Name: "p1", Engine: "0.1", Platform: "linux/arm64", Checksum: sums[6], State: states[6]}, false)
	save("desync.mrec", file, err)
}
