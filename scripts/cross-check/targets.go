package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/molen-sim/molen/internal/text/spell"
	"github.com/molen-sim/molen/internal/wine"
)

// A platform is what the compiler is told. Targets on one platform share builds.
type platform struct {
	os, arch string
	variant  string // a further setting, such as GOAMD64=v3
}

// A pace says how much a target runs without -full.
type pace int

const (
	fast   pace = iota // everything
	medium             // all but the benchmark workloads
	slow               // the fixtures in sampled
)

// A target is one way to run a program.
type target struct {
	name string
	platform
	pace    pace
	godebug string
	runner  []string // goes before the program; nil for none
	engine  []string // a JavaScript shell, which gets molen-wasm and no file system
	wine    bool     // it runs under Wine
	lacks   string   // why this machine cannot run it, if that is known beforehand

	extra       bool // only with -full, or by name
	compileOnly bool
}

var (
	host    = platform{os: runtime.GOOS, arch: runtime.GOARCH}
	browser = platform{os: "js", arch: "wasm"}
)

func allTargets() []target {
	v3, noFMA, narrow := linux("amd64", "x86_64"), linux("amd64", "x86_64"), linux("386", "i386")
	v3.pace, noFMA.pace, narrow.pace = max(v3.pace, medium), max(noFMA.pace, medium), max(narrow.pace, medium)
	v3.name, v3.variant = "amd64-v3", "GOAMD64=v3"
	noFMA.name, noFMA.godebug = "amd64-nofma", "cpu.fma=off,cpu.avx2=off"
	if host.arch == "amd64" && (!cpu.X86.HasAVX2 || !cpu.X86.HasFMA) {
		v3.lacks = "this CPU lacks AVX2 or FMA"
	}
	return []target{
		linux("amd64", "x86_64"), noFMA, v3, narrow, linux("arm64", "aarch64"), linux("s390x", "s390x"),
		underWine(),
		{name: "v8", platform: browser, pace: medium, engine: []string{"node"}},
		{name: "javascriptcore", platform: browser, pace: slow, engine: []string{"jsc"}},
		{name: "spidermonkey", platform: browser, pace: slow, engine: []string{"js102"}},
		{name: "node", extra: true, platform: browser, pace: slow, runner: []string{"node", "--stack-size=8192", "$GOROOT/lib/wasm/wasm_exec_node.js"}},
		extra(linux("riscv64", "riscv64")), extra(linux("arm", "arm")), extra(linux("ppc64le", "ppc64le")),
		extra(target{
			name: "wasip1", platform: platform{os: "wasip1", arch: "wasm"}, pace: slow,
			runner: []string{"wazero", "run", "-mount=/:/", "-env=PWD=$PWD", "-cachedir=$WORK/wazero"},
		}),
		extra(target{name: "windows", platform: platform{os: "windows", arch: "amd64"}, compileOnly: true}),
		extra(target{name: "macos", platform: platform{os: "darwin", arch: "arm64"}, compileOnly: true}),
	}
}

// linux returns a target that is emulated unless this CPU can run it.
func linux(arch, qemu string) target {
	t := target{name: arch, platform: platform{os: "linux", arch: arch}}
	if arch != host.arch && (arch != "386" || host.arch != "amd64") {
		t.runner, t.pace = []string{"qemu-" + qemu}, slow
	}
	if host.os != "linux" {
		t.lacks = "it needs Linux"
	}
	return t
}

// underWine returns the Windows build. Its arithmetic is that of amd64, so it leaves out the benchmarks.
func underWine() target {
	t := target{name: "wine", platform: platform{os: "windows", arch: "amd64"}, pace: medium, wine: true}
	if host != (platform{os: "linux", arch: "amd64"}) {
		t.lacks = "it needs Linux on amd64"
	} else if program := wine.Missing(); program != "" {
		t.lacks = program + " is not installed"
	}
	return t
}

func extra(t target) target {
	t.extra = true
	return t
}

func hostTarget() target { return target{name: "host", platform: host} }

// chooseTargets returns those in a comma-separated list, or else the usual ones.
func chooseTargets(list string, full bool) ([]target, error) {
	if list == "" {
		return slices.DeleteFunc(allTargets(), func(t target) bool { return t.extra && !full }), nil
	}
	known := append(allTargets(), hostTarget())
	var names []string
	for _, t := range known {
		names = append(names, t.name)
	}
	var chosen []target
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("unknown target %q%s\nthe targets are %s", name, spell.Suffix(name, names), strings.Join(names, ", "))
		}
		chosen = append(chosen, known[i])
	}
	return chosen, nil
}

// obstacle returns why the target cannot run here, or "".
func (t target) obstacle() string {
	if command := slices.Concat(t.runner, t.engine); t.lacks == "" && len(command) > 0 {
		if _, err := exec.LookPath(command[0]); err != nil {
			return command[0] + " is not installed"
		}
	}
	return t.lacks
}

func (p platform) env() []string {
	env := []string{"GOOS=" + p.os, "GOARCH=" + p.arch, "GOAMD64=v1"}
	if p.variant != "" {
		env = append(env, p.variant)
	}
	if p != host { // the host's build stays as go test has cached it
		env = append(env, "CGO_ENABLED=0")
	}
	return env
}
