package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/molen-sim/molen/internal/bridge/clibrary"
)

var (
	licenceName = regexp.MustCompile(`(?i)(^|[._-])((un)?licen[cs]e|copying)([._-]|$)`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents)([._-]|$)`)
)

// A linked package is as go list describes it.
type linked struct {
	Dir        string
	EmbedFiles []string
	Module     *struct{ Path, Version, Dir string } // nil in the standard library
}

// licences returns the licences of all that a program holds on a target, but for Go's and our own.
func (b builder) licences(ctx context.Context, t target, program string) ([]file, error) {
	listing, err := b.runGo(ctx, t, "list", "-deps", "-json=Dir,EmbedFiles,Module", program)
	if err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for packages := json.NewDecoder(strings.NewReader(listing)); packages.More(); {
		var p linked
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		if err := p.addLicences(paths); err != nil {
			return nil, err
		}
	}
	return readFiles(paths)
}

func (p linked) addLicences(paths map[string]string) error {
	switch {
	case p.Module == nil:
		return nil
	case p.Module.Path == module: // what we vendor, such as three.js, is embedded with its licence
		for _, name := range p.EmbedFiles {
			if licenceName.MatchString(path.Base(name)) {
				paths["licenses/"+path.Base(name)] = filepath.Join(p.Dir, name)
			}
		}
		return nil
	}
	return p.addModuleLicences(paths)
}

// addModuleLicences looks from the package up to its module's root, as borrowed code keeps its licence beside it.
func (p linked) addModuleLicences(paths map[string]string) error {
	folder, err := filepath.Rel(p.Module.Dir, p.Dir)
	if err != nil {
		return err
	}
	for licensed := false; ; folder = filepath.Dir(folder) {
		entries, err := os.ReadDir(filepath.Join(p.Module.Dir, folder))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() || path.Ext(name) == ".go" || !licenceName.MatchString(name) && !noticeName.MatchString(name) {
				continue
			}
			licensed = licensed || licenceName.MatchString(name)
			paths[path.Join("licenses", p.Module.Path+"@"+p.Module.Version, filepath.ToSlash(folder), name)] = filepath.Join(p.Module.Dir, folder, name)
		}
		if folder == "." && !licensed {
			return fmt.Errorf("%s %s is linked, and has no licence file", p.Module.Path, p.Module.Version)
		} else if folder == "." {
			return nil
		}
	}
}

// mingwNotices are where the notice of the MinGW-w64 runtime is looked for, under the
// folder that holds the compiler's "bin".
var mingwNotices = []string{
	"share/doc/mingw-w64-common/copyright", // Debian and Ubuntu
	"share/licenses/*/COPYING.MinGW-w64-runtime.txt",
	"*/share/mingw32/COPYING.MinGW-w64-runtime.txt",
	"COPYING.MinGW-w64-runtime.txt",
}

// mingwNotice returns the notice of the runtime that a compiler links into a DLL. A compiler
// without one cannot make a release.
func mingwNotice(compiler string) (file, error) {
	program, err := exec.LookPath(compiler)
	if err != nil {
		return file{}, err
	}
	prefix := filepath.Dir(filepath.Dir(program))
	for _, pattern := range mingwNotices {
		if found, _ := fs.Glob(os.DirFS(prefix), pattern); len(found) > 0 { // the patterns are valid
			data, err := os.ReadFile(filepath.Join(prefix, found[0]))
			return file{name: "licenses/mingw-w64/COPYING", data: data}, err
		}
	}
	return file{}, fmt.Errorf("%w with its runtime's notice: put COPYING.MinGW-w64-runtime.txt in %s", clibrary.ErrNoCompiler, prefix)
}
