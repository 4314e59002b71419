// Package textfile reads documents and scripts as people save them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/molen-sim/molen/value"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 512 << 20

// Bytes returns the whole of a file. Errors leave naming it to the caller.
func Bytes(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer file.Close()
	tooLarge := fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1)) // a pipe states no size
	if len(data) > MaxBytes {
		return nil, tooLarge
	}
	return data, WithoutPath(err)
}

// WithoutPath strips the operation and path from a file system's error.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Decode turns UTF-8, or UTF-16 with a byte order mark, into text.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	// JSON and scripts start with ASCII, which wider encodings pad with zeros.
	if bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 {
		return "", errors.New("the file is not text, or is UTF-32, or UTF-16 without a byte order mark; save it as UTF-8")
	}
	return string(text), err
}

// Read returns the text of a file.
func Read(fsys fs.FS, name string) (string, error) {
	data, err := Bytes(fsys, name)
	if err != nil {
		return "", err
	}
	return Decode(data)
}

// JSON returns the document in a file, and warnings about it.
func JSON(fsys fs.FS, name string) (value.Value, []string, error) {
	text, err := Read(fsys, name)
	if err != nil {
		return value.Value{}, nil, err
	}
	return value.ParseDocument(text)
}
