package replay

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/value"
)

const disputedNote = "the match was disputed: its peers disagreed, with no majority and no authority, so nobody was healed"

func (r *Report) describeDesync(p *page) {
	h, cause := r.hearing, r.Cause
	p.line("✖ desync at tick %d", cause.Tick)
	for _, peer := range h.Peers {
		p.line("  peer %q: %s on %s, checksum %016x", peer.Name, peer.Engine, peer.Platform, peer.Checksum)
	}
	if h.rerun != nil {
		p.line("  rerun of %d tick(s): checksum %016x", r.Ticks, h.rerun.checksum)
	}
	if cause.Note != "" {
		p.line("  %s", cause.Note)
	}
	p.labels = h.labels
	for i, f := range cause.Fields[:min(len(cause.Fields), shownDifferences)] {
		if describeField(p, "  ", f); i > 0 {
			continue
		}
		if tick, wrote := h.written.Get(); wrote {
			p.line("    in the rerun, last written at tick %d by %v", tick, cause.Writer)
		} else if h.rerun != nil && f.Name() != "$world.rng" && f.Name() != "$world.entityOrder" { // which no trace follows
			p.line("    in the rerun, nothing changes it")
		}
	}
	if more := h.fields - shownDifferences; more > 0 {
		p.line("  …and %d more", more)
	}
	if len(r.Changes) > 0 {
		p.line("  identity: %s", strings.Join(r.Changes, "; "))
	}
	p.line("  %s", h.ruling())
}

func (h *hearing) ruling() string {
	switch a, b := h.Peers[0], h.Peers[1]; {
	case h.doubt != "":
		return "cannot tell which peer was wrong: " + h.doubt
	case h.wrong(a) && h.wrong(b):
		return "both peers were wrong: the rerun agrees with neither (molen check finds state that a keyframe misses)"
	case h.wrong(a):
		return fmt.Sprintf("%q was wrong: the rerun agrees with %q", a.Name, b.Name)
	case h.wrong(b):
		return fmt.Sprintf("%q was wrong: the rerun agrees with %q", b.Name, a.Name)
	}
	return "neither peer was wrong: the rerun agrees with both"
}

func (r *Report) desyncJSON() value.Value {
	h := r.hearing
	if h == nil {
		return value.Value{}
	}
	hex := func(checksum uint64) value.Value { return value.String(fmt.Sprintf("%016x", checksum)) }
	var rerun, compared value.Value
	if h.rerun != nil {
		rerun = hex(h.rerun.checksum)
	}
	if h.fields > 0 {
		compared = value.Object(pairJSON(value.String(h.labels[0]), value.String(h.labels[1]))...).With(value.M("fields", value.Int(h.fields)))
	}
	return value.Object(
		value.M("peers", list(h.Peers[:], func(p matchfile.Peer) value.Value {
			return value.Object(value.M("name", value.String(p.Name)), value.M("engine", value.String(p.Engine)),
				value.M("platform", value.String(p.Platform)), value.M("checksum", hex(p.Checksum)))
		})),
		value.M("rerunChecksum", rerun),
		value.M("compared", compared),
		value.M("wrong", list(r.Wrong, value.String)),
		value.M("undecided", optionalText(h.doubt)),
	)
}
