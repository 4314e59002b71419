package sandbox

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// goja's JSON.parse turns half a surrogate pair into U+FFFD. A text that it has accepted, and
// that may hold one, is parsed again here.

var escapedSurrogate = regexp.MustCompile(`\\u[dD][89a-fA-F]`)

func mayParseToSurrogate(text string) bool {
	return mayHoldSurrogate(text) || strings.Contains(text, `\u`) && escapedSurrogate.MatchString(text)
}

// An exactParser reads valid JSON.
type exactParser struct {
	*realm
	text   string
	tokens *json.Decoder
}

func (r *realm) parseExactly(text string) goja.Value {
	var escaped []byte
	for text != "" {
		c, size := wtf8.DecodeRune(text)
		if utf16.IsSurrogate(c) {
			escaped = fmt.Appendf(escaped, `\u%x`, c)
		} else {
			escaped = append(escaped, text[:size]...)
		}
		text = text[size:]
	}
	p := exactParser{realm: r, text: string(escaped)}
	p.tokens = json.NewDecoder(strings.NewReader(p.text))
	p.tokens.UseNumber()
	return p.next()
}

func (p exactParser) next() goja.Value {
	start := p.tokens.InputOffset()
	switch token := must.Get(p.tokens.Token()).(type) {
	case json.Delim:
		return p.container(token)
	case string:
		literal := p.text[start:p.tokens.InputOffset()]
		return p.String(value.MustParse(literal[strings.IndexByte(literal, '"'):]).Text())
	case json.Number:
		n, _ := strconv.ParseFloat(string(token), 64) // one that is too large is infinite
		return p.number(n)
	default:
		return p.vm.ToValue(token)
	}
}

func (p exactParser) container(opener json.Delim) (made *goja.Object) {
	if opener == '[' {
		var elements []any
		for p.tokens.More() {
			elements = append(elements, p.next())
		}
		made = p.vm.NewArray(elements...)
	} else {
		made = p.vm.NewObject()
		for p.tokens.More() {
			key, _ := p.Text(p.next())
			p.Put(made, key, p.next())
		}
	}
	must.Get(p.tokens.Token())
	return made
}
