// Package work connects the scripts' budget of steps to the Go code that runs on
// their behalf. Every world provides one *Meter.
//
// A charge can fault a world, so it must follow from the state and from what
// scripts have done in this tick, and never from what a cache happens to hold.
// Work that a cache may spare is therefore charged by a model of that cache, which
// starts afresh in each [Meter.Period]: see kernel.RebuildCharge.
//
// The rates are set so that a step is at most about 250 ns of a desktop CPU.
package work

import "github.com/molen-sim/molen/value"

// A Meter belongs to one world.
type Meter struct {
	// Pay takes steps from the scripts' budget. It is nil unless a script is running.
	Pay func(steps int64) error
	// Period grows whenever the budget is filled: in each tick, and after a restore.
	Period uint64
	// Interrupted returns an error if the host wants the running tick stopped.
	Interrupted func() error
	// Entities returns how many entities there are, with those that wait for the flush.
	Entities func() int

	components map[string]*Component
}

// Running reports whether a script is running, and so whether charges count.
func (m *Meter) Running() bool { return m.Pay != nil }

// Suspend stops charges from counting, until the caller puts back the Pay that it returns.
func (m *Meter) Suspend() (pay func(steps int64) error) {
	pay, m.Pay = m.Pay, nil
	return pay
}

// A Component is what the meter knows of one component name.
type Component struct {
	// Writes counts the writes made while a script was running, and Additions those
	// that gave an entity the component. Only a change within a period has a meaning.
	Writes, Additions uint64
	// Converted says that it is kept as a Go value, so that a read converts it to JSON.
	Converted bool
	// CheckSteps returns what checking the data costs beyond its size. It may be nil.
	CheckSteps func(data value.Value) int64
}

// Component returns the record for a name, which stays the same for the world's life.
func (m *Meter) Component(name string) *Component {
	if m.components == nil {
		m.components = map[string]*Component{}
	}
	if m.components[name] == nil {
		m.components[name] = &Component{}
	}
	return m.components[name]
}

// bytesPerPart is how much text counts as one part of a value.
const bytesPerPart = 32

// Size counts the parts of v: itself, all that it holds, and its text.
func Size(v value.Value) int64 {
	size := int64(1 + len(v.Text())/bytesPerPart)
	if v.Kind() >= value.KindArray {
		for i := range v.Len() {
			size += Size(v.At(i))
		}
	}
	return size
}
