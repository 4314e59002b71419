package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/lockstep"
)

const (
	relayRooms, relaySeats = 200, 4
	relayTickRate          = 30
	// relayHistory is short, so that rooms fill it before memory is first read.
	relayHistory   = 150
	relayWarmUp    = 9 * time.Second
	relaySpan      = 15 * time.Second
	relayWatch     = relaySpan - time.Second // ends while every room still plays
	trafficSeconds = 5
)

// A relayProcess is `molen relay`, recording, apart from its players' heap.
type relayProcess struct {
	command *exec.Cmd
	url     string
}

func relayLoad() []row {
	dir := must.Get(os.MkdirTemp("", "molen-bench"))
	defer func() { must.Do(os.RemoveAll(dir)) }()
	relay := startRelay(dir)
	defer func() {
		_ = relay.command.Process.Kill() // Windows has no gentler way, and the files are not wanted
		_ = relay.command.Wait()
	}()
	return append(relay.traffic(), relay.manyRooms(dir)...)
}

func startRelay(dir string) relayProcess {
	must.Do(os.Unsetenv("MOLEN_TOKEN")) // the players have none
	command := exec.Command(buildCommand(dir, "cmd/molen"), "relay", "--addr", "127.0.0.1:0", "--record", dir, "--history-ticks", fmt.Sprint(relayHistory))
	command.Env = append(os.Environ(), "GOMAXPROCS=1") // a core for the relay, and one for the players
	out := must.Get(command.StdoutPipe())
	must.Do(command.Start())
	line := must.Get(bufio.NewReader(out).ReadString('\n'))
	return relayProcess{command, strings.TrimPrefix(strings.TrimSpace(line), "listening on ")}
}

// metrics reads the relay's page, and returns a way to look into it. What this
// platform does not give is NaN.
func (p relayProcess) metrics() func(name string) float64 {
	response := must.Get(http.Get("http" + strings.TrimPrefix(p.url, "ws") + "/metrics"))
	defer response.Body.Close()
	page := string(must.Get(io.ReadAll(response.Body)))
	return func(name string) float64 {
		if found := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(page); found != nil {
			return must.Get(strconv.ParseFloat(found[1], 64))
		}
		return math.NaN()
	}
}

func (p relayProcess) manyRooms(dir string) []row {
	const heap, cpu, collections = "go_gc_heap_live_bytes", "process_cpu_seconds_total", "go_gc_duration_seconds_count"
	crowd := exec.Command(buildCommand(dir, "lockstep/relay/internal/crowd"),
		"-relay", p.url, "-rooms", fmt.Sprint(relayRooms), "-warm-up", relayWarmUp.String(), "-span", relaySpan.String())
	crowd.Stderr, crowd.Env = os.Stderr, append(os.Environ(), "GOMAXPROCS=1", "GOGC=100")
	out := bufio.NewReader(must.Get(crowd.StdoutPipe()))
	must.Do(crowd.Start())
	must.Get(out.ReadString('\n'))
	early, end := p.metrics(), time.Now().Add(relayWatch)
	settled := early // the live heap is that of the last collection, so wait for one with full histories
	for settled(collections) == early(collections) && time.Until(end) > time.Second {
		time.Sleep(time.Second)
		settled = p.metrics()
	}
	time.Sleep(time.Until(end))
	late := p.metrics()
	var frames float64
	var median, p99, worst time.Duration
	must.Get(fmt.Fscan(out, &frames, &median, &p99, &worst))
	must.Do(crowd.Wait())

	work := fmt.Sprintf("%d rooms of %d players at %d Hz", relayRooms, relaySeats, relayTickRate)
	return []row{
		{work + ": from a tick's last input to its frame, 99th percentile", ratio(p99, time.Second/relayTickRate), " ticks", atMost(0.5),
			fmt.Sprintf("%s; median %s, worst %s; the players run no game, but share the cores", brief(p99), brief(median), brief(worst))},
		{"The same: ticks confirmed for each player", frames / relaySpan.Seconds() / (relayRooms * relaySeats), " a second", atLeast(relayTickRate - 1),
			fmt.Sprintf("the relay used %.2f cores", (late(cpu)-early(cpu))/relayWatch.Seconds())},
		{fmt.Sprintf("The same: the relay's live heap some collections later, with a full history of %d ticks", relayHistory), late(heap) / settled(heap), "×", atMost(1.1),
			fmt.Sprintf("%.1f MB, then %.1f MB; %.0f collections between", settled(heap)/1e6, late(heap)/1e6, late(collections)-settled(collections))},
	}
}

// traffic is counted by the tick, so that a busy machine cannot flatter it.
func (p relayProcess) traffic() (rows []row) {
	cases := []struct{ entities, every int }{{10, 3}, {5000, 3}, {10, 1}}
	stats := make([][relaySeats]lockstep.Stats, len(cases))
	var players sync.WaitGroup
	for i, c := range cases {
		for seat := range relaySeats {
			players.Go(func() { stats[i][seat] = playMover(p.url, fmt.Sprint("traffic-", i), c.entities, c.every) })
		}
	}
	players.Wait()
	for i, c := range cases {
		var up, down float64
		for _, s := range stats[i] {
			up, down = max(up, float64(s.BytesSent)/trafficSeconds/1000), max(down, float64(s.BytesReceived)/trafficSeconds/1000)
		}
		work := fmt.Sprintf("Payload for each of %d players, the larger way: %d entities, %d commands a second each", relaySeats, c.entities, relayTickRate/c.every)
		rows = append(rows, row{work, max(up, down), " kB/s", atMost(2), fmt.Sprintf("%.2f up, %.2f down, joining included", up, down)})
	}
	return rows
}
