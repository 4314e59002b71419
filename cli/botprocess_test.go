package cli_test

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/replay"
)

var platforms = flag.Bool("platforms", false, "also play a match between amd64, 386 and arm64 bots; needs linux/amd64 and qemu-aarch64")

const (
	duelScene = "../samples/duel/scene.json"
	patience  = time.Minute
)

// A transcript is output that a test reads while it is being written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

type process struct {
	t              *testing.T
	name           string
	stdout, stderr transcript
	done           chan struct{}
	code           int
	kill           func()
}

func startProcess(t *testing.T, command ...string) *process {
	t.Helper()
	p := &process{t: t, name: strings.Join(command, " "), done: make(chan struct{})}
	c := exec.Command(command[0], command[1:]...)
	c.Stdout, c.Stderr, c.Env = &p.stdout, &p.stderr, append(os.Environ(), "MOLEN_TOKEN=secret")
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(p.done)
		_ = c.Wait()
		p.code = c.ProcessState.ExitCode()
	}()
	p.kill = func() {
		_ = c.Process.Kill()
		<-p.done
	}
	t.Cleanup(p.kill)
	return p
}

func (p *process) output() string { return p.stderr.String() + p.stdout.String() }

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// await gives up early if the process ends.
func (p *process) await(what string, happened func() bool) {
	p.t.Helper()
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		if late := p.ended() || time.Since(began) > patience; happened() {
			return
		} else if late {
			p.t.Fatalf("%s\nwaited in vain for %s:\n%s", p.name, what, p.output())
		}
	}
}

// prints waits for a pattern, and returns its match.
func (p *process) prints(pattern string) string {
	p.t.Helper()
	re := regexp.MustCompile(pattern)
	p.await(pattern, func() bool { return re.MatchString(p.output()) })
	return re.FindString(p.output())
}

func (p *process) exits(code int, texts ...string) {
	p.t.Helper()
	if p.await("its end", p.ended); p.code != code {
		p.t.Fatalf("%s\nexit %d, want %d:\n%s", p.name, p.code, code, p.output())
	}
	for _, text := range texts {
		if !strings.Contains(p.output(), text) {
			p.t.Errorf("%s\nprinted no %q:\n%s", p.name, text, p.output())
		}
	}
}

func oneHash(t *testing.T, bots ...*process) (hash string) {
	t.Helper()
	for _, bot := range bots {
		bot.exits(0)
		_, own, _ := strings.Cut(strings.TrimSpace(bot.stdout.String()), "hash: ")
		if len(own) < 64 || hash != "" && own != hash {
			t.Fatalf("%s\nwant the hash %q:\n%s", bot.name, hash, bot.output())
		}
		hash = own
	}
	return hash
}

type relayProcess struct {
	*process
	url, records string
	quick        string // an overlay that raises the tick rate
}

func startRelay(t *testing.T) *relayProcess {
	t.Helper()
	r := &relayProcess{records: t.TempDir(), quick: filepath.Join(t.TempDir(), "quick.json")}
	if err := os.WriteFile(r.quick, []byte(`{"tickRate": 240}`), 0o644); err != nil {
		t.Fatal(err)
	}
	r.process = startProcess(t, "molen", "relay", "--addr", "127.0.0.1:0", "--record", r.records)
	r.url = "ws://" + r.prints(`127\.0\.0\.1:[1-9]\d*`)
	return r
}

func (r *relayProcess) bot(flags string) *process {
	r.t.Helper()
	return startProcess(r.t, append([]string{"molen", "bot", duelScene, "--with", r.quick, "--relay", r.url, "--room", "duel"}, strings.Fields(flags)...)...)
}

func (r *relayProcess) hasRecordedATick() bool {
	files, _ := filepath.Glob(filepath.Join(r.records, "*.mrec"))
	if len(files) == 0 {
		return false
	}
	data := must.Get(os.ReadFile(files[0]))
	recording, err := replay.Open(bytes.NewReader(data), int64(len(data))) // fails until the header is written
	return err == nil && recording.Summary().EndTick > 0
}

// replay replays the one recording.
func (r *relayProcess) replay(flags ...string) *process {
	r.t.Helper()
	return startProcess(r.t, append([]string{"molen", "replay", onlyReport(r.t, r.records, "*.mrec"), "--scene", duelScene}, flags...)...)
}

