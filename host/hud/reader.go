package hud

import (
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A Reader fills in a block from one world, between its steps.
type Reader struct {
	block  *Block
	world  *kernel.World
	probes map[*assertion.Selector]*assertion.Probe
	// searched has the results of searches of the world, which are the same for each entity of one repeat.
	searched map[*expression]value.Value
}

// NewReader returns a reader of w. The block must not be nil.
func NewReader(b *Block, w *kernel.World) *Reader {
	r := &Reader{block: b, world: w, probes: map[*assertion.Selector]*assertion.Probe{}, searched: map[*expression]value.Value{}}
	for _, s := range b.selectors {
		r.probes[s.Selector] = assertion.NewProbe(w, *s.Selector)
	}
	return r
}

// A scope is what the words of an expression refer to.
type scope struct {
	*Reader
	seat   string    // of whoever is looking; "" for a spectator
	entity kernel.ID // that the entry is repeated for
}

// Read returns what the players at some seats see now. A spectator has no seats.
func (r *Reader) Read(seats ...string) *View {
	b := r.block
	v := &View{Title: b.title, Goal: b.goal, Controls: b.controls, Ending: r.Ending(seats...)}
	for i := range b.parts {
		e := &b.parts[i]
		lookers := seats
		if !e.personal {
			lookers = []string{""}
		}
		for _, seat := range lookers {
			r.repeat(e, seat, func(s scope) bool {
				if part, ok := s.part(e, seats); ok {
					v.Parts = append(v.Parts, part)
				}
				return true
			})
		}
	}
	return v
}

// Ending returns the first ending that holds, or the zero Ending. Players at one screen for
// whom the game ends differently see what a spectator would, if the block has that.
func (r *Reader) Ending(seats ...string) Ending {
	if len(seats) == 0 {
		return r.endingFor("")
	}
	first := r.endingFor(seats[0])
	if !slices.ContainsFunc(seats[1:], func(seat string) bool { return r.endingFor(seat) != first }) {
		return first
	}
	if neutral := r.endingFor(""); neutral.Result != "" {
		return neutral
	}
	if slices.ContainsFunc(seats[1:], func(seat string) bool { return r.endingFor(seat).Result == "" }) {
		return Ending{} // one of them plays on
	}
	return first
}

func (r *Reader) endingFor(seat string) (ending Ending) {
	for i := 0; i < len(r.block.endings) && ending.Result == ""; i++ {
		if e := &r.block.endings[i]; seat != "" || !e.personal {
			r.repeat(e, seat, func(s scope) bool {
				text, _ := s.fill(e.text)
				detail, _ := s.fill(e.detail)
				ending = Ending{e.name, e.result, text, detail}
				return false
			})
		}
	}
	return ending
}

// repeat visits each scope in which an entry's condition holds, until visit returns false.
func (r *Reader) repeat(e *entry, seat string, visit func(scope) bool) {
	clear(r.searched)
	entities := []kernel.ID{{}}
	if e.each != nil {
		entities = r.probes[e.each].Matches()
	}
	visits := 0
	for _, id := range entities {
		if s := (scope{r, seat, id}); e.when == nil || truthy(s.value(e.when)) {
			visits++
			if !visit(s) || visits == maxRepeats {
				return
			}
		}
	}
}

// part is not ok if a value that it shows is missing.
func (s scope) part(e *entry, seats []string) (part Part, ok bool) {
	label, hasLabel := s.fill(e.label)
	text, hasText := s.fill(e.text)
	tint, _ := s.fill(e.color)
	part = Part{Name: e.name, At: e.at, Label: label, Text: text, Color: color(tint), Bar: e.bar != nil}
	if part.Bar {
		amount, most := s.value(e.bar), value.Int(1)
		if e.max != nil {
			most = s.value(e.max)
		}
		if amount.Kind() != value.KindNumber || most.Kind() != value.KindNumber {
			return part, false
		}
		if most.Float() > 0 {
			part.Fill = min(max(amount.Float()/most.Float(), 0), 1)
		}
	}
	if e.at == "over" {
		part.ID, part.Above = s.world.Name(s.entity), e.above
	}
	part.Mark = s.mark(e, seats)
	return part, hasLabel && hasText
}

func (s scope) mark(e *entry, seats []string) string {
	if e.each == nil && len(seats) > 1 {
		return plain(s.seat)
	}
	if e.each == nil || s.block.you == nil {
		return ""
	}
	for _, seat := range seats {
		switch s.seat = seat; {
		case s.owner(s.entity) != seat:
		case len(seats) == 1:
			return "You"
		default:
			return plain(seat)
		}
	}
	return ""
}

// fill reports whether the template's values are all there.
func (s scope) fill(t template) (text string, whole bool) {
	var b strings.Builder
	whole = true
	for _, p := range t {
		if p.value == nil {
			b.WriteString(p.text)
		} else if v := s.value(p.value); v.Defined() && v.Kind() != value.KindNull {
			b.WriteString(plain(formatted(v, p.format, s.world.TickRate())))
		} else {
			whole = false
		}
	}
	return plain(b.String()), whole
}

func (s scope) value(e *expression) value.Value {
	switch e.op {
	case constantOp:
		return e.constant
	case "tick":
		return value.Int(s.world.Tick())
	case "seat":
		return value.String(s.seat)
	case "owner":
		return value.String(s.owner(s.entity))
	case "mine":
		return value.Bool(s.owner(s.entity) == s.seat)
	case pathOp:
		return s.read(e.selector, s.entity)
	case "you", selectOp, "count":
		v, known := s.searched[e]
		if !known {
			v = s.search(e)
			s.searched[e] = v
		}
		return v
	case "not":
		return value.Bool(!truthy(s.value(e.left)))
	case "and":
		return value.Bool(truthy(s.value(e.left)) && truthy(s.value(e.right)))
	case "or":
		if left := s.value(e.left); truthy(left) {
			return left
		}
		return s.value(e.right)
	}
	return apply(e.op, s.value(e.left), s.value(e.right))
}

func (s scope) search(e *expression) value.Value {
	switch e.op {
	case "you":
		return s.read(e.selector, s.you())
	case "count":
		return value.Int(len(slices.DeleteFunc(s.probes[e.selector].Matches(), func(id kernel.ID) bool {
			return e.selector.Path() != "" && !truthy(s.read(e.selector, id))
		})))
	}
	for _, id := range s.probes[e.selector].Matches() {
		if v := s.read(e.selector, id); v.Defined() {
			return v
		}
	}
	return value.Value{}
}

// read returns what a selector's path leads to in an entity, or without a path the entity's id.
func (s scope) read(selector *assertion.Selector, id kernel.ID) value.Value {
	switch {
	case !s.world.Exists(id):
		return value.Value{}
	case selector == nil || selector.Path() == "":
		return value.String(s.world.Name(id))
	}
	return s.probes[selector].Read(id)
}

// you returns the entity of whoever is looking, which may not exist.
func (s scope) you() kernel.ID {
	o := s.block.you
	if o.selector == nil {
		return s.world.Find(o.prefix + s.seat + o.suffix)
	}
	for _, id := range s.probes[o.selector].Matches() {
		if s.owner(id) == s.seat {
			return id
		}
	}
	return kernel.ID{}
}

// owner returns the seat that an entity belongs to, or "".
func (s scope) owner(id kernel.ID) string {
	switch o := s.block.you; {
	case o.selector == nil:
		rest, begins := strings.CutPrefix(s.world.Name(id), o.prefix)
		if seat, ends := strings.CutSuffix(rest, o.suffix); begins && ends {
			return seat
		}
	case !s.probes[o.selector].Passes(id):
	case o.selector.Path() == "":
		return s.seat
	default:
		return s.probes[o.selector].Read(id).Text()
	}
	return ""
}
