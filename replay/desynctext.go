package replay

import (
	"fmt"
	"strings"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/value"
)

const disputedNote = "the match was disputed: its peers disagreed, with no majority and no authority, so nobody was healed"

func (r *Report) describeDesync(p *page) {
	d, cause := r.desync, r.Cause
	p.line("✖ desync at tick %d", cause.Tick)
	for _, peer := range d.Peers {
		p.line("  peer %q: %s on %s, checksum %016x", peer.Name, peer.Engine, peer.Platform, peer.Checksum)
	}
	if d.rerun != nil {
		p.line("  rerun of %d tick(s): checksum %016x", r.Ticks, d.rerun.checksum)
	}
	if cause.Note != "" {
		p.line("  %s", cause.Note)
	}
	p.labels = d.labels
	for i, f := range cause.Fields[:min(len(cause.Fields), shownDifferences)] {
		if describeField(p, "  ", f); i > 0 {
			continue
		}
		if tick, wrote := d.written.Get(); wrote {
			p.line("    in the rerun, last written at tick %d by %v", tick, cause.Writer)
		} else if d.rerun != nil && f.Name() != "$world.rng" && f.Name() != "$world.entityOrder" { // which no trace follows
			p.line("    in the rerun, nothing changes it")
		}
	}
	if more := d.fields - shownDifferences; more > 0 {
		p.line("  …and %d more", more)
	}
	if len(r.Changes) > 0 {
		p.line("  identity: %s", strings.Join(r.Changes, "; "))
	}
	p.line("  %s", d.conclusion())
}

func (d *desyncAnalysis) conclusion() string {
	switch a, b := d.Peers[0], d.Peers[1]; {
	case d.doubt != "":
		return "cannot tell which peer was wrong: " + d.doubt
	case d.wrong(a) && d.wrong(b):
		return "both peers were wrong: the rerun agrees with neither (molen check finds state that a keyframe misses)"
	case d.wrong(a):
		return fmt.Sprintf("%q was wrong: the rerun agrees with %q", a.Name, b.Name)
	case d.wrong(b):
		return fmt.Sprintf("%q was wrong: the rerun agrees with %q", b.Name, a.Name)
	}
	return "neither peer was wrong: the rerun agrees with both"
}

func (r *Report) desyncJSON() value.Value {
	d := r.desync
	if d == nil {
		return value.Value{}
	}
	hex := func(checksum uint64) value.Value { return value.String(fmt.Sprintf("%016x", checksum)) }
	var rerun, compared value.Value
	if d.rerun != nil {
		rerun = hex(d.rerun.checksum)
	}
	if d.fields > 0 {
		compared = value.Object(pairJSON(value.String(d.labels[0]), value.String(d.labels[1]))...).With(value.M("fields", value.Int(d.fields)))
	}
	return value.Object(
		value.M("peers", list(d.Peers[:], func(p matchfile.Peer) value.Value {
			return value.Object(value.M("name", value.String(p.Name)), value.M("engine", value.String(p.Engine)),
				value.M("platform", value.String(p.Platform)), value.M("checksum", hex(p.Checksum)))
		})),
		value.M("rerunChecksum", rerun),
		value.M("compared", compared),
		value.M("wrong", list(r.Wrong, value.String)),
		value.M("undecided", optionalText(d.doubt)),
	)
}
