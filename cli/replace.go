package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/molen-sim/molen/internal/textfile"
)

// replaceFile writes a file whole or not at all. It keeps an old file's
// permissions, and writes through a symbolic link.
func replaceFile(file string, data []byte) error {
	if len(data) > textfile.MaxBytes {
		return cannotWrite(file, fmt.Errorf("it would be larger than the limit of %d MiB, and could not be read again", textfile.MaxBytes>>20))
	}
	return replaceStreamed(file, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// replaceStreamed is replaceFile for what may not fit in memory. If write fails,
// the old file stays; atomicwriter's stream has no way to give up.
func replaceStreamed(file string, write func(io.Writer) error) error {
	target, mode, err := destination(file)
	if err != nil {
		return cannotWrite(file, err)
	}
	draft, err := os.CreateTemp(filepath.Dir(target), ".tmp-"+filepath.Base(target))
	if err != nil {
		return cannotWrite(file, err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := write(namedWriter{draft, file}); err != nil {
		return err
	}
	if err = cmp.Or(draft.Sync(), draft.Close(), os.Chmod(draft.Name(), mode)); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	return cannotWrite(file, err)
}

// A namedWriter's errors name the file that the user asked for, and not a draft.
type namedWriter struct {
	out  io.Writer
	file string
}

func (w namedWriter) Write(data []byte) (int, error) {
	n, err := w.out.Write(data)
	return n, cannotWrite(w.file, err)
}

// replaceLive creates a file that others may read as it grows, and that a killed
// process leaves. An old one waits beside it. Finish is told whether the writing
// failed, and then puts that one back.
func replaceLive(file string) (out io.Writer, finish func(error) error, err error) {
	putBack, discard := func() error { return nil }, func() {}
	target, mode := file, fs.FileMode(0o666)
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
		if target, mode, err = destination(file); err != nil {
			return nil, nil, cannotWrite(file, err)
		}
		old := target + ".old-" + rand.Text()[:6]
		if err := os.Rename(target, old); err != nil {
			return nil, nil, cannotWrite(file, err)
		}
		putBack, discard = func() error { return os.Rename(old, target) }, func() { _ = os.Remove(old) }
	}
	live, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE, mode)
	if err != nil {
		return nil, nil, errors.Join(cannotWrite(file, err), putBack())
	}
	return namedWriter{live, file}, func(err error) error {
		if err = cmp.Or(err, live.Close()); err != nil {
			return errors.Join(cannotWrite(file, err), putBack())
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
		target, err := filepath.EvalSymlinks(file)
		return target, info.Mode().Perm(), err
	}
	return file, 0o644, nil
}

var errCannotWrite = errors.New("cannot write")

func cannotWrite(file string, err error) error {
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		err = link.Err
	}
	if err == nil || errors.Is(err, errCannotWrite) {
		return err
	}
	return fmt.Errorf("%w %s: %w", errCannotWrite, file, textfile.WithoutPath(err))
}

// occupied reports whether writing a file would replace something.
func occupied(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}
