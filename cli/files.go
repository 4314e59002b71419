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
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/molen-sim/molen/internal/document"
	"github.com/molen-sim/molen/internal/textfile"
	"github.com/molen-sim/molen/value"
)

// A volume is the whole file system, or on Windows one drive, as an fs.FS.
type volume struct {
	fs.FS
	root string
}

// locate returns a file's volume, and its name there.
func locate(file string) (volume, string, error) {
	absolute, err := filepath.Abs(file)
	root := filepath.VolumeName(absolute) + string(filepath.Separator)
	name := filepath.ToSlash(strings.TrimPrefix(absolute, root))
	if name == "" {
		name = "."
	}
	return volume{os.DirFS(root), root}, name, err
}

// display returns a name of the volume as the user would type it.
func (v volume) display(name string) string {
	absolute := filepath.Join(v.root, filepath.FromSlash(name))
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, absolute); err == nil && len(relative) < len(absolute) {
		return relative
	}
	return absolute
}

// inFile says which file an error is about.
func inFile(file string, err error) error {
	if report, ok := err.(*document.Report); ok { //nolint:errorlint // a wrapped one names its own file
		return fmt.Errorf("%s:\n%w", file, report)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func readText(file string) (string, error) {
	v, name, err := locate(file)
	if err != nil {
		return "", err
	}
	text, err := textfile.Read(v, name)
	return text, inFile(file, err)
}

func (s *session) parseJSON(file, text string) (value.Value, error) {
	if isBundle(file) {
		return value.Value{}, fmt.Errorf("%s is a bundle, which stands only for a scene; expected a JSON document", file)
	}
	doc, warnings, err := value.ParseDocument(text)
	for _, warning := range warnings {
		s.warn(file + ": " + warning)
	}
	return doc, inFile(file, err)
}

// readDocument reads a JSON file, and makes of it what interpret does.
func readDocument[T any](s *session, file string, interpret func(value.Value) (T, error)) (result T, err error) {
	text, err := readText(file)
	if err != nil {
		return result, err
	}
	doc, err := s.parseJSON(file, text)
	if err != nil {
		return result, err
	}
	result, err = interpret(doc)
	return result, inFile(file, err)
}

// replaceFile writes a file whole or not at all. It keeps an old file's
// permissions, and writes through a symbolic link.
func replaceFile(file string, data []byte) error {
	target, mode, err := destination(file)
	if len(data) > textfile.MaxBytes {
		err = fmt.Errorf("it would be larger than the limit of %d MiB, and could not be read again", textfile.MaxBytes>>20)
	}
	if err == nil {
		err = atomicwriter.WriteFile(target, data, mode)
	}
	return cannotWrite(file, err)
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
