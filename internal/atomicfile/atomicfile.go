// Package atomicfile replaces files so that a failure leaves the old one whole.
// Its errors name the file that the caller asked for, never a temporary one.
package atomicfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/text/textfile"
)

// Write writes a file whole or not at all. It keeps an old file's
// permissions, and writes through a symbolic link.
func Write(file string, data []byte) error {
	return WriteFrom(file, bytes.NewReader(data))
}

// WriteFrom is Write for content that comes in pieces.
func WriteFrom(file string, content io.WriterTo) error {
	return Stream(file, func(d *Draft) error { return d.fillFrom(content) })
}

// Stream is Write for what may not fit in memory. If write fails,
// the old file stays.
func Stream(file string, write func(*Draft) error) error {
	d, err := NewDraft(file)
	if err != nil {
		return err
	}
	defer d.Discard()
	if err := write(d); err != nil {
		return err
	}
	if err := d.Finish(); err != nil {
		return err
	}
	return CannotWrite(file, disk.Rename(d.Name(), d.target))
}

// A Draft is a temporary file beside the one that it is to replace.
type Draft struct {
	namedWriter
	temporary *os.File
	target    string
	mode      fs.FileMode
}

// NewDraft is for a caller that renames several drafts together. It must call Discard.
func NewDraft(file string) (*Draft, error) {
	target, mode, err := destination(file)
	if err != nil {
		return nil, CannotWrite(file, err)
	}
	temporary, err := os.CreateTemp(filepath.Dir(target), draftPrefix(target))
	if err != nil {
		return nil, CannotWrite(file, err)
	}
	return &Draft{namedWriter{temporary, file}, temporary, target, mode}, nil
}

// draftPrefix begins the name of each draft of a file. Digits end it.
func draftPrefix(target string) string { return ".tmp-" + filepath.Base(target) + "-" }

// RemoveOlder removes the other drafts of the same file, which a killed process left.
func (d *Draft) RemoveOlder() {
	folder := filepath.Dir(d.target)
	entries, _ := os.ReadDir(folder) // they do no harm if they stay
	for _, entry := range entries {
		rest, isDraft := strings.CutPrefix(entry.Name(), draftPrefix(d.target))
		if isDraft && strings.Trim(rest, "0123456789") == "" && entry.Name() != filepath.Base(d.temporary.Name()) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// Fill writes the whole of a file that will be read whole.
func (d *Draft) Fill(data []byte) error { return d.fillFrom(bytes.NewReader(data)) }

func (d *Draft) fillFrom(content io.WriterTo) error {
	_, err := content.WriteTo(&boundedWriter{namedWriter: d.namedWriter})
	return err
}

// A boundedWriter refuses to make a file that is too large to read whole.
type boundedWriter struct {
	namedWriter
	size int64
}

func (w *boundedWriter) Write(data []byte) (int, error) {
	w.size += int64(len(data))
	if w.size > textfile.MaxBytes {
		return 0, CannotWrite(w.file, fmt.Errorf("it would be larger than the limit of %d MiB, and could not be read again", textfile.MaxBytes>>20))
	}
	return w.namedWriter.Write(data)
}

// Finish makes the draft ready to be renamed, and checks that nothing would prevent that.
func (d *Draft) Finish() error {
	return CannotWrite(d.file, cmp.Or(d.temporary.Sync(), d.temporary.Close(), os.Chmod(d.temporary.Name(), d.mode), disk.CheckFree(d.target)))
}

// Name returns the path of the temporary file.
func (d *Draft) Name() string { return d.temporary.Name() }

// Target returns the real path of the file to replace.
func (d *Draft) Target() string { return d.target }

// Discard removes the draft, unless it has been renamed.
func (d *Draft) Discard() {
	_ = d.temporary.Close()
	_ = os.Remove(d.temporary.Name())
}

// A namedWriter's errors name the file that the user asked for, and not a draft.
type namedWriter struct {
	out  io.Writer
	file string
}

func (w namedWriter) Write(data []byte) (int, error) {
	n, err := w.out.Write(data)
	return n, CannotWrite(w.file, err)
}

// Live creates a file that others may read as it grows, and that a killed
// process leaves. An old one waits beside it. Finish is told whether the writing
// failed, and then puts that one back.
func Live(file string) (out io.Writer, finish func(error) error, err error) {
	putBack, discard := func() error { return nil }, func() {}
	target, mode := file, fs.FileMode(0o666)
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		if target, mode, err = destination(file); err != nil {
			return nil, nil, CannotWrite(file, err)
		}
		old := target + ".old-" + rand.Text()[:6] //dmath:allow it names a temporary file
		if err := disk.Rename(target, old); err != nil {
			return nil, nil, CannotWrite(file, err)
		}
		putBack, discard = func() error { return disk.Rename(old, target) }, func() { _ = os.Remove(old) }
	}
	live, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE, mode)
	if err != nil {
		return nil, nil, errors.Join(CannotWrite(file, err), putBack())
	}
	return namedWriter{live, file}, func(err error) error {
		if err = cmp.Or(err, live.Close()); err != nil {
			return errors.Join(CannotWrite(file, err), putBack())
		}
		discard()
		return nil
	}, nil
}

// destination returns the real path of a file to replace, and the mode to give it.
func destination(file string) (string, fs.FileMode, error) {
	if info, err := os.Stat(file); err == nil {
		if !info.Mode().IsRegular() {
			return "", 0, errors.New("it is a directory, a device or a pipe")
		}
		if info.Mode()&0o222 == 0 { // a rename would not mind
			return "", 0, errors.New("it is read-only")
		}
		target, err := disk.Real(file)
		err = cmp.Or(err, disk.CheckFree(file))
		return target, info.Mode().Perm(), err
	}
	return file, 0o644, nil
}

var errCannotWrite = errors.New("cannot write")

// CannotWrite adds the name of the file to an error, once. It returns nil for nil.
func CannotWrite(file string, err error) error {
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		err = link.Err
	}
	if err == nil || errors.Is(err, errCannotWrite) {
		return err
	}
	return fmt.Errorf("%w %s: %w", errCannotWrite, file, textfile.WithoutPath(err))
}

// Occupied reports whether writing a file would replace something.
func Occupied(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}
