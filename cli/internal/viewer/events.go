package viewer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/molen-sim/molen/internal/playback"
)

// A type of event is noisy if it comes in at least noisyTicks ticks, and in more than one of noisyOneIn.
const (
	noisyTicks = 40
	noisyOneIn = 20
)

// An eventType is one that the run has emitted.
type eventType struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
	Noisy bool   `json:"noisy"`

	ticks int // that have one
}

// eventTypes lists the commonest types, by name.
func (r *run) eventTypes() []*eventType {
	byName := map[string]*eventType{}
	for _, step := range r.Steps {
		for _, c := range step.ByType {
			t := byName[c.Type]
			if t == nil {
				t = &eventType{Name: c.Type}
				byName[c.Type] = t
			}
			t.Count += int64(c.Count)
			t.ticks++
			t.Noisy = t.ticks >= noisyTicks && t.ticks*noisyOneIn > len(r.Steps)
		}
	}
	types := slices.AppendSeq([]*eventType{}, maps.Values(byName))
	slices.SortFunc(types, func(a, b *eventType) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name)) })
	types = types[:min(len(types), maxListed)]
	slices.SortFunc(types, func(a, b *eventType) int { return cmp.Compare(a.Name, b.Name) })
	return types
}

// An eventFilter passes one type, or else all that are not hidden.
type eventFilter struct {
	Only   string          `json:"only"`
	Hidden map[string]bool `json:"hidden"`
}

func (f eventFilter) passes(eventType string) bool {
	if f.Only != "" {
		return eventType == f.Only
	}
	return !f.Hidden[eventType]
}

func (f eventFilter) count(step playback.StepSummary) (events int64) {
	for _, c := range step.ByType {
		if f.passes(c.Type) {
			events += int64(c.Count)
		}
	}
	return events
}

// A findRequest asks for the tick nearest to From, among those from Low to High, that shows
// an event, or a command.
type findRequest struct {
	eventFilter
	Commands bool  `json:"commands"`
	From     int64 `json:"from"`
	Low      int64 `json:"low"`
	High     int64 `json:"high"`
}

// A finding is a tick, and a line for each kind of thing that was looked for and is there.
type finding struct {
	Tick  int64    `json:"tick"`
	Lines []string `json:"lines"`
}

// find answers null if there is no such tick.
func (v *Viewer) find(_ context.Context, request findRequest) (any, error) {
	r := v.runs[0]
	low, high := max(request.Low, r.First+1), min(request.High, r.End)
	if low > high {
		return (*finding)(nil), nil
	}
	from := min(max(request.From, low), high)
	for distance := range max(from-low, high-from) + 1 {
		for _, tick := range [2]int64{from - distance, from + distance} {
			if tick < low || tick > high {
				continue
			}
			if lines := request.describe(r.Steps[tick-r.First-1]); lines != nil {
				return &finding{tick, lines}, nil
			}
		}
	}
	return (*finding)(nil), nil
}

func (request *findRequest) describe(step playback.StepSummary) (lines []string) {
	const mostLines = 8
	counts := step.ByType
	if request.Commands {
		counts = []playback.EventCount{{Type: "command", Count: step.Commands}}
	}
	for _, c := range counts {
		switch {
		case c.Count == 0 || !request.Commands && !request.passes(c.Type):
		case len(lines) == mostLines:
			return append(lines, "…")
		case c.Count == 1:
			lines = append(lines, c.Type)
		default:
			lines = append(lines, fmt.Sprintf("%s × %d", c.Type, c.Count))
		}
	}
	return lines
}
