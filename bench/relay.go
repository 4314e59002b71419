package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	relayRooms, relaySeats = 200, 4
	relayTickRate          = 30
	// relayHistory is short, so that rooms fill it before memory is first read.
	relayHistory = 150
	relayWarmUp  = 9 * time.Second
	relaySpan    = 15 * time.Second
	trafficSpan  = 3 * time.Second
)

// A relayProcess is `molen relay`, recording, apart from its players' heap.
type relayProcess struct {
	command *exec.Cmd
	url     string
}

func relayLoad() []row {
	dir := must(os.MkdirTemp("", "molen-bench"))
	defer func() { must(0, os.RemoveAll(dir)) }()
	relay := startRelay(dir)
	defer func() {
		_ = relay.command.Process.Kill() // Windows has no gentler way, and the files are not wanted
		_ = relay.command.Wait()
	}()
	return append(relay.traffic(), relay.manyRooms()...)
}

func startRelay(dir string) relayProcess {
	molen := filepath.Join(dir, "molen.exe")
	must(exec.Command("go", "build", "-o", molen, "github.com/molen-sim/molen/cmd/molen").Output())
	command := exec.Command(molen, "relay", "--addr", "127.0.0.1:0", "--record", dir, "--history-ticks", fmt.Sprint(relayHistory))
	command.Env = append(os.Environ(), "MOLEN_TOKEN=")
	out := must(command.StdoutPipe())
	must(0, command.Start())
	line := must(bufio.NewReader(out).ReadString('\n'))
	return relayProcess{command, "http://" + strings.TrimPrefix(strings.TrimSpace(line), "listening on ws://")}
}

// metrics reads the relay's page, and returns a way to look into it. What this
// platform does not give is NaN.
func (p relayProcess) metrics() func(name string) float64 {
	response := must(http.Get(p.url + "/metrics"))
	defer response.Body.Close()
	page := string(must(io.ReadAll(response.Body)))
	return func(name string) float64 {
		if found := regexp.MustCompile(`(?m)^` + name + ` (\S+)$`).FindStringSubmatch(page); found != nil {
			return must(strconv.ParseFloat(found[1], 64))
		}
		return math.NaN()
	}
}

func (p relayProcess) manyRooms() []row {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var tables []*table
	for i := range relayRooms {
		tables = append(tables, seatTable(ctx, fmt.Sprint(p.url, "/rooms/", i), 10, 3))
	}
	startTables(ctx, tables)
	time.Sleep(relayWarmUp)
	for _, t := range tables {
		t.tally()
	}
	early, began := p.metrics(), time.Now()
	time.Sleep(relaySpan)
	late, span := p.metrics(), time.Since(began).Seconds()
	var delays []time.Duration
	for _, t := range tables {
		delays = append(delays, t.tally().delays...)
	}
	if len(delays) == 0 {
		panic("no tick was confirmed")
	}
	slices.Sort(delays)
	const heap, cpu = "go_gc_heap_live_bytes", "process_cpu_seconds_total"
	n, work := len(delays), fmt.Sprintf("%d rooms of %d players at %d Hz", relayRooms, relaySeats, relayTickRate)
	return []row{
		{work + ": from a tick's last input to its frame, 99th percentile", ratio(delays[n*99/100], time.Second/relayTickRate), " ticks", atMost(0.5),
			fmt.Sprintf("%s; median %s, worst %s; the players share the cores", brief(delays[n*99/100]), brief(delays[n/2]), brief(delays[n-1]))},
		{"The same: ticks confirmed for each player", float64(n) / span / (relayRooms * relaySeats), " a second", atLeast(relayTickRate - 1),
			fmt.Sprintf("the relay used %.2f cores", (late(cpu)-early(cpu))/span)},
		{fmt.Sprintf("The same: the relay's live heap %v later, with a full history of %d ticks", relaySpan, relayHistory), late(heap) / early(heap), "×", atMost(1.1),
			fmt.Sprintf("%.1f MB, then %.1f MB; %.0f collections between", early(heap)/1e6, late(heap)/1e6,
				late("go_gc_duration_seconds_count")-early("go_gc_duration_seconds_count"))},
	}
}

// traffic is counted by the tick, so that a busy machine cannot flatter it.
func (p relayProcess) traffic() (rows []row) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	cases := []struct{ entities, every int }{{10, 3}, {5000, 3}, {10, 1}}
	var tables []*table
	for i, c := range cases {
		tables = append(tables, seatTable(ctx, fmt.Sprint(p.url, "/rooms/traffic-", i), c.entities, c.every))
	}
	startTables(ctx, tables)
	time.Sleep(2 * time.Second)
	for _, t := range tables {
		t.tally()
	}
	time.Sleep(trafficSpan)
	for i, c := range cases {
		got := tables[i].tally()
		rate := func(bytes int) float64 { return float64(bytes) / float64(len(got.delays)) * relayTickRate / 1000 }
		rows = append(rows, row{
			fmt.Sprintf("Payload for each of %d players, the larger way: %d entities, %d commands a second each", relaySeats, c.entities, relayTickRate/c.every),
			rate(max(got.up, got.down)), " kB/s", atMost(2), fmt.Sprintf("%.2f up, %.2f down", rate(got.up), rate(got.down)),
		})
	}
	return rows
}
