package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/bridge/wasmbuild"
)

const (
	module      = "github.com/molen-sim/molen"
	command     = module + "/cmd/molen"
	wasmCommand = module + "/cmd/molen-wasm"
)

// An environment holds variables for the go command, which replace the caller's.
type environment []string

// reproducible pins whatever would make one machine's build differ from another's.
var reproducible = environment{
	"GOFLAGS=-trimpath -buildvcs=false", "CGO_ENABLED=0", "GOWORK=off",
	"GOAMD64=v1", "GOARM64=v8.0", "GOWASM=", "GOEXPERIMENT=", "GOFIPS140=off",
}

// A builder makes the files that go into the archives.
type builder struct {
	env              environment
	checkout, goroot string
}

func newBuilder(ctx context.Context, env environment) (b builder, err error) {
	b.env = env
	checkout, err := b.runGo(ctx, host, "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return b, err
	}
	b.checkout = checkout
	b.goroot, err = b.runGo(ctx, host, "env", "GOROOT")
	return b, err
}

// sharedFiles returns what every archive holds. The wasm file lets molen export work without Go.
func (b builder) sharedFiles(ctx context.Context) ([]file, error) {
	files, err := readFiles(map[string]string{
		"LICENSE":             filepath.Join(b.checkout, "LICENSE"),
		"README.md":           filepath.Join(b.checkout, "README.md"),
		"include/molen.h":     filepath.Join(b.checkout, "bindings", "c", "molen.h"),
		"wasm_exec.js":        filepath.Join(b.goroot, "lib", "wasm", "wasm_exec.js"),
		"licenses/go/LICENSE": filepath.Join(b.goroot, "LICENSE"),
		"licenses/go/PATENTS": filepath.Join(b.goroot, "PATENTS"),
	})
	if err != nil {
		return nil, err
	}
	bindings, err := b.bindings()
	if err != nil {
		return nil, err
	}
	licences, err := b.licences(ctx, browser, wasmCommand)
	if err != nil {
		return nil, err
	}
	wasm, err := b.compile(ctx, browser, append(wasmbuild.Flags(), wasmCommand)...)
	return append(slices.Concat(files, bindings, licences), file{name: "molen.wasm", data: wasmbuild.JoinSegments(wasm)}), err
}

// filesOf returns a target's program, and the licences of what that links.
func (b builder) filesOf(ctx context.Context, t target) ([]file, error) {
	licences, err := b.licences(ctx, t, command)
	if err != nil {
		return nil, err
	}
	program, err := b.compile(ctx, t, command)
	return append(licences, file{name: t.program(), data: program, executable: true}), err
}

func (b builder) compile(ctx context.Context, t target, args ...string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "molen-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	program := filepath.Join(scratch, t.program())
	if _, err := b.runGo(ctx, t, append([]string{"build", "-ldflags=-s -w", "-o", program}, args...)...); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}

func (b builder) runGo(ctx context.Context, t target, args ...string) (string, error) {
	c := exec.CommandContext(ctx, "go", args...)
	c.Dir, c.Env = b.checkout, slices.Concat(os.Environ(), b.env, []string{"GOOS=" + t.os, "GOARCH=" + t.arch})
	out, err := c.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("go %s: %w\n%s", args[0], err, exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}

// readFiles takes the paths of files on disk, by their names in an archive.
func readFiles(paths map[string]string) (files []file, err error) {
	for name, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, data: data})
	}
	return files, nil
}
