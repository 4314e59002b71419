package cli

import (
	"errors"
	"fmt"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// A seedFlag is a number or a quoted string as JSON has them, or else the text.
type seedFlag struct{ seed value.Value }

func (f *seedFlag) String() string { return f.seed.Text() }
func (f *seedFlag) Type() string   { return "SEED" }

func (f *seedFlag) Set(text string) error {
	parsed, err := value.Parse(text)
	switch {
	case text == "":
		return errors.New("expected a number or some text")
	case err != nil || parsed.Kind() != value.KindNumber && parsed.Kind() != value.KindString:
		parsed = value.String(text)
	case max(parsed.Float(), -parsed.Float()) > value.MaxInteger:
		return fmt.Errorf(`a number this large would be rounded; give it as text, in quotes: '"%s"'`, text)
	}
	f.seed = parsed
	return nil
}

// under gives the seed to a match that has none.
func (f seedFlag) under(match kernel.Match) kernel.Match {
	match.Seed = value.Merge(f.seed, match.Seed)
	return match
}

// against refuses a --seed other than the one that a saved run already has.
func (f seedFlag) against(saved value.Value, what string) error {
	if f.seed.Defined() && !value.Equal(f.seed, saved) {
		return fmt.Errorf("--seed is %s, but %s has the seed %s", f.seed.Brief(), what, saved.Brief())
	}
	return nil
}
