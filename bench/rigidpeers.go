package main

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

const rapierPackage, rapierVersion = "@dimforge/rapier3d-deterministic-compat", "0.21.0"

var (
	//go:embed peers/bullet.cpp
	bulletSource string
	//go:embed peers/rapier.cjs
	rapierSource string
)

// A peer is another physics engine in a process of its own. It answers each line with a number:
//
//	fixed|dynamic X Y Z SHAPE SIZES...   adds a body
//	step N                               runs N steps at 120 Hz
//	height                               the mean height of the dynamic bodies
//	snapshot, restore                    Rapier only; the first answers in bytes
type peer struct {
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func startPeer(command *exec.Cmd, scene []solid) *peer {
	p := &peer{command, must(command.StdinPipe()), bufio.NewReader(must(command.StdoutPipe()))}
	command.Stderr = os.Stderr
	must(0, command.Start())
	for _, s := range scene {
		p.ask(fmt.Sprint(s.body, " ", spaced(s.at[:], " "), " ", s.shape, " ", spaced(s.sizes, " ")))
	}
	return p
}

func spaced(numbers []float64, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}

func (p *peer) ask(request string) (answer float64) {
	must(fmt.Fprintln(p.requests, request))
	if _, err := fmt.Fscanln(p.answers, &answer); err != nil {
		panic(fmt.Errorf("%s did not answer %q: %w", p.command.Path, request, err))
	}
	return answer
}

func (p *peer) stop() {
	must(0, p.requests.Close())
	must(0, p.command.Wait())
}

func peerFolder(name string) string {
	dir := filepath.Join(must(os.UserCacheDir()), "molen-bench", name)
	must(0, os.MkdirAll(dir, 0o750))
	return dir
}

// prepare runs a command, and shows its output only if it fails.
func prepare(command *exec.Cmd, needs string) error {
	if output, err := command.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n%s", command.Args[0], err, output)
		return fmt.Errorf("not compared: it needs %s", needs)
	}
	return nil
}

var builtBullet = sync.OnceValues(func() (string, error) {
	program := filepath.Join(peerFolder("bullet"), "bullet")
	build := exec.Command("g++", "-O2", "-I/usr/include/bullet", "-o", program, "-x", "c++", "-", "-lBulletDynamics", "-lBulletCollision", "-lLinearMath")
	build.Stdin = strings.NewReader(bulletSource)
	return program, prepare(build, "`apt install g++ libbullet-dev`")
})

func startBullet(scene []solid) (*peer, error) {
	program, err := builtBullet()
	if err != nil {
		return nil, err
	}
	return startPeer(exec.Command(program), scene), nil
}

var installedRapier = sync.OnceValues(func() (string, error) {
	dir := peerFolder("rapier-" + rapierVersion)
	modules, command := filepath.Join(dir, "node_modules"), exec.Command("node", "--version")
	if _, err := os.Stat(filepath.Join(modules, rapierPackage, "package.json")); err != nil {
		command = exec.Command("npm", "install", "--prefix", dir, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", rapierPackage+"@"+rapierVersion)
	}
	return modules, prepare(command, "node, and npm to fetch Rapier")
})

func startRapier(scene []solid) (*peer, error) {
	modules, err := installedRapier()
	if err != nil {
		return nil, err
	}
	command := exec.Command("node", "-e", rapierSource)
	command.Env = append(os.Environ(), "NODE_PATH="+modules)
	return startPeer(command, scene), nil
}
