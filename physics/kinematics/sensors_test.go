package kinematics

import (
	"testing"

	"github.com/molen-sim/molen/kernel"
)

const (
	sensor = `"circle", "sensor": true`
	enter  = `collision {"a":"b","b":"s","normal":[0,0,0],"sensor":true}`
	leave  = `collisionEnd {"a":"b","b":"s","sensor":true}`
)

func TestSensorsMissNothingFast(t *testing.T) {
	for _, c := range []struct {
		b, s string
		want []string
	}{
		{body(`"circle"`, -5, 0, 1e6, 0, 0), body(sensor, 0, 0, 0, 0, 0), []string{enter, leave}},
		{body(`"box"`, 0, 0, 0, 0, 0), body(sensor, -5, 0, 1e6, 0, 0), []string{enter, leave}},
		{body(`"box"`, -5, 0, 40, 0, 0), body(sensor, 0, -5, 0, 40, 0), []string{enter, leave}},
		{body(`"box"`, -2, 0, 40, 0, 0), body(sensor, 0, -8, 0, 40, 0), nil}, // the paths cross at different times
	} {
		w := world(t, `{"b": `+c.b+`, "s": `+c.s+`}`, NoGround).Record()
		w.Run(2)
		w.WantEvents(c.want...)
	}
}

func TestSensorsRememberAcrossSavesAndLeaveOnDestroy(t *testing.T) {
	w := world(t, `{"b": `+body(`"circle"`, -1.5, 0, 4, 0, 0)+`, "s": `+body(sensor, 0, 0, 0, 0, 0)+`}`, NoGround).Record()
	w.Run(1)
	w.WantEvents(enter)
	var inside kernel.Snapshot
	w.Must(w.Snapshot(&inside))
	saved, err := w.Save()
	w.Must(err)
	loaded := world(t, `{}`, NoGround).Record()
	w.Must(loaded.Load(saved))
	loaded.Run(2)
	loaded.WantEvents(leave)
	w.Run(2)
	w.WantEvents(leave)
	w.Must(w.Restore(&inside))
	w.Destroy(w.ID("s"))
	w.Run(1)
	w.WantEvents(leave)
}

func TestTilesAndSensorsDoNotAllocate(t *testing.T) {
	tiled(t, `{"b": `+body(`"box"`, 2, 2, 9, 7, 1)+`, "c": `+body(`"circle"`, 5, 2, 1, 1, 0)+`, "s": `+body(sensor+`, "radius": 9`, 3, 2, 0, 0, 0)+`}`, room).WantNoAllocation()
}
