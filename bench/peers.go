package main

import (
	"bufio"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/molen-sim/molen/internal/must"
)

//go:embed peers
var peerSources embed.FS

// A peer is another engine in a process of its own. It answers each line with a number.
// To "step N" that is the nanoseconds that N steps took, so the pipe is not timed.
type peer struct {
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func startPeer(command *exec.Cmd) *peer {
	p := &peer{command, must.Get(command.StdinPipe()), bufio.NewReader(must.Get(command.StdoutPipe()))}
	command.Stderr = os.Stderr
	must.Do(command.Start())
	return p
}

func spaced(numbers []float64, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}

func (p *peer) ask(request string) (answer float64) {
	must.Get(fmt.Fprintln(p.requests, request))
	if _, err := fmt.Fscanln(p.answers, &answer); err != nil {
		panic(fmt.Errorf("%s did not answer %q: %w", p.command.Path, request, err))
	}
	return answer
}

// timed is a turn of one request that is answered in nanoseconds.
func (p *peer) timed(request string) turn {
	return func() time.Duration { return time.Duration(p.ask(request)) }
}

// steps is a turn of n steps, which gives the time of one.
func (p *peer) steps(n int) turn {
	all := p.timed(fmt.Sprint("step ", n))
	return func() time.Duration { return all() / time.Duration(n) }
}

func (p *peer) stop() {
	must.Do(p.requests.Close())
	must.Do(p.command.Wait())
}

// peerFolder has the peers' sources, and what was built or installed for them.
var peerFolder = sync.OnceValue(func() string {
	dir := filepath.Join(must.Get(os.UserCacheDir()), "molen-bench", "peers")
	must.Do(os.MkdirAll(dir, 0o750))
	for _, file := range must.Get(peerSources.ReadDir("peers")) {
		must.Do(os.WriteFile(filepath.Join(dir, file.Name()), must.Get(peerSources.ReadFile("peers/"+file.Name())), 0o600))
	}
	return dir
})

// prepare runs a command, and shows its output only if it fails.
func prepare(command *exec.Cmd, needs string) error {
	if output, err := command.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n%s", command.Args[0], err, output)
		return fmt.Errorf("not compared: it needs %s", needs)
	}
	return nil
}

var builtBullet = sync.OnceValues(func() (string, error) {
	program := filepath.Join(peerFolder(), "bullet")
	build := exec.Command("g++", "-O2", "-I/usr/include/bullet", "-o", program, program+".cpp", "-lBulletDynamics", "-lBulletCollision", "-lLinearMath")
	return program, prepare(build, "`apt install g++ libbullet-dev`")
})

func startBullet(arguments ...string) (*peer, error) {
	program, err := builtBullet()
	if err != nil {
		return nil, err
	}
	return startPeer(exec.Command(program, arguments...)), nil
}

// startNode runs one of the peers' scripts on a library, which is NAME@VERSION in npm. The
// script gets its folder as its argument.
func startNode(script, library string) (*peer, error) {
	if _, err := exec.LookPath("node"); err != nil {
		return nil, errNoNode
	}
	folder, err := installFromNPM(library)
	if err != nil {
		return nil, err
	}
	// Without Liftoff, V8 optimises all of a wasm file before it runs any.
	return startNodeWith("--no-liftoff", script, folder)
}

var errNoNode = errors.New("not compared: it needs node")

func startNodeWith(flag, script, argument string) (*peer, error) {
	if _, err := exec.LookPath("node"); err != nil {
		return nil, errNoNode
	}
	return startPeer(exec.Command("node", flag, filepath.Join(peerFolder(), script), argument)), nil
}

func installFromNPM(library string) (folder string, err error) {
	prefix, name := filepath.Join(peerFolder(), library), library[:strings.LastIndex(library, "@")]
	folder = filepath.Join(prefix, "node_modules", name)
	if _, err := os.Stat(filepath.Join(folder, "package.json")); err == nil {
		return folder, nil
	}
	install := exec.Command("npm", "install", "--prefix", prefix, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", library)
	return folder, prepare(install, "npm, to fetch "+library)
}
