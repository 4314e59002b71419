package cli

import (
	"math"
	"reflect"
	"testing"

	"github.com/spf13/pflag"

	"github.com/molen-sim/molen/value"
)

// FuzzFlagValues checks that a flag's value reads back as it is printed, and that
// a refused one changes nothing.
func FuzzFlagValues(f *testing.F) {
	for _, text := range []string{"010", "3e1", "-4..9007199254740991", "2/3", "320x200", "60..120", `"7"`, "-0", "dawn", ""} {
		f.Add(text)
	}
	flags := []func() pflag.Value{
		func() pflag.Value { return number[int64]{new(int64), 0, value.MaxInteger} },
		func() pflag.Value { return number[int]{new(int), 1, 16} },
		func() pflag.Value { return &seedRange{} },
		func() pflag.Value { return &shard{} },
		func() pflag.Value { return &pictureSize{} },
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, fresh := range flags {
			got, again := fresh(), fresh()
			if got.Set(text) == nil && again.Set(got.String()) != nil || !reflect.DeepEqual(got, again) {
				t.Errorf("%T: %q gives %v, and then %v", got, text, got, again)
			}
		}
		var span tickSpan
		if span.Set(text) == nil && (span.first < 0 || span.first > span.last || span.last > value.MaxInteger) {
			t.Errorf("%q gives the ticks %d to %d", text, span.first, span.last)
		}
		var seed value.Value
		if (*seedFlag)(&seed).Set(text) == nil && seed.Kind() != value.KindString && !(math.Abs(seed.Float()) <= value.MaxInteger) {
			t.Errorf("%q gives the seed %v", text, seed)
		}
	})
}
