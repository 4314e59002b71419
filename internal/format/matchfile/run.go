package matchfile

import (
	"bytes"
	"errors"
	"io"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
)

// A Run is a stretch of a match.
type Run struct {
	Header Header
	Start  *keyframe.Keyframe // nil: the world as it was built, at tick 0
	Ticks  [][]kernel.Command // what was handed to each step from there
}

// end returns the world's counter after the last tick.
func (r Run) end() int64 {
	if r.Start == nil {
		return int64(len(r.Ticks))
	}
	return r.Start.Tick() + int64(len(r.Ticks))
}

// write ends the last tick with fault, unless that is "".
func (r Run) write(out io.Writer, origin, fault string) (*mrec.Writer, error) {
	file, err := r.Header.begin(out, origin)
	if err == nil && r.Start != nil {
		err = file.JSON(mrec.Reset, r.Start.Tick(), r.Start.JSON())
	}
	for i := 0; i < len(r.Ticks) && err == nil; i++ {
		t := mrec.Tick{Number: r.end() - int64(len(r.Ticks)-i), Commands: r.Ticks[i], Unheard: true}
		if i == len(r.Ticks)-1 {
			t.Fault = fault
		}
		err = file.Tick(&t)
	}
	return file, err
}

// Fault returns the recording of a run whose last tick faults.
func Fault(r Run, fault error) ([]byte, error) {
	if len(r.Ticks) == 0 || fault == nil {
		return nil, errors.New("the recording of a fault needs the fault, and the tick that it ended")
	}
	var out bytes.Buffer
	file, err := r.write(&out, OriginFault, fault.Error())
	if err == nil {
		err = finish(file, r.end()-1, false)
	}
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