// replays waits for the relay to finish its recording, which must end on a hash.
func (r *relayProcess) replays(hash string, flags ...string) {
	r.t.Helper()
	r.prints("msg=recorded")
	r.replay(flags...).exits(0, "replay matches", hash)
}

func TestBotsFinishADuel(t *testing.T) {
	t.Parallel()
	r := startRelay(t)
	a, b := r.bot("--ticks 240 --seed 1"), r.bot("--ticks 240 --seed 2")
	hash := oneHash(t, a, b)
	r.replays(hash, "--with", r.quick)

	idle := startProcess(t, "molen", "sim", "run", duelScene, "--with", r.quick, "--ticks", "240", "--hash")
	if oneHash(t, idle) == hash {
		t.Error("the match ended as one that nobody plays")
	}
}

func TestSimRunUsesTheMatchOfAFixture(t *testing.T) {
	t.Parallel()
	const file = "../samples/duel/win.replay.json"
	fixture := startProcess(t, "molen", "replay", file)
	ticks, hash := strings.Fields(fixture.prints(`\d+ ticks`))[0], fixture.prints(`sha256:\w{64}`)
	run := []string{"molen", "sim", "run", duelScene, "--commands", file, "--ticks", ticks, "--hash"}
	startProcess(t, run...).exits(0, hash)
	if oneHash(t, startProcess(t, append(run, "--seed", "other")...)) == hash {
		t.Error("--seed changed nothing")
	}
}

func TestAKilledBotRejoins(t *testing.T) {
	t.Parallel()
	r := startRelay(t)
	survivor, victim := r.bot("--ticks 600 --seat p1"), r.bot("--ticks 600 --seat p2 --seed 2")
	victim.prints("playing in room")
	r.await("a tick to be recorded", r.hasRecordedATick)
	victim.kill()
	again := r.bot("--ticks 600 --seat p2 --seed 3")
	again.prints(`as p2 at tick [1-9]`)
	r.replays(oneHash(t, survivor, again), "--with", r.quick)
}

func TestAKilledRelayLeavesARecording(t *testing.T) {
	t.Parallel()
	r := startRelay(t)
	a, b := r.bot("--ticks 1000000 --reconnect 300ms"), r.bot("--ticks 1000000 --reconnect 0")
	a.prints("playing in room")
	sizes := map[int64]bool{0: true}
	r.await("its recording to grow", func() bool {
		files, _ := filepath.Glob(filepath.Join(r.records, "*.mrec"))
		for _, file := range files {
			if info, err := os.Stat(file); err == nil {
				sizes[info.Size()] = true
			}
		}
		return len(sizes) > 3
	})
	r.kill()
	a.exits(1, "the connection to the relay was lost at tick ", "gave up reconnecting after 300ms")
	b.exits(1, "the connection to the relay was lost at tick ")
	replay := r.replay("--with", r.quick)
	replay.exits(0)
	replay.prints(`[1-9]\d* ticks`)
}

func TestBotsOfThreePlatforms(t *testing.T) {
	if !*platforms {
		t.Skip("needs -platforms")
	}
	var commands [][]string
	for _, arch := range []string{"amd64", "386", "arm64"} {
		command := []string{filepath.Join(t.TempDir(), "molen-"+arch)}
		build := exec.Command("go", "build", "-ldflags=-s -w", "-o", command[0], "../cmd/molen")
		if build.Env = append(os.Environ(), "GOARCH="+arch); arch != "amd64" {
			build.Env = append(build.Env, "CGO_ENABLED=0")
		}
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("building for %s: %v\n%s", arch, err, out)
		}
		if arch == "arm64" {
			command = []string{"qemu-aarch64", command[0]}
		}
		commands = append(commands, command)
	}
	r := startRelay(t)
	var bots []*process
	for i, command := range commands {
		flags := strings.Fields("--room three --players 3 --ticks 240 --seed " + string(rune('1'+i)))
		bots = append(bots, startProcess(t, append(append(command, "bot", duelScene, "--relay", r.url), flags...)...))
	}
	r.replays(oneHash(t, bots...))
	for _, bot := range bots {
		bot.exits(0, "; 0 heals;") // healing would also end on one hash
		t.Log(bot.output())
	}
}
