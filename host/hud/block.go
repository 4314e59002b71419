package hud

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/assertion"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

const (
	maxEntries = 64  // parts, endings or controls in a block
	maxRepeats = 256 // entities that one part is shown for
	maxText    = 400 // characters in one string of a view
)

// A Block is a scene's hud, parsed. Goroutines may share it.
type Block struct {
	title, goal    string
	controls       []Control
	you            *ownership // nil if the block does not say
	parts, endings []entry
	selectors      []placedSelector
}

// An entry is a part or an ending.
type entry struct {
	name, at, result           string
	each                       *assertion.Selector
	when, bar, max             *expression // nil if absent
	label, text, detail, color template
	above                      float64
	personal                   bool // it depends on who is looking
}

// An ownership says which entity is a seat's: by its id, by a value in it, or for any seat.
type ownership struct {
	selector       *assertion.Selector // nil if it is by id
	prefix, suffix string              // of the id, around the seat
}

type placedSelector struct {
	*assertion.Selector
	place []string
}

// Of returns the hud of the scene that built a world, or nil.
func Of(w *kernel.World) *Block {
	b, _ := kernel.Lookup[*Block](w)
	return b
}

// A parser gathers a block's mistakes, each with its place.
type parser struct {
	block  *Block
	issues []*value.Error
	place  []string
	entry  *entry
}

// Parse reads a hud block. It returns nil if that is undefined or has mistakes.
func Parse(doc value.Value) (*Block, []*value.Error) {
	if !doc.Defined() {
		return nil, nil
	}
	if issues := document.HUD.Issues(doc); len(issues) > 0 {
		return nil, issues
	}
	b := &Block{title: plain(doc.Get("title").Text()), goal: plain(doc.Get("goal").Text())}
	p := &parser{block: b}
	for keys, does := range p.members(doc, "controls").Members() {
		if does.Kind() == value.KindString {
			b.controls = append(b.controls, Control{plain(keys), plain(does.Text())})
		}
	}
	if you := doc.Get("you"); you.Defined() {
		p.place = []string{"you"}
		b.you = p.ownership(you.Text())
	}
	b.parts, b.endings = p.entries(doc, "parts"), p.entries(doc, "endings")
	if len(p.issues) > 0 {
		return nil, p.issues
	}
	return b, nil
}

func (p *parser) flag(err error) {
	if err != nil && len(p.issues) < document.MaxIssues {
		p.issues = append(p.issues, document.IssueAt(err, p.place...))
	}
}

func (p *parser) members(doc value.Value, key string) value.Value {
	if n := doc.Get(key).Len(); n > maxEntries {
		p.place = []string{key}
		p.flag(fmt.Errorf("the hud has %d %s; the limit is %d", n, key, maxEntries))
		return value.Value{}
	}
	return doc.Get(key)
}

func (p *parser) selector(text string) *assertion.Selector {
	s, err := assertion.ParseSelector(text)
	p.flag(err)
	p.block.selectors = append(p.block.selectors, placedSelector{&s, slices.Clone(p.place)})
	return &s
}

func (p *parser) ownership(text string) *ownership {
	prefix, suffix, byID := strings.Cut(strings.TrimSpace(text), "{seat}")
	switch rest := prefix + suffix; {
	case strings.ContainsAny(rest, "{}"), byID && (!strings.HasPrefix(prefix, "#") || strings.Contains(rest, " ")):
		p.flag(value.Mismatch(`a selector, or an id with {seat} in it, such as "#fighter:{seat}"`, value.String(text)))
	case !byID:
		return &ownership{selector: p.selector(text)}
	}
	return &ownership{prefix: strings.TrimPrefix(prefix, "#"), suffix: suffix}
}

func (p *parser) entries(doc value.Value, list string) (entries []entry) {
	for name, v := range p.members(doc, list).Members() {
		if v.Kind() != value.KindObject { // an overlay has switched it off
			continue
		}
		e := entry{name: plain(name), at: cmp.Or(v.Get("at").Text(), "top-left"), result: cmp.Or(v.Get("result").Text(), "over")}
		p.entry = &e
		// field returns a member as it is written, and makes it the place of mistakes.
		field := func(key string) string {
			p.place = []string{list, name, key}
			if v.Get(key).Kind() == value.KindNumber {
				return v.Get(key).String()
			}
			return v.Get(key).Text()
		}
		if text := field("each"); text != "" {
			e.each = p.entities(text)
		}
		if text := field("over"); text != "" {
			e.each, e.at, e.above = p.entities(text), "over", 1
		}
		if above := v.Get("above"); above.Defined() {
			e.above = above.Float()
		}
		e.when, e.bar, e.max = p.optional(field("when")), p.optional(field("bar")), p.optional(field("max"))
		e.label, e.text, e.detail = p.template(field("label")), p.template(field("text")), p.template(field("detail"))
		e.color = p.template(field("color"))
		entries = append(entries, e)
	}
	return entries
}

func (p *parser) entities(text string) *assertion.Selector {
	s := p.selector(text)
	if s.Path() != "" {
		p.flag(errors.New(`this selector picks entities, so it takes no path; test a value in "when"`))
	}
	return s
}
