package matchfile

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// maxDesyncBytes bounds a desync report, as it is stored.
const maxDesyncBytes = 16 << 20

// A Peer is one side of a desync.
type Peer struct {
	Name, Engine, Platform string
	Checksum               uint64             // after the run's last tick
	State                  *keyframe.Keyframe // at that point; may be nil, or of a later tick
}

// A Dispute is what a chunk of kind [mrec.Desync] holds.
type Dispute struct {
	Tick  int64   // the world's counter when the checksums differ
	Peers [2]Peer // the writer of the file, and the other

	// What was given up to keep the file within its bound.
	Excerpts bool // the states hold only entities that differ
	NoStates bool
	NoRun    bool
}

// Desync returns the report, of at most 16 MiB, of two peers that disagree after
// a run's last tick. What does not fit is left out, and the file says so.
func Desync(r Run, own, other Peer, disputed bool) ([]byte, error) {
	return desyncWithin(maxDesyncBytes, r, [2]Peer{own, other}, disputed)
}

func desyncWithin(limit int, r Run, peers [2]Peer, disputed bool) (file []byte, err error) {
	whole := Dispute{Tick: r.end(), Peers: peers}
	if file, err = whole.write(limit, r, disputed); err == nil {
		return file, nil
	}
	// The states name the field, and the run says who was wrong. The first matters more.
	brief, bare := whole.excerpted(), whole.withoutStates()
	for _, d := range []Dispute{brief, brief.withoutRun(), bare, bare.withoutRun()} {
		if file, err = d.write(limit, r, disputed); err == nil {
			break
		}
	}
	return file, err
}

// A boundedBuffer refuses to grow past its limit.
type boundedBuffer struct {
	bytes.Buffer
	limit int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if len(p) > b.limit-b.Len() {
		return 0, fmt.Errorf("the desync report needs more than %d bytes", b.limit)
	}
	return b.Buffer.Write(p)
}

func (d Dispute) write(limit int, r Run, disputed bool) ([]byte, error) {
	if d.NoRun {
		r = Run{Header: r.Header}
	}
	out := &boundedBuffer{limit: limit}
	file, err := r.write(out, OriginDesync, "")
	if err == nil {
		err = file.JSON(mrec.Desync, d.Tick, d.json())
	}
	if err == nil {
		err = finish(file, d.Tick, disputed)
	}
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (d Dispute) json() value.Value {
	return value.Object(
		value.M("peers", value.Array(d.Peers[0].json(), d.Peers[1].json())),
		value.M("excerpts", value.Bool(d.Excerpts)),
		value.M("noStates", value.Bool(d.NoStates)),
		value.M("noRun", value.Bool(d.NoRun)),
	)
}

func (p Peer) json() value.Value {
	// Another peer chose these.
	label := func(text string) value.Value { return value.String(wtf8.Clean(fmt.Sprintf("%.200s", text))) }
	var state value.Value
	if p.State != nil {
		state = p.State.JSON()
	}
	return value.Object(
		value.M("name", label(p.Name)), value.M("engine", label(p.Engine)), value.M("platform", label(p.Platform)),
		value.M("checksum", value.String(fmt.Sprintf("%016x", p.Checksum))), value.M("state", state),
	)
}

// ReadDispute reads the last part of a desync report.
func ReadDispute(file *mrec.Reader) (Dispute, error) {
	if file.Desync.Kind != mrec.Desync {
		return Dispute{}, errors.New("the desync report was cut short before the peers' states")
	}
	doc, err := file.JSON(file.Desync)
	if err != nil {
		return Dispute{}, err
	}
	d := Dispute{Tick: file.Desync.Tick, Excerpts: doc.Get("excerpts").Bool(), NoStates: doc.Get("noStates").Bool(), NoRun: doc.Get("noRun").Bool()}
	for i := range d.Peers {
		from := doc.Get("peers").At(i)
		p := Peer{Name: from.Get("name").Text(), Engine: from.Get("engine").Text(), Platform: from.Get("platform").Text()}
		p.Checksum, err = strconv.ParseUint(from.Get("checksum").Text(), 16, 64)
		if state := from.Get("state"); err == nil && state.Defined() {
			p.State, err = keyframe.FromJSON(state)
		}
		if err != nil {
			return Dispute{}, fmt.Errorf("%w: peer %d of its desync has no valid checksum or state", mrec.ErrDamaged, i+1)
		}
		d.Peers[i] = p
	}
	return d, nil
}

// excerptEntities is how many of those that differ an excerpt keeps.
const excerptEntities = 1000

func (d Dispute) withoutRun() Dispute {
	d.NoRun = true
	return d
}

func (d Dispute) withoutStates() Dispute {
	d.NoStates, d.Peers[0].State, d.Peers[1].State = true, nil, nil
	return d
}

// excerpted cuts two states of one tick down to where they differ. Failing
// that, it drops a state that no rerun reaches.
func (d Dispute) excerpted() Dispute {
	a, b := d.Peers[0].State, d.Peers[1].State
	if a == nil || b == nil || a.Tick() != b.Tick() {
		for i, p := range d.Peers {
			if p.State != nil && p.State.Tick() != d.Tick {
				d.Peers[i].State = nil
			}
		}
		return d
	}
	keep := differingEntities(a, b)
	d.Excerpts, d.Peers[0].State, d.Peers[1].State = true, excerpt(a, keep), excerpt(b, keep)
	return d
}

func differingEntities(a, b *keyframe.Keyframe) map[string]bool {
	keep := map[string]bool{}
	var alike [2][]kernel.Entity
	for side, k := range []*keyframe.Keyframe{a, b} {
		others := []*keyframe.Keyframe{b, a}[side].JSON().Get("entities")
		for _, e := range k.State().Entities {
			if value.Identical(e.Components, others.Get(e.ID)) {
				alike[side] = append(alike[side], e)
			} else if len(keep) < excerptEntities {
				keep[e.ID] = true
			}
		}
	}
	for i := range min(len(alike[0]), len(alike[1])) { // one pair shows that the order differs
		if x, y := alike[0][i].ID, alike[1][i].ID; x != y {
			keep[x], keep[y] = true, true
			break
		}
	}
	return keep
}

func excerpt(k *keyframe.Keyframe, keep map[string]bool) *keyframe.Keyframe {
	var entities []value.Member
	var order []value.Value
	for _, e := range k.State().Entities {
		if keep[e.ID] {
			entities, order = append(entities, value.M(e.ID, e.Components)), append(order, value.String(e.ID))
		}
	}
	// A keyframe is as valid with fewer entities, and nil reads as a missing state.
	cut, _ := keyframe.FromJSON(k.JSON().With(value.M("entities", value.Object(entities...)), value.M("entityOrder", value.Array(order...))))
	return cut
}
