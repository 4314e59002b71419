package schema

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/molen-sim/molen/internal/wtf8"
	"github.com/molen-sim/molen/value"
)

// Limits in UTF-16 code units, which keep backtracking in check.
const (
	maxPatternUnits = 1000
	maxPayloadUnits = 4096
)

type pattern struct{ *regexp2.Regexp }

func (p pattern) MatchString(text string) bool {
	matched, err := p.Regexp.MatchString(text)
	return matched && err == nil
}

func compilePattern(source string) (jsonschema.Regexp, error) {
	if len(wtf8.UTF16(source)) > maxPatternUnits {
		return nil, fmt.Errorf("the pattern is longer than the limit of %d characters", maxPatternUnits)
	}
	compiled, err := regexp2.Compile(source, regexp2.ECMAScript)
	if err != nil {
		return nil, err
	}
	if nestsQuantifiers(source) {
		return nil, errors.New("the pattern has a quantifier inside a quantified group, which can take exponential time")
	}
	return pattern{compiled}, nil
}

// patternToken matches an escape, a class, a group's opening, a quantifier
// (the one submatch) or any other character.
var patternToken = regexp.MustCompile(`(?s)\\.|\[(?:\\.|[^\]\\])*\]|\(\??|([*+?]|\{[0-9]+(?:,[0-9]*)?\})|.`)

// nestsQuantifiers finds the likes of (a+)* in a well-formed pattern.
func nestsQuantifiers(source string) bool {
	var quantifiers int
	var before []int    // for each open group, the quantifiers that precede it
	var afterOuter bool // the last token closed a group with a quantifier in it
	for _, token := range patternToken.FindAllStringSubmatch(source, -1) {
		closedOuter := false
		switch last := len(before) - 1; {
		case token[1] != "" && afterOuter:
			return true
		case token[1] != "":
			quantifiers++
		case token[0][0] == '(':
			before = append(before, quantifiers)
		case token[0] == ")" && last >= 0:
			closedOuter, before = quantifiers > before[last], before[:last]
		}
		afterOuter = closedOuter
	}
	return false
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
