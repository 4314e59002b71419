package replay

import (
	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// firstEventDifference returns nil if two lists of acts hold the same events.
func (c *comparison) firstEventDifference(a, b []mrec.Act, tick int64) *EventDifference {
	for {
		a, b = skipToEvent(a), skipToEvent(b)
		switch {
		case len(a) == 0 && len(b) == 0:
			return nil
		case len(a) == 0:
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(b[0]), After: eventJSON(b[0])}
		case len(b) == 0:
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(a[0]), Before: eventJSON(a[0])}
		case c.sameEvent(a[0], b[0]):
			a, b = a[1:], b[1:]
		case c.followsAtOnce(a, b):
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(b[0]), After: eventJSON(b[0])}
		case c.followsAtOnce(b, a):
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(a[0]), Before: eventJSON(a[0])}
		default:
			return &EventDifference{Tick: tick, Writer: playback.WriterOf(b[0]), Before: eventJSON(a[0]), After: eventJSON(b[0])}
		}
	}
}

// followsAtOnce reports whether the first event of short is the second of long,
// which has more events: then long's first is an extra one.
func (c *comparison) followsAtOnce(short, long []mrec.Act) bool {
	count := func(acts []mrec.Act) (n int) {
		for acts = skipToEvent(acts); len(acts) > 0; acts = skipToEvent(acts[1:]) {
			n++
		}
		return n
	}
	return count(long) > count(short) && c.sameEvent(short[0], skipToEvent(long[1:])[0])
}

func skipToEvent(acts []mrec.Act) []mrec.Act {
	for len(acts) > 0 && acts[0].Kind != mrec.Emitted {
		acts = acts[1:]
	}
	return acts
}

// sameEvent allows payloads the tolerance. What is ignored names only components.
func (c *comparison) sameEvent(a, b mrec.Act) bool {
	return a.Component == b.Component && (value.Equal(a.Value, b.Value) ||
		len(keyframe.Filter{Tolerance: c.Filter.Tolerance}.Apply([]keyframe.Difference{{Before: a.Value, After: b.Value}})) == 0)
}

func eventJSON(act mrec.Act) value.Value {
	return value.Object(value.M("type", value.String(act.Component)), value.M("payload", act.Value))
}
