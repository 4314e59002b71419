package open

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// A Volume is the whole file system, or on Windows one drive, as an fs.FS.
type Volume struct {
	fs.FS
	root string // "" for files in memory
	here string // the working folder, which may be on another volume
}

// locate returns a file's volume, and its name there as the disk spells it.
func locate(file string) (Volume, string, error) {
	root, name, err := disk.Locate(file)
	here, _ := os.Getwd()
	return Volume{os.DirFS(root), root, disk.Spelled(here)}, name, err
}

// Lstat implements [fs.ReadLinkFS].
func (v Volume) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(v.FS, name) }

// ReadLink implements [fs.ReadLinkFS]. An absolute target on the volume is made relative, by way of the root.
func (v Volume) ReadLink(name string) (string, error) {
	target, err := fs.ReadLink(v.FS, name)
	if rest, lies := strings.CutPrefix(target, v.root); lies && v.root != "" {
		target = strings.Repeat("../", strings.Count(name, "/")) + "./" + rest
	}
	return target, err
}

// nameOf returns a file's name on the volume, and whether it lies there.
func (v Volume) nameOf(file string) (name string, lies bool, err error) {
	root, name, err := disk.Locate(file)
	return name, strings.EqualFold(root, v.root), err
}

// name returns the name that a file has on the volume of its scene.
func (v Volume) name(what, file string) (string, error) {
	name, lies, err := v.nameOf(file)
	if err == nil && !lies {
		err = fmt.Errorf("the %s %s is on another drive than its scene", what, file)
	}
	return name, err
}

func (v Volume) absolute(name string) string { return filepath.Join(v.root, filepath.FromSlash(name)) }

// Display returns a name of the volume as the user would type it.
func (v Volume) Display(name string) string {
	absolute := v.absolute(name)
	if relative, err := filepath.Rel(v.here, absolute); err == nil && len(relative) < len(absolute) {
		return relative
	}
	return absolute
}

// InFile says which file an error is about. It returns nil for nil.
func InFile(file string, err error) error {
	if report, ok := err.(*document.Report); ok { //nolint:errorlint // a wrapped one names its own file
		return fmt.Errorf("%s:\n%w", file, report)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// ReadText returns the text of a file. Its error names the file.
func ReadText(file string) (string, error) {
	v, name, err := locate(file)
	if err != nil {
		return "", err
	}
	text, err := textfile.Read(v, name)
	return text, InFile(file, err)
}

// JSON returns the text of a file, and the document in it.
func (o *Opener) JSON(file string) (string, value.Value, error) {
	return parseFile(o, file, value.ParseDocument)
}

// Keyframe reads a keyframe's file.
func (o *Opener) Keyframe(file string) (*keyframe.Keyframe, error) {
	text, k, err := parseFile(o, file, keyframe.ParseDocument)
	const largeBytes = 64 << 20
	if len(text) > largeBytes {
		runtime.GC() // so that the world is built in the memory that held the text
	}
	return k, err
}

func parseFile[T any](o *Opener, file string, parse func(text string) (T, []string, error)) (text string, result T, err error) {
	if text, err = ReadText(file); err != nil {
		return "", result, err
	}
	if IsBundle(file) {
		return "", result, fmt.Errorf("%s is a bundle, which stands only for a scene; expected a JSON document", file)
	}
	result, warnings, err := parse(text)
	for _, warning := range warnings {
		o.Warn(file + ": " + warning)
	}
	return text, result, InFile(file, err)
}

// Document reads a JSON file, and returns what parse makes of it.
func Document[T any](o *Opener, file string, parse func(value.Value) (T, error)) (result T, err error) {
	_, doc, err := o.JSON(file)
	if err != nil {
		return result, err
	}
	result, err = parse(doc)
	return result, InFile(file, err)
}

func readRecording(file string) (*replay.Recording, io.Closer, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errors.New("expected a recording in a plain file, not a folder or a pipe")
	}
	in, err := disk.Open(file)
	if err != nil {
		return nil, nil, err
	}
	recording, err := replay.Open(in, info.Size())
	if err != nil {
		_ = in.Close()
		return nil, nil, err
	}
	return recording, in, nil
}
