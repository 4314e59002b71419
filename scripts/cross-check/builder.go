package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/molen-sim/molen/internal/bridge/wasmbuild"
	"github.com/molen-sim/molen/internal/wine"
)

// processLimit is how long one process may take before it counts as hung.
const processLimit = 20 * time.Minute

//go:embed shell.js
var shell string

// A program is a main package, or a package's tests.
type program struct {
	pkg  string
	test bool
}

var (
	molen     = program{pkg: "./cmd/molen"}
	molenWasm = program{pkg: "./cmd/molen-wasm"}
)

// A builder builds programs, each once for a platform, and runs them.
type builder struct {
	root, goroot string
	dir          string   // for all that it writes
	builds       sync.Map // output file → func() error
}

func newBuilder(dir string) (*builder, error) {
	out, err := exec.Command("go", "env", "GOMOD", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	gomod, goroot, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	b := &builder{root: filepath.Dir(gomod), goroot: goroot}
	if _, err := os.Stat(filepath.Join(b.root, molen.pkg)); err != nil {
		return nil, fmt.Errorf("run this inside a checkout of molen: %w", err)
	}
	if b.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	return b, os.MkdirAll(b.dir, 0o755)
}

// files returns the folder in which programs run, and which holds the suite.
func (b *builder) files() string { return filepath.Join(b.dir, "files") }

// execute returns a command's output, which an error leaves to the caller to show.
func execute(ctx context.Context, dir string, env, command []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, processLimit)
	defer cancel()
	c := exec.CommandContext(ctx, command[0], command[1:]...)
	c.Dir, c.Env = dir, append(env, "PWD="+dir)
	out, err := c.CombinedOutput()
	return string(out), err
}

// goTool runs a compiler on each core, with one thread each: more would only contend.
func (b *builder) goTool(ctx context.Context, p platform, args ...string) (string, error) {
	command := slices.Concat([]string{"go", args[0], "-p", strconv.Itoa(runtime.NumCPU())}, args[1:])
	out, err := execute(ctx, b.root, slices.Concat(os.Environ(), p.env(), []string{"GOMAXPROCS=1"}), command)
	if err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w\n%s", args[0], p.os, p.arch, err, excerpt(out))
	}
	return out, nil
}

func (b *builder) build(ctx context.Context, p platform, prog program) (string, error) {
	name, verb := strings.ReplaceAll(strings.TrimPrefix(prog.pkg, "./"), "/", "-"), []string{"build"}
	if prog.test {
		name, verb = name+".test", []string{"test", "-c", "-vet=off"}
	}
	if p == browser {
		verb = append(verb, wasmbuild.Flags()...) // as molen export builds it
	}
	if p.os == "windows" {
		name += ".exe"
	}
	file := filepath.Join(b.dir, p.os+"-"+p.arch+p.variant, name)
	once, _ := b.builds.LoadOrStore(file, sync.OnceValue(func() error {
		_, err := b.goTool(ctx, p, append(verb, "-ldflags=-s -w", "-o", file, prog.pkg)...)
		if err != nil || p != browser {
			return err
		}
		module, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		return os.WriteFile(file, wasmbuild.JoinSegments(module), 0o644)
	}))
	return file, once.(func() error)()
}

// compile checks every package, unoptimised: the result is never run.
func (b *builder) compile(ctx context.Context, p platform) error {
	_, err := b.goTool(ctx, p, "list", "-export", "-gcflags=all=-N -l -dwarf=false", "./...")
	return err
}

// command returns what starts a program on a target.
func (b *builder) command(ctx context.Context, t target, prog program) ([]string, error) {
	if t.engine != nil && prog == molen {
		prog = molenWasm
	}
	file, err := b.build(ctx, t.platform, prog)
	if err != nil {
		return nil, err
	}
	if t.engine != nil {
		script := filepath.Join(b.dir, t.name+".js")
		support := filepath.Join(b.goroot, "lib", "wasm", "wasm_exec.js")
		return append(slices.Clone(t.engine), script, "--", support, file, filepath.Join(b.dir, bundleFile)),
			os.WriteFile(script, []byte(shell), 0o644)
	}
	places := strings.NewReplacer("$GOROOT", b.goroot, "$PWD", b.files(), "$WORK", b.dir)
	var command []string
	for _, word := range t.runner {
		command = append(command, places.Replace(word))
	}
	return append(command, file), nil
}

// run returns what is wrong with a check's outcome on a target, or nil.
func (b *builder) run(ctx context.Context, t target, command []string, c check) error {
	env := os.Environ()
	if t.arch == "wasm" { // where arguments and environment share 8 KB
		env = []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + b.dir}
	}
	if t.wine {
		prefix, err := wine.Prepare(ctx) // each time, as its server may have ended during a build
		if err != nil {
			return err
		}
		env, command = append(env, prefix.Env()...), append([]string{"wine"}, command...)
	}
	out, err := execute(ctx, b.files(), append(env, "GODEBUG="+t.godebug), append(command, c.args...))
	return c.judge(out, err)
}
