package matchfile

import (
	"bytes"
	"io"
	"strconv"
	"testing"

	"github.com/molen-sim/molen/internal/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// crowd has 400 entities that do not compress well, of which the first few are moved.
func crowd(moved int) *keyframe.Keyframe {
	w := sure(kernel.New(kernel.Config{}))
	for i := range 400 {
		var at kernel.Transform
		if at.Pos[0] = w.Rand().Next(); i < moved {
			at.Pos[0] /= 7
		}
		sure(w.SpawnAs(w.ID("n"+strconv.Itoa(i)), kernel.Transforms.With(at)))
	}
	return sure(keyframe.Take(w))
}

func TestDesyncShrinksToItsBound(t *testing.T) {
	run := Run{Start: crowd(0)}
	for _, c := range []struct {
		limit, moved, entities int
		noRun                  bool
	}{
		{1 << 20, 1, 400, false},
		{9000, 1, 1, false},
		{3000, 1, 1, true},
		{9000, 400, 0, false},
		{3000, 400, 0, true},
	} {
		file := sure(desyncWithin(c.limit, run, [2]Peer{{Checksum: 1<<64 - 1, State: crowd(0)}, {State: crowd(c.moved)}}, false))
		reader := sure(mrec.NewReader(bytes.NewReader(file), int64(len(file))))
		d, entities := sure(ReadDispute(reader)), 0
		if k := d.Peers[1].State; k != nil {
			entities = len(k.State().Entities)
		}
		honest := d.Excerpts == (entities == 1) && d.NoStates == (entities == 0) && d.NoRun == (len(reader.Chunks) == 0)
		if len(file) > c.limit || entities != c.entities || d.NoRun != c.noRun || !honest || d.Peers[0].Checksum != 1<<64-1 {
			t.Errorf("%+v: got %d bytes, %d entities and %+v", c, len(file), entities, d)
		}
	}
}

func TestLogRefusesAGap(t *testing.T) {
	if err := sure(NewLog(io.Discard, Header{})).Tick(1, nil, kernel.Opt[uint64]{}); err == nil {
		t.Error("a log began at tick 1")
	}
}
