package schema

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/dlclark/regexp2/v2"

	"github.com/molen-sim/molen/internal/text/backtrack"
	"github.com/molen-sim/molen/internal/text/toolchain"
	"github.com/molen-sim/molen/internal/text/wtf8"
	"github.com/molen-sim/molen/value"
)

// Limits in UTF-16 code units.
const (
	maxPatternUnits = 1000
	maxPayloadUnits = 4096
)

// A pattern is matched only after its moves on that text have been counted, as a
// script's is. The matcher itself can be stopped only by a clock.
type pattern struct {
	*regexp2.Regexp
	// recount makes each match count its own moves, since the library may apply
	// a schema that the tally did not foresee.
	recount bool

	mu      sync.Mutex // of counter, which caches
	counter *backtrack.Pattern
}

func (p *pattern) MatchString(text string) bool {
	if p.recount && p.moves(text, maxMoves) == maxMoves {
		return false
	}
	matched, err := p.Regexp.MatchString(text)
	return matched && err == nil
}

// moves returns what matching the text takes, or the budget if that is less.
func (p *pattern) moves(text string, budget int64) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.counter.Cost([]rune(text), 0, budget)
}

// unicodeEscape matches what has another meaning without the flag u.
var unicodeEscape = regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*\\[pPu]\{`)

// compilePattern reads a pattern with the flag u, as JSON Schema asks. One that is
// valid only without it, such as [\w-.], is read without.
func compilePattern(source string) (*pattern, error) {
	if len(wtf8.UTF16(source)) > maxPatternUnits {
		return nil, fmt.Errorf("the pattern is longer than the limit of %d characters", maxPatternUnits)
	}
	flags := "u"
	compiled, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil && !unicodeEscape.MatchString(source) {
		flags = ""
		compiled, err = regexp2.Compile(source, regexp2.ECMAScript)
	}
	if err != nil {
		return nil, err
	}
	p := &pattern{Regexp: compiled, counter: backtrack.CompileForCodePoints(source, flags)}
	if p.counter.UsesUnicodeTables() {
		err = toolchain.CheckUnicode()
	}
	return p, err
}

func checkLengths(v value.Value) error {
	if text := v.Text(); len(text) > maxPayloadUnits && len(wtf8.UTF16(text)) > maxPayloadUnits {
		return value.Mismatch(fmt.Sprintf("at most %d characters, as the schema has a pattern", maxPayloadUnits), v)
	}
	for i := range v.Len() {
		if err := checkLengths(v.At(i)); err != nil {
			return value.Within(err, keyAt(v, i))
		}
	}
	return nil
}
