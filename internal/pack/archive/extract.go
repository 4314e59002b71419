package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/pack"
	"github.com/molen-sim/molen/internal/text/document"
)

// Extract writes a pack's files into a folder, with settings that rebuild it. It
// replaces no file and follows no link inside the folder. If it fails, it removes all that it made.
func Extract(p *pack.Pack, dir string) (err error) {
	paths := p.Paths()
	if i := slices.IndexFunc(paths, pack.IsHidden); i >= 0 {
		return fmt.Errorf("a source folder cannot hold %q, so the pack would not rebuild; nothing was extracted", paths[i])
	}
	e := extraction{dir: filepath.Clean(dir)}
	defer func() {
		if err != nil {
			for _, made := range slices.Backward(e.made) {
				_ = os.Remove(made)
			}
			err = fmt.Errorf("%w; nothing was extracted", err)
		}
	}()
	for _, name := range paths {
		data, _ := p.Data(name)
		if err := e.write(name, data); err != nil {
			return err
		}
	}
	return e.write(pack.SourceFile, append(p.Settings().AppendIndented(nil), '\n')) // last, so that a killed process leaves no pack
}

type extraction struct {
	dir  string
	made []string // files and folders, in order
}

func (e *extraction) write(name string, data []byte) error {
	file := filepath.Join(e.dir, filepath.FromSlash(name))
	if err := e.makeFolder(filepath.Dir(file)); err != nil {
		return err
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is already there", document.Escape(file))
	} else if err == nil {
		e.made = append(e.made, file)
		_, err = out.Write(data)
		err = errors.Join(err, out.Close())
	}
	return atomicfile.CannotWrite(file, err)
}

// makeFolder lets only the folder that the user named, and those above it, be links.
func (e *extraction) makeFolder(dir string) error {
	stat := os.Stat
	if relative, err := filepath.Rel(e.dir, dir); err == nil && relative != "." && filepath.IsLocal(relative) {
		stat = os.Lstat
	} else if info, err := stat(dir); err == nil && info.IsDir() {
		return nil
	}
	if parent := filepath.Dir(dir); parent != dir {
		if err := e.makeFolder(parent); err != nil {
			return err
		}
	}
	if info, err := stat(dir); err == nil && info.Mode().Type() == fs.ModeDir {
		return nil
	} else if err == nil {
		return fmt.Errorf("%s is a link or a file, where a folder is needed", document.Escape(dir))
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return atomicfile.CannotWrite(dir, err)
	}
	e.made = append(e.made, dir)
	return nil
}
