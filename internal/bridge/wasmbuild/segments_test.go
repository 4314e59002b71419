package wasmbuild

import (
	"strings"
	"testing"
)

func TestJoinSegments(t *testing.T) {
	const (
		head   = "\x00asm\x01\x00\x00\x00" + "\x05\x03\x01\x00\x01" // a memory of one page
		tail   = "\x00\x02\x01x"                                    // a custom section
		at100  = "\x00\x41\xe4\x00\x0b"
		first  = at100 + "\x02ab"
		second = "\x00\x41\xac\x02\x0b" + "\x01c" // at 300
		// The linker pads the size of a section to five bytes.
		data = "\x0b\x90\x80\x80\x80\x00" + "\x02" + first + second
	)
	memory := strings.Repeat("\x00", 100) + "ab" + strings.Repeat("\x00", 198) + "c"
	want := head + "\x0b\xb4\x02" + "\x01\x00\x41\x00\x0b\xad\x02" + memory + tail
	for _, section := range []string{data, "\x0b\x10\x02" + second + first} {
		if got := string(JoinSegments([]byte(head + section + tail))); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	for name, module := range map[string]string{
		"joined already":    want,
		"empty":             "",
		"no data":           head + tail,
		"no segments":       head + "\x0b\x01\x00",
		"counted segments":  head + "\x0c\x01\x02" + data,
		"a passive segment": head + "\x0b\x0c\x02" + first + "\x01\x01c",
		"a short segment":   head + "\x0b\x08\x01" + at100 + "\x02a",
		"a short section":   head + data[:len(data)-1],
	} {
		if got := string(JoinSegments([]byte(module))); got != module {
			t.Errorf("%s: changed to %q", name, got)
		}
	}
}
