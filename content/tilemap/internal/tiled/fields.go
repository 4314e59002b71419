package tiled

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/molen-sim/molen/value"
)

// fields reads the members of one object, and keeps the first error.
type fields struct {
	value.Value
	err error
}

func (f *fields) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *fields) refuse(key, expected string) {
	found := "nothing"
	if f.Get(key).Defined() {
		found = f.Get(key).Brief()
	}
	f.fail(fmt.Errorf("%s: found %s; expected %s", key, found, expected))
}

// numberOf takes a number of JSON's or an attribute of XML's.
func numberOf(v value.Value) (float64, bool) {
	if v.Kind() == value.KindNumber {
		return v.Float(), v.Finite()
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(v.Text()), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// rounded keeps some significant digits. A tie goes away from zero, as in Tiled.
func rounded(n float64, digits int) float64 {
	if n == 0 {
		return 0 // and not −0
	}
	if n == math.Trunc(n) {
		return n
	}
	away := math.Float64frombits(math.Float64bits(n) + 1)
	n, _ = strconv.ParseFloat(strconv.FormatFloat(away, 'g', digits, 64), 64)
	return n
}

// number keeps six digits, since Tiled writes no more in XML, and many more in JSON.
func (f *fields) number(key string, fallback float64) float64 {
	if !f.Get(key).Defined() {
		return fallback
	}
	n, ok := numberOf(f.Get(key))
	if !ok || n < -maxPixels || n > maxPixels {
		f.refuse(key, "a number between -1e9 and 1e9")
		return fallback
	}
	if n <= -1e6 || n >= 1e6 {
		return math.Trunc(n)
	}
	return rounded(n, 6)
}

func (f *fields) pair(x, y string, fallback float64) [2]float64 {
	return [2]float64{f.number(x, fallback), f.number(y, fallback)}
}

// whole takes an absent number as 0.
func (f *fields) whole(key string, least, most int64) int64 {
	n, ok := numberOf(f.Get(key))
	if !ok && f.Get(key).Defined() || n != math.Trunc(n) || n < float64(least) || n > float64(most) {
		f.refuse(key, fmt.Sprintf("a whole number from %d to %d", least, most))
		return least
	}
	return int64(n) //dmath:allow it is in range
}

func (f *fields) count(key string) int32 { return int32(f.whole(key, 0, math.MaxInt32)) }

func (f *fields) flag(key string, fallback bool) bool {
	switch v := f.Get(key); {
	case !v.Defined():
		return fallback
	case v.Kind() == value.KindBool:
		return v.Bool()
	case v.Text() == "1" || v.Text() == "true":
		return true
	case v.Text() != "0" && v.Text() != "false":
		f.refuse(key, "true or false")
	}
	return false
}

func (f *fields) text(key string) string {
	if v := f.Get(key); v.Defined() && v.Kind() != value.KindString {
		f.refuse(key, "a string")
	}
	return f.Get(key).Text()
}

// class was "type" until Tiled 1.9, and is again since 1.10.
func (f *fields) class() string {
	if class := f.text("class"); class != "" {
		return class
	}
	return f.text("type")
}

func (f *fields) list(key string) value.Value {
	switch v := f.Get(key); {
	case v.Kind() == value.KindArray:
		return v
	case v.Kind() == value.KindObject && v.Len() > 0:
		f.refuse(key, "an array, as Tiled has saved since 1.2; save the file again")
	case v.Defined() && v.Kind() != value.KindObject:
		f.refuse(key, "an array")
	}
	return value.Array()
}

// within puts a place before an error, unless that is nil.
func within(err error, format string, arguments ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, arguments...), err)
}
