// Package textfile reads documents and scripts as people save them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/molen-sim/molen/value"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 512 << 20

// maxUnstated bounds a pipe or a device, which has to be held before it can be refused.
const maxUnstated = 128 << 20

// Bytes returns the whole of a file. Errors leave naming it to the caller.
func Bytes(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, Missing(fsys, name, WithoutPath(err))
	}
	defer file.Close()
	size := int64(maxUnstated) // room for it all at once, since growing would hold it twice
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = max(info.Size(), 0)
	}
	if size > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	data, most := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead)), max(size, maxUnstated)
	if n, err := data.ReadFrom(io.LimitReader(file, most+1)); err != nil {
		return nil, WithoutPath(err)
	} else if n > most {
		return nil, fmt.Errorf("it gives more than the limit of %d MiB for a pipe or a device", maxUnstated>>20)
	}
	return data.Bytes(), lfsPointer(data.Bytes())
}

// WithoutPath strips the operation and path from a file system's error.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Decode turns UTF-8, or UTF-16 with a byte order mark, into text.
func Decode(data []byte) (string, error) { return DecodeString(string(data)) }

// DecodeString is [Decode] without the copy: the text may be data itself.
func DecodeString(data string) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), data)
	// JSON and scripts start with ASCII, which wider encodings pad with zeros.
	if strings.Contains(text[:min(len(text), 2)], "\x00") {
		return "", errors.New("the file is not text, or is UTF-32, or UTF-16 without a byte order mark; save it as UTF-8")
	}
	return text, err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Plain returns text with LF line ends and no byte order mark, which text that a
// Go program has read for itself may still have.
func Plain(text string) string { return lineEnds.Replace(strings.TrimPrefix(text, "\ufeff")) }

// Read returns the text of a file.
func Read(fsys fs.FS, name string) (string, error) {
	data, err := Bytes(fsys, name)
	if err != nil {
		return "", err
	}
	return DecodeString(unsafe.String(unsafe.SliceData(data), len(data))) // nothing else has data
}

// JSON returns the document in a file, and warnings about it.
func JSON(fsys fs.FS, name string) (value.Value, []string, error) {
	text, err := Read(fsys, name)
	if err != nil {
		return value.Value{}, nil, err
	}
	return value.ParseDocument(text)
}

// ErrorAt returns the error for a problem at a byte of a text. It starts with file:line:column.
func ErrorAt(file, text string, offset int, problem string) error {
	before := text[:offset]
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("%s:%d:%d: %s", file, 1+strings.Count(before, "\n"), column, problem)
}
