package replay_test

import (
	"bytes"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func TestALargeComponentIsReportedByItsFirstDifference(t *testing.T) {
	record := func(odd int) *replay.Recording {
		w := must.Get(kernel.New(kernel.Config{}))
		cells := value.ArrayOf(20_000, func(i int) value.Value { return value.Bool(i == odd) })
		state := must.Get(w.Save())
		state.Entities = []kernel.Entity{{ID: "map", Components: value.Object(value.M("grid", value.Object(value.M("cells", cells))))}}
		must.Do(w.Load(state))
		var file bytes.Buffer
		recorder := must.Get(replay.NewRecorder(&file, w, replay.RecordOptions{FromKeyframe: true}))
		must.Do(w.Step())
		must.Do(recorder.Close())
		return opened(file.Bytes())
	}
	report := must.Get(replay.Compare(t.Context(), record(15_000), record(12_345), replay.Options{}))
	wantPhrases(t, report.String(), "  changed map.grid, first at grid.cells[12345]: false -> true\n")
}
