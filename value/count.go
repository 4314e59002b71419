package value

// Short values take many times their text in memory, so a size is not limit enough.
const (
	maxValues = 1 << 26    // in one text
	maxItems  = 10_000_000 // in one array or object: as many as a world has entities
)

// count fails at the first value past a limit, having built none. It leaves every
// other mistake to the parsing.
func (p *parser) count(valueLimit, itemLimit int) {
	values, items := 1, []int{0} // items has one for each open bracket
	for p.skipSpace(); p.at < len(p.text) && len(items) <= 1+MaxDepth; p.skipSpace() {
		c := p.text[p.at]
		p.at++
		switch c {
		case '"':
			p.quoted()
		case ']', '}':
			items = items[:max(len(items)-1, 1)]
		case '[', '{':
			items = append(items, 0)
			fallthrough
		case ',':
			p.skipSpace()
			if p.at == len(p.text) || p.text[p.at] == ']' || p.text[p.at] == '}' {
				continue
			}
			values++
			items[len(items)-1]++
			if items[len(items)-1] > itemLimit {
				p.fail("this array or object has more than the limit of %d items", itemLimit)
				return
			} else if values > valueLimit {
				p.fail("the text has more than the limit of %d values", valueLimit)
				return
			}
		}
	}
	p.at, p.err = 0, nil
}
