package replay

import (
	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

func list[T any](items []T, convert func(T) value.Value) value.Value {
	if len(items) == 0 {
		return value.Value{}
	}
	return value.ArrayOf(len(items), func(i int) value.Value { return convert(items[i]) })
}

func optionalText(text string) value.Value {
	if text == "" {
		return value.Value{}
	}
	return value.String(text)
}

func optionalFlag(set bool) value.Value {
	if !set {
		return value.Value{}
	}
	return value.Bool(true)
}

// JSON returns the whole report as data. It always has the members verdict,
// passed, tick (null if none differs or it is not known) and ticks; the others
// are left out when they would be empty.
func (r *Report) JSON() value.Value {
	tick, events, expectedEvents := value.Null(), value.Value{}, value.Value{}
	if n, known := r.Tick.Get(); known {
		tick = value.Int(n)
	}
	var tolerance value.Value
	if r.Filter.Tolerance > 0 {
		tolerance = value.Number(r.Filter.Tolerance)
	}
	var unchecked value.Value
	if r.unchecked > 0 {
		unchecked = value.Int(r.unchecked)
	}
	if r.Hash != "" {
		events = value.Int(r.Events)
	}
	if n, known := r.Expected.EventCount.Get(); known {
		expectedEvents = value.Int(n)
	}
	return value.Object(
		value.M("verdict", value.String(string(r.Verdict))),
		value.M("passed", value.Bool(r.Passed())),
		value.M("tick", tick),
		value.M("ticks", value.Int(r.Ticks)),
		value.M("cut", optionalFlag(r.cut)),
		value.M("disputed", optionalFlag(r.disputed)),
		value.M("uncheckedTicks", unchecked),
		value.M("hash", optionalText(r.Hash)),
		value.M("expectedHash", optionalText(r.Expected.StateHash)),
		value.M("events", events),
		value.M("expectedEvents", expectedEvents),
		value.M("eventsOnlyCounted", optionalFlag(r.form == formFixture && !r.summed && !r.traced)),
		value.M("stale", list(r.stale, value.String)),
		value.M("components", list(r.parts, partDifference.json)),
		value.M("ignored", list(r.Filter.Ignore, value.String)),
		value.M("tolerance", tolerance),
		value.M("cause", r.Cause.json()),
		value.M("desync", r.desyncJSON()),
		value.M("misprediction", r.guess.json()),
		value.M("coverage", r.Coverage.json()),
		value.M("event", r.Event.json()),
		value.M("diff", list(r.Diff, differenceJSON)),
		value.M("identity", list(r.Changes, value.String)),
		value.M("notes", list(r.Notes, value.String)),
		value.M("assertions", list(r.assertions, assertion.Result.JSON)),
	)
}

func writerJSON(w Writer, tick int64) value.Value {
	return value.Object(value.M("tick", value.Int(tick)), value.M("system", optionalText(w.System)), value.M("script", optionalText(w.Script)))
}

func (d partDifference) json() value.Value {
	writer := func(w Writer) value.Value {
		return writerJSON(w, d.tick).With(value.M("lines", list(d.lines[w], value.String)))
	}
	return value.Object(value.M("name", value.String(d.name)), value.M("tick", value.Int(d.tick)), value.M("writers", list(d.writers, writer)))
}

func pairJSON(before, after value.Value) []value.Member {
	return []value.Member{value.M("before", before), value.M("after", after)}
}

func (c *Cause) json() value.Value {
	if c == nil {
		return value.Value{}
	}
	var draws, faults value.Value
	if c.Draws[0] != c.Draws[1] {
		draws = value.Object(pairJSON(value.Int(c.Draws[0]), value.Int(c.Draws[1]))...).With(
			value.M("lines", list(c.drawnAt[1], value.String)), value.M("linesBefore", list(c.drawnAt[0], value.String)))
	}
	if c.Faults[0] != c.Faults[1] {
		faults = value.Object(pairJSON(optionalText(c.Faults[0]), optionalText(c.Faults[1]))...)
	}
	var fields value.Value
	if len(c.Fields) > 0 {
		fields = value.ArrayOf(len(c.Fields), func(i int) value.Value {
			at := c.linesOf(i)
			return fieldJSON(c.Fields[i]).With(value.M("at", optionalText(at[1])), value.M("atBefore", optionalText(at[0])))
		})
	}
	return writerJSON(c.Writer, c.Tick).With(
		value.M("fields", fields), value.M("draws", draws), value.M("fault", faults), value.M("note", optionalText(c.Note)))
}

func fieldJSON(f keyframe.Field) value.Value {
	field := value.Object(value.M("entity", value.String(f.Entity)), value.M("field", optionalText(value.FormatPath(f.Path))))
	field = field.With(pairJSON(f.Before, f.After)...)
	if !f.Numeric() {
		return field
	}
	return field.With(value.M("distance", value.Number(f.Distance())), value.M("ulp", value.Number(float64(f.ULP()))))
}

func (e *EventDifference) json() value.Value {
	if e == nil {
		return value.Value{}
	}
	return writerJSON(e.Writer, e.Tick).With(value.M("at", optionalText(e.At))).With(pairJSON(e.Before, e.After)...)
}

func differenceJSON(d keyframe.Difference) value.Value {
	return value.Object(value.M("entity", value.String(d.Entity)), value.M("component", value.String(d.Component))).With(pairJSON(d.Before, d.After)...)
}
