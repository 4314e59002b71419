// Package clibrary builds libmolen, in one way for the release, the tests and the benchmarks.
package clibrary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Stock is the main package of the library that has no game's plugins.
const Stock = "github.com/molen-sim/molen/cmd/libmolen"

// ImportLibrary is what programs for Windows link with. It is written beside the DLL.
const ImportLibrary = "molen.lib"

// ErrNoCompiler means that this machine cannot build the library for a platform.
var ErrNoCompiler = errors.New("no C compiler")

// A Build says which library to make. The zero Build is the stock one for this machine.
type Build struct {
	OS, Arch string
	Package  string
	Tags     string
	Dir      string   // where the go command runs
	Env      []string // replaces the caller's variables
}

func (b Build) platform() (system, arch string) {
	return cmp.Or(b.OS, runtime.GOOS), cmp.Or(b.Arch, runtime.GOARCH)
}

// Compiler returns the command line of the C compiler: this machine's own, or for Windows mingw's.
func (b Build) Compiler() ([]string, error) {
	var candidates []string
	switch system, arch := b.platform(); {
	case system == runtime.GOOS && arch == runtime.GOARCH && strings.TrimSpace(os.Getenv("CC")) != "":
		candidates = []string{os.Getenv("CC")}
	case system == runtime.GOOS && arch == runtime.GOARCH:
		candidates = []string{"gcc", "clang"}
	case system == "windows" && arch == "amd64":
		candidates = []string{"x86_64-w64-mingw32-gcc"}
	case system == "windows" && arch == "arm64":
		candidates = []string{"aarch64-w64-mingw32-gcc"}
	default:
		return nil, fmt.Errorf("%w: build it on %s/%s", ErrNoCompiler, system, arch)
	}
	for _, candidate := range candidates {
		words := strings.Fields(candidate)
		if _, err := exec.LookPath(words[0]); err == nil {
			return words, nil
		}
	}
	return nil, fmt.Errorf("%w: it needs %s", ErrNoCompiler, strings.Join(candidates, " or "))
}

// Environment returns the variables under which the go command builds the library.
func (b Build) Environment() ([]string, error) {
	compiler, err := b.Compiler()
	system, arch := b.platform()
	return slices.Concat(b.Env, []string{"CGO_ENABLED=1", "GOOS=" + system, "GOARCH=" + arch, "CC=" + strings.Join(compiler, " ")}), err
}

// Into builds the library in a folder, and returns the paths of its files, the library's own first.
func (b Build) Into(ctx context.Context, folder string) (files []string, err error) {
	env, err := b.Environment()
	if err != nil {
		return nil, err
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	var toLinker string
	switch system, _ := b.platform(); system {
	case "windows":
		files = []string{filepath.Join(folder, "molen.dll"), filepath.Join(folder, ImportLibrary)}
		toLinker = `"-Wl,--out-implib,` + files[1] + `"`
	case "darwin":
		files, toLinker = []string{filepath.Join(folder, "libmolen.dylib")}, "-Wl,-install_name,@rpath/libmolen.dylib"
	default:
		files, toLinker = []string{filepath.Join(folder, "libmolen.so")}, "-Wl,-soname,libmolen.so"
	}
	// The build id is left out, since the folder's name would change it.
	linkFlags := "-ldflags=-s -w -buildid= -extldflags '" + toLinker + "'"
	c := exec.CommandContext(ctx, "go", "build", "-buildmode=c-shared", "-tags="+b.Tags, linkFlags, "-o", files[0], cmp.Or(b.Package, Stock))
	c.Dir, c.Env = b.Dir, append(os.Environ(), env...)
	if out, err := c.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, out)
	}
	return files, nil
}
