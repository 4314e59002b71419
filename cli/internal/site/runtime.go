package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/bridge/wasm"
	"github.com/molen-sim/molen/internal/bridge/wasmbuild"
	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/version"
)

const (
	// Program is the package of the wasm file that has no plugins.
	Program = "github.com/molen-sim/molen/cmd/molen-wasm"

	wasmName, supportName = "molen.wasm", "wasm_exec.js"
)

// A Runtime is a wasm file, and the script by which its version of Go starts it.
type Runtime struct{ wasm, support []byte }

// Recipe returns the shell commands that make what [Read] takes.
func Recipe(program string) string {
	return "  GOOS=js GOARCH=wasm go build -trimpath -ldflags='-s -w' -o molen.wasm " + program + "\n" +
		`  cp "$(go env GOROOT)/lib/wasm/wasm_exec.js" .`
}

// Read takes a wasm file, and the wasm_exec.js beside it.
func Read(file string) (Runtime, error) {
	return read(file, filepath.Join(filepath.Dir(file), supportName))
}

func read(file, support string) (r Runtime, err error) {
	if r.wasm, err = os.ReadFile(file); err != nil {
		return r, err
	}
	if !bytes.HasPrefix(r.wasm, []byte("\x00asm")) {
		return r, fmt.Errorf("%s is not a WebAssembly file", file)
	}
	if !bytes.Contains(r.wasm, []byte(wasm.Release)) {
		return r, fmt.Errorf("%s is not a browser build of molen %s", file, version.Number)
	}
	if r.support, err = os.ReadFile(support); err != nil {
		return r, fmt.Errorf("%s needs the %s of the Go that built it: %w", file, supportName, err)
	}
	return r, nil
}

// Installed returns the wasm file that a release puts beside this program, or else builds [Program].
func Installed(ctx context.Context) (Runtime, error) {
	self, _ := os.Executable()
	if self, err := disk.Real(self); err == nil {
		file := filepath.Join(filepath.Dir(self), wasmName)
		if _, err := os.Stat(file); err == nil {
			return Read(file)
		}
	}
	return Build(ctx, Program)
}

// Build compiles a main package: in the source that this program was built
// from if that is still there, and otherwise in the working directory's module.
func Build(ctx context.Context, program string) (Runtime, error) {
	scratch, err := os.MkdirTemp("", "molen-export")
	if err != nil {
		return Runtime{}, err
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, wasmName)
	args := slices.Concat([]string{"build", "-buildvcs=false"}, wasmbuild.Flags(), []string{"-o", file, program})
	if _, err := runGo(ctx, args...); err != nil {
		return Runtime{}, err
	}
	root, err := runGo(ctx, "env", "GOROOT")
	if err != nil {
		return Runtime{}, err
	}
	r, err := read(file, filepath.Join(root, "lib", "wasm", supportName))
	r.wasm = wasmbuild.JoinSegments(r.wasm)
	return r, err
}

func runGo(ctx context.Context, args ...string) (string, error) {
	c := exec.CommandContext(ctx, "go", args...)
	c.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	_, source, _, _ := runtime.Caller(0)
	if _, err := os.Stat(source); err == nil {
		c.Dir = filepath.Dir(source)
	}
	out, err := c.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}
