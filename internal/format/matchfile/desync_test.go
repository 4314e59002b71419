package matchfile

import (
	"bytes"
	"io"
	"strconv"
	"testing"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// crowd has 400 entities that do not compress well, of which the first few are moved.
func crowd(moved int) *keyframe.Keyframe {
	w := must.Get(kernel.New(kernel.Config{}))
	for i := range 400 {
		var at kernel.Transform
		if at.Pos[0] = w.Rand().Next(); i < moved {
			at.Pos[0] /= 7
		}
		must.Get(w.SpawnAs(w.ID("n"+strconv.Itoa(i)), kernel.Transforms.With(at)))
	}
	return must.Get(keyframe.Take(w))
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
		file := must.Get(desyncWithin(c.limit, run, [2]Peer{{Checksum: 1<<64 - 1, State: crowd(0)}, {State: crowd(c.moved)}}, false))
		reader := must.Get(mrec.NewReader(bytes.NewReader(file), int64(len(file))))
		d, entities := must.Get(ReadDispute(reader)), 0
		if k := d.Peers[1].State; k != nil {
			entities = len(k.State().Entities)
		}
		honest := d.Excerpts == (entities == 1) && d.NoStates == (entities == 0) && d.NoRun == (len(reader.Chunks) == 0)
		if len(file) > c.limit || entities != c.entities || d.NoRun != c.noRun || !honest || d.Peers[0].Checksum != 1<<64-1 {
			t.Errorf("%+v: got %d bytes, %d entities and %+v", c, len(file), entities, d)
		}
	}
}

func TestAReportKeepsAMemberNamedProto(t *testing.T) {
	w := must.Get(kernel.New(kernel.Config{}))
	scores := value.Object(value.M("__proto__", value.Int(3)), value.M(`a,"__proto__`, value.String(`{"__proto__":`)))
	must.Get(w.SpawnJSON(w.ID("a"), value.Object(value.M("scores", scores))))
	must.Get(w.SpawnJSON(w.ID("__proto__"), value.Object(value.M("scores", scores))))
	state := must.Get(keyframe.Take(w))
	file := must.Get(Desync(Run{Start: state}, Peer{State: state}, Peer{}, false))
	reader := must.Get(mrec.NewReader(bytes.NewReader(file), int64(len(file))))
	for _, got := range []value.Value{must.Get(reader.JSON(reader.Chunks[0])), must.Get(ReadDispute(reader)).Peers[0].State.JSON()} {
		if !value.Identical(got, state.JSON()) {
			t.Errorf("got %s\nwant %s", got, state.JSON())
		}
	}
}

func TestLogRefusesAGap(t *testing.T) {
	if err := must.Get(NewLog(io.Discard, Header{})).Tick(1, nil, kernel.Opt[uint64]{}); err == nil {
		t.Error("a log began at tick 1")
	}
}
