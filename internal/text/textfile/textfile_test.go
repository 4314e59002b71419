package textfile_test

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/molen-sim/molen/internal/text/textfile"
)

func wide(order binary.AppendByteOrder, text string) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func holding(data []byte) fs.FS { return fstest.MapFS{"a.json": {Data: data}} }

func TestEveryWayOfSavingGivesOneDocument(t *testing.T) {
	const text = "{\n\t// a note\n\t\"name\": \"é🦦\"\n}\n"
	windows := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	for name, data := range map[string][]byte{
		"plain":        []byte(text),
		"BOM and CRLF": []byte(windows),
		"CR":           []byte(strings.ReplaceAll(text, "\n", "\r")),
		"UTF-16LE":     wide(binary.LittleEndian, windows),
		"UTF-16BE":     wide(binary.BigEndian, windows),
	} {
		if doc, _, err := textfile.JSON(holding(data), "a.json"); err != nil || doc.String() != `{"name":"é🦦"}` {
			t.Errorf("%s: got %v, %v", name, doc, err)
		}
	}
}

func TestUnreadableTextNamesTheCause(t *testing.T) {
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "empty"},
		{[]byte("\uFEFF"), "empty"},
		{[]byte("[\"caf\xe9\"]"), "line 1, column 6: the byte 0xE9 is not UTF-8"},
		{wide(binary.LittleEndian, "{}"), "without a byte order mark"},
		{wide(binary.BigEndian, "{}"), "without a byte order mark"},
		{[]byte("\xff\xfe\x00\x00{\x00\x00\x00"), "UTF-32"},
	} {
		if _, _, err := textfile.JSON(holding(c.data), "a.json"); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.data, err, c.want)
		}
	}
}

func TestErrorsLeaveThePathToTheCaller(t *testing.T) {
	_, err := textfile.Read(holding(nil), "b.json")
	if !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), "b.json") {
		t.Error(err)
	}
}

// oversized claims one byte too many for every file, and cannot be read.
type oversized struct {
	fs.File
	fs.FileInfo
}

func (o oversized) Open(string) (fs.File, error) { return o, nil }
func (o oversized) Stat() (fs.FileInfo, error)   { return o, nil }
func (oversized) Size() int64                    { return textfile.MaxBytes + 1 }
func (oversized) Mode() fs.FileMode              { return 0 }
func (oversized) Close() error                   { return nil }

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	if _, err := textfile.Bytes(oversized{}, "a.json"); err == nil || !strings.Contains(err.Error(), "512 MiB") {
		t.Error(err)
	}
}

// pipe states no size, and gives what its reader does.
type pipe struct{ io.Reader }

func (p pipe) Open(string) (fs.File, error) { return p, nil }
func (pipe) Stat() (fs.FileInfo, error)     { return nil, errors.ErrUnsupported }
func (pipe) Close() error                   { return nil }

type endless struct{}

func (endless) Read(b []byte) (int, error) { return len(b), nil }

func TestAPipeIsReadWholeOrUpToItsLimit(t *testing.T) {
	text := strings.Repeat("0123456789", 1000)
	if got, err := textfile.Read(pipe{strings.NewReader(text)}, "a"); got != text || err != nil {
		t.Error(len(got), err)
	}
	if _, err := textfile.Read(pipe{endless{}}, "a"); err == nil || !strings.Contains(err.Error(), "128 MiB") {
		t.Error(err)
	}
}
