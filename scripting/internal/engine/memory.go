package engine

import (
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A CountSchedule says when memory is next counted. The zero value is ready for use.
type CountSchedule struct {
	period uint64 // of the budget
	next   int64  // in steps of that period
}

// CountIsDue is true about once in so many steps, and takes each tick for at least least of them.
// It depends only on the tick's number and the steps spent in that tick, so every peer counts at
// the same places, whenever it joined and whatever it rolled back.
func (b *Budget) CountIsDue(s *CountSchedule, every, least int64) bool {
	if s.period != b.Meter.Period {
		// Multiples of the golden ratio spread evenly, also over a script that runs only in every nth tick.
		s.period, s.next = b.Meter.Period, int64(uint64(b.Tick+1)*0x9E3779B97F4A7C15>>32*uint64(every)>>32)
	}
	spent := least + max(int64(b.Limits.Steps)-b.steps, 0)
	if spent <= s.next || b.unpaid {
		return false
	}
	s.next = spent + every
	return true
}

// DataBytes is what JSON data counts for.
func DataBytes(data value.Value) int64 {
	if data.Kind() < value.KindArray {
		return BytesPerValue + int64(len(data.Text()))
	}
	bytes, keyed := int64(BytesPerObject), data.Kind() == value.KindObject
	for i := range data.Len() {
		bytes += DataBytes(data.At(i))
		if keyed && len(data.Key(i)) > ItemsPerStep {
			bytes += int64(len(data.Key(i)))
		}
	}
	return bytes
}

// DataError returns the cause of a fault for too much data in the world, and names what holds most.
func DataError(limit int64, largest string) error {
	return fmt.Errorf("%w: components and molen.state hold more than %d bytes, most of it in %s", kernel.ErrLimit, limit, largest)
}
