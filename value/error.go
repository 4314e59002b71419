package value

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// An Error says what is wrong with one part of a value.
type Error struct {
	Path     []string // keys and indices from the root
	Message  string
	Expected string // the last three may be empty
	Received string
	Hint     string
}

// Mismatch returns the error for got where something else was expected.
func Mismatch(expected string, got Value) *Error {
	if !got.Defined() {
		return &Error{Message: "missing", Expected: expected}
	}
	return &Error{Message: "invalid value", Expected: expected, Received: got.Brief()}
}

// Within returns err as an error of the value that holds the faulty one under
// path. An error of another type becomes the message. Nil stays nil.
func Within(err error, path ...string) error {
	if err == nil {
		return nil
	}
	outer := Error{Message: err.Error()}
	if inner, ok := errors.AsType[*Error](err); ok {
		outer = *inner
	}
	outer.Path = append(append([]string(nil), path...), outer.Path...)
	return &outer
}

// Pointer returns the path as a JSON Pointer, with "/" for the root.
func (e *Error) Pointer() string {
	escaped := make([]string, len(e.Path))
	for i, key := range e.Path {
		escaped[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
	}
	return "/" + strings.Join(escaped, "/")
}

// FormatPath writes keys and indices as a script would: transform.pos[1].
func FormatPath(path []string) string {
	var b strings.Builder
	for i, key := range path {
		if _, isIndex := arrayIndex(key); isIndex && i > 0 {
			b.WriteString("[" + key + "]")
		} else if i > 0 {
			b.WriteString("." + key)
		} else {
			b.WriteString(key)
		}
	}
	return b.String()
}

func (e *Error) Error() string {
	text := e.Message
	if len(e.Path) > 0 {
		text = FormatPath(e.Path) + ": " + text
	}
	if e.Expected != "" {
		text += "; expected " + e.Expected
	}
	if e.Received != "" {
		text += "; received " + e.Received
	}
	if e.Hint != "" {
		text += "; " + e.Hint
	}
	return text
}

// Brief returns v as JSON cut to a length that suits a message. NaN and the
// infinities are spelled out.
func (v Value) Brief() string {
	if v.isNumber() && !v.Finite() {
		return strings.Replace(strings.TrimPrefix(fmt.Sprint(v.Float()), "+"), "Inf", "Infinity", 1)
	}
	text := v.String()
	if cut := fmt.Sprintf("%.80s", text); len(cut) < len(text) {
		return cut + "…"
	}
	return text
}

// CheckFinite returns an [*Error] for the first NaN or infinity in v.
func (v Value) CheckFinite() error {
	if v.Finite() {
		return nil
	}
	for i, child := range v.children() {
		if child.Finite() {
			continue
		}
		if v.Kind() == KindObject {
			return Within(child.CheckFinite(), v.Key(i))
		}
		return Within(child.CheckFinite(), strconv.Itoa(i))
	}
	return Mismatch("a finite number", v)
}
