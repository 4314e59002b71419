package replay

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/playback"
	"github.com/molen-sim/molen/value"
)

const shownParts = 5

func describeParts(p *page, parts []partDifference) {
	if len(parts) == 0 {
		return
	}
	p.line("  first differing state: tick %d", parts[0].tick)
	for _, d := range parts[:min(len(parts), shownParts)] {
		var writers []string
		for _, w := range d.writers {
			writers = append(writers, w.String())
		}
		switch {
		case len(writers) == 0:
			p.line("    %s, which nothing changes in that tick now", d.name)
		case d.writers[0].System == playback.StageBuild:
			p.line("    %s, in %s", d.name, writers[0])
		default:
			p.line("    %s, written by %s", d.name, strings.Join(writers, "; "))
		}
	}
	if more := len(parts) - shownParts; more > 0 {
		p.line("    …and %d more", more)
	}
}

// describeByType describes a difference that checksums found.
func (e *EventDifference) describeByType(p *page) {
	if e.Writer == (Writer{}) {
		p.line("  first differing event: tick %d", e.Tick)
	} else {
		p.line("  first differing event: tick %d, from %v", e.Tick, e.Writer)
	}
	if !e.Before.Defined() && !e.After.Defined() {
		p.line("      the same events come in another order")
		return
	}
	text := func(event value.Value) string {
		if count, several := event.Get("count").Int(); several {
			return fmt.Sprintf("%s, %d times", event.Get("type").Text(), count)
		}
		return eventText(event)
	}
	before := text(e.Before)
	if value.Equal(e.Before.Get("type"), e.After.Get("type")) && value.Equal(e.Before.Get("count"), e.After.Get("count")) {
		before += ", with another payload"
	}
	p.pair("      ", before, text(e.After), "")
}

func (r *Report) describeStale(p *page) {
	switch companions := strings.Join(r.stale, " and "); {
	case r.Verdict == Stale:
		p.line("  → this build gives the hashes that the fixture expects; record it again with --record, which writes its %s too", companions)
	case companions != "":
		p.line("  note: the fixture and its %s are of different runs, so only the fixture was used; record them again", companions)
	}
}
