package shape

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/value"
)

// Rules are the limits in a field's molen tag. On an Opt, an array or a slice
// they apply to what it holds.
type Rules struct {
	Min, Max          *float64
	Integer, Positive bool
	NonEmpty          bool
	OneOf             []string

	rest  bool
	added bool
	any   bool // some limit is set
}

func parseRules(tag string) (r Rules, err error) {
	for word := range strings.FieldsFuncSeq(tag, func(c rune) bool { return c == ',' }) {
		name, argument, _ := strings.Cut(word, "=")
		switch name {
		case "min":
			r.Min, err = parseBound(argument)
		case "max":
			r.Max, err = parseBound(argument)
		case "integer":
			r.Integer = true
		case "positive":
			r.Positive = true
		case "nonempty":
			r.NonEmpty = true
		case "oneof":
			r.OneOf = strings.Split(argument, "|")
		case "rest":
			r.rest = true
			continue
		case "added":
			r.added = true
			continue
		default:
			known := []string{"min", "max", "integer", "positive", "nonempty", "oneof", "rest", "added"}
			err = fmt.Errorf("unknown rule %q%s", name, spell.Suffix(name, known))
		}
		if err != nil {
			return r, err
		}
		r.any = true
	}
	return r, nil
}

func parseBound(text string) (*float64, error) {
	bound, err := strconv.ParseFloat(text, 64)
	if err != nil || !value.Number(bound).Finite() {
		return nil, fmt.Errorf("the bound %q must be a finite number", text)
	}
	return &bound, nil
}

// suit refuses a rule that could never apply.
func (r *Rules) suit(s *Shape) error {
	numeric := r.Min != nil || r.Max != nil || r.Integer || r.Positive
	textual := r.NonEmpty || r.OneOf != nil
	if numeric && s.Kind != Float && s.Kind != Integer || textual && s.Kind != String && s.Kind != ID ||
		r.OneOf != nil && s.Kind == ID || r.rest && s.Kind != JSON {
		return fmt.Errorf("its molen tag does not suit a %v", s.Type)
	}
	return nil
}

func (r *Rules) checkNumber(x float64) error {
	if r.Min != nil && x < *r.Min || r.Max != nil && x > *r.Max || r.Positive && x <= 0 ||
		r.Integer && (x != math.Trunc(x) || math.Abs(x) > value.MaxInteger) {
		return value.Mismatch(r.expectedNumber(), value.Number(x))
	}
	return nil
}

func (r *Rules) expectedNumber() string {
	text := "a number"
	if r.Integer {
		text = "an integer"
	}
	if r.Positive {
		text += " above 0"
	}
	switch {
	case r.Min != nil && r.Max != nil:
		text += fmt.Sprintf(" from %v to %v", value.Number(*r.Min), value.Number(*r.Max))
	case r.Min != nil:
		text += fmt.Sprintf(" of at least %v", value.Number(*r.Min))
	case r.Max != nil:
		text += fmt.Sprintf(" of at most %v", value.Number(*r.Max))
	}
	return text
}

func (r *Rules) checkText(text string) error {
	if r.NonEmpty && text == "" {
		return value.Mismatch("a non-empty string", value.String(""))
	}
	if r.OneOf != nil && !slices.Contains(r.OneOf, text) {
		return notOneOf(r.OneOf, value.String(text))
	}
	return nil
}

func notOneOf(choices []string, got value.Value) error {
	err := value.Mismatch(oneOf(choices), got)
	if closest, _, ok := spell.Closest(got.Text(), choices); ok && got.Text() != "" {
		err.Hint = fmt.Sprintf("did you mean %q?", closest)
	}
	return err
}

func oneOf(choices []string) string { return `one of "` + strings.Join(choices, `", "`) + `"` }
