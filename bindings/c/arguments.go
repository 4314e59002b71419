package libmolen

// #include "shim.h"
import "C"

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/value"
)

func isNull(name string) error { return play.BadArgument("%s is NULL", name) }

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// textOf copies an argument that must be given.
func textOf(name string, given *C.molen_text) (string, error) {
	if given == nil {
		return "", isNull(name)
	}
	text := C.GoString(given)
	if !utf8.ValidString(text) {
		return "", play.BadArgument("%s is not UTF-8: %.80q", name, text)
	}
	return text, nil
}

// jsonOf parses an argument. NULL is undefined.
func jsonOf(name string, given *C.molen_text) (value.Value, error) {
	if given == nil {
		return value.Value{}, nil
	}
	text, err := textOf(name, given)
	if err != nil {
		return value.Value{}, err
	}
	parsed, err := value.Parse(text)
	if err != nil {
		return value.Value{}, play.BadArgument("%s: %w", name, err)
	}
	return parsed, nil
}

// bytesOf copies the caller's data.
func bytesOf(data *C.molen_bytes, size C.size_t) ([]byte, error) {
	switch {
	case data == nil:
		return nil, isNull("data")
	case size > math.MaxInt32:
		return nil, play.BadArgument("size is %d; expected less than 2 GiB", size)
	}
	return C.GoBytes(unsafe.Pointer(data), C.int(size)), nil
}

// room returns the first n elements of the caller's buffer.
func room[T any](name string, buffer *T, capacity C.size_t, n int) ([]T, error) {
	switch {
	case buffer == nil && capacity > 0:
		return nil, isNull(name)
	case capacity < C.size_t(n):
		return nil, fmt.Errorf("%w: %s has room for %d, and %d are needed", errShortBuffer, name, capacity, n)
	}
	return unsafe.Slice(buffer, n), nil
}

// copyOut fills the caller's buffer, whose elements must have the layout of T.
func copyOut[T any](name string, from []T, buffer unsafe.Pointer, capacity C.size_t) error {
	into, err := room(name, (*T)(buffer), capacity, len(from))
	copy(into, from)
	return err
}
