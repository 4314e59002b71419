package value

import "strings"

// Short values take many times their text in memory, so a size is not limit enough.
const (
	maxValues = 1 << 26    // in one text
	maxItems  = 10_000_000 // in one array or object: as many as a world has entities
)

// maxUnmeasured is how many items may wait for their brackets to close before the text is measured.
const maxUnmeasured = 1 << 20

// mayHoldTooMany is far quicker than counting the values: each but the first follows one of three bytes.
func mayHoldTooMany(text string) bool {
	return len(text) > maxValues && strings.Count(text, ",")+strings.Count(text, "[")+strings.Count(text, "{") >= maxValues
}

// lengthAt returns how many items the long array or object that opens at a byte has, so that it
// need not be held twice while it grows. It returns 0 while that is not worth a pass over the text.
func (p *parser) lengthAt(opened int) int {
	if p.elements.size+len(p.members) >= maxUnmeasured {
		p.measure()
	}
	return p.lengths[opened]
}

// measure counts the whole text, once.
func (p *parser) measure() {
	if p.lengths != nil || p.err != nil {
		return
	}
	counter := parser{text: p.text}
	counter.count(maxValues, maxItems)
	if p.lengths, p.err = counter.lengths, counter.err; p.err != nil {
		p.at = len(p.text)
	}
}

// count finds the lengths, or fails at the first value past a limit. It builds nothing, and
// leaves every other mistake to the parsing.
func (p *parser) count(valueLimit, itemLimit int) {
	type bracket struct{ at, items int }
	values, open := 1, []bracket{{at: -1}}
	p.lengths = map[int]int{}
	for p.skipSpace(); p.at < len(p.text) && len(open) <= 1+MaxDepth; p.skipSpace() {
		c := p.text[p.at]
		p.at++
		switch c {
		case '"':
			p.quoted()
		case ']', '}':
			if last := open[len(open)-1]; last.items > pageValues {
				p.lengths[last.at] = last.items
			}
			open = open[:max(len(open)-1, 1)]
		case '[', '{':
			open = append(open, bracket{at: p.at - 1})
			fallthrough
		case ',':
			p.skipSpace()
			if p.at == len(p.text) || p.text[p.at] == ']' || p.text[p.at] == '}' {
				continue
			}
			values++
			open[len(open)-1].items++
			if open[len(open)-1].items > itemLimit {
				p.fail("this array or object has more than the limit of %d items", itemLimit)
				return
			} else if values > valueLimit {
				p.fail("the text has more than the limit of %d values", valueLimit)
				return
			}
		}
	}
	p.err = nil
}
