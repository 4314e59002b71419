// Command crowd is the load of the relay's benchmark: rooms of players who speak
// the protocol and run no game, so that the cores go to the relay. Each sends a
// packet a tick, as a session does that is advanced once a tick, over a WebSocket of
// its own, and decodes all that it is sent.
//
// To leave the relay a core, one goroutine sends for all rooms, and one for each room
// reads its players' sockets in turn. A frame has arrived only once it is read, so
// that can add to its delay and never take from it.
//
// It prints a line when the warm-up is over, and at the end how many frames came
// since, and the median, 99th percentile and worst of their delays in nanoseconds.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"sync"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

const seats, tickRate, window, commandEvery = 4, 30, 8, 3

var sticks = func() (all [255]value.Value) {
	for n := range all {
		all[n] = value.Object(value.M("x", value.Int(n*37%255-127)), value.M("z", value.Int(n*91%255-127)))
	}
	return all
}()

type room struct {
	players [seats]player

	mu       sync.Mutex
	lastSent []time.Time // for each tick, when its last input went
	delays   []time.Duration
}

type player struct {
	socket  *socket
	in      wire.Decoder
	out     wire.Outbox
	checked int64

	// Under the room's lock.
	started            bool
	epoch, seq, frames int64
}

func main() {
	relay := flag.String("relay", "", "the relay's URL")
	count := flag.Int("rooms", 200, "how many rooms")
	warmUp := flag.Duration("warm-up", time.Second, "how long to play before measuring")
	span := flag.Duration("span", time.Second, "how long to measure")
	flag.Parse()
	rooms := make([]room, *count)
	for i := range rooms {
		rooms[i].enter(fmt.Sprint(*relay, "/rooms/", i))
	}
	go play(rooms)
	time.Sleep(*warmUp)
	takeDelays(rooms)
	fmt.Println("warm")
	time.Sleep(*span)
	delays := takeDelays(rooms)
	slices.Sort(delays)
	n := len(delays)
	if n == 0 {
		log.Fatal("no frame came")
	}
	fmt.Printf("%d %d %d %d\n", n, delays[n/2], delays[n*99/100], delays[n-1])
}

func takeDelays(rooms []room) (all []time.Duration) {
	for i := range rooms {
		r := &rooms[i]
		r.mu.Lock()
		all, r.delays = append(all, r.delays...), nil
		r.mu.Unlock()
	}
	return all
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func (r *room) enter(url string) {
	terms := lockstep.Terms{Match: kernel.Match{Seats: lockstep.Seats(seats)}, Window: window}
	for i := range r.players {
		p := &r.players[i]
		p.socket = dial(url)
		p.out.Send = p.socket.write
		p.out.Add(wire.Hello{Version: wire.Version, Terms: terms.JSON()})
		p.out.Add(wire.Ready{Identity: value.Object(), Seed: value.Int(0), TickRate: tickRate, ChecksumVersion: kernel.ChecksumVersion, Restorable: true})
		p.out.Flush()
	}
	go r.listen()
}

func (r *room) listen() {
	for frames := int64(0); ; frames++ {
		for i := range r.players {
			for p := &r.players[i]; !p.started || p.frames < frames; {
				r.receive(p)
			}
		}
	}
}

func (r *room) receive(p *player) {
	packet := p.socket.read()
	arrived := time.Now()
	messages, err := p.in.Decode(packet)
	check(err)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, message := range messages {
		switch m := message.(type) {
		case wire.Welcome:
			p.epoch, p.seq = m.Epoch, m.Seq
		case wire.Standing:
			p.started = true
		case wire.Frame:
			p.frames++
			if m.Tick < int64(len(r.lastSent)) { // or the room gave up waiting, and the count falls short
				r.delays = append(r.delays, arrived.Sub(r.lastSent[m.Tick]))
			}
		case wire.Bye:
			log.Fatal(m.Reason)
		}
	}
}

// play spreads the rooms' starts over a second and their ticks over a tick, as
// those of unrelated matches fall.
func play(rooms []room) {
	began, gap := time.Now(), time.Second/tickRate/time.Duration(len(rooms))
	for turn := 0; ; turn++ {
		time.Sleep(time.Duration(turn)*gap - time.Since(began))
		if round, i := turn/len(rooms), turn%len(rooms); round >= i%tickRate {
			rooms[i].send()
		}
	}
}

func (r *room) send() {
	if !r.prepare() {
		return
	}
	for i := range r.players {
		if i == seats-1 {
			r.mu.Lock()
			r.lastSent = append(r.lastSent, time.Now())
			r.mu.Unlock()
		}
		r.players[i].out.Flush()
	}
}

// prepare fills each player's packet, unless one of them must wait.
func (r *room) prepare() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	tick := int64(len(r.lastSent))
	for i := range r.players {
		if p := &r.players[i]; !p.started || tick >= p.frames+window {
			return false
		}
	}
	for i := range r.players {
		p, n := &r.players[i], tick+int64(i)
		input, checks := wire.Input{Tick: tick}, wire.Checks{Epoch: p.epoch, Tick: p.checked}
		if n%commandEvery == 0 {
			input.Commands = []wire.Command{{Seq: p.seq, Type: "move", Payload: sticks[n%int64(len(sticks))]}}
			p.seq++
		}
		p.out.Add(input)
		for ; p.checked < p.frames; p.checked++ {
			checks.Sums = append(checks.Sums, uint64(p.checked)*0x9e3779b97f4a7c15)
		}
		if len(checks.Sums) > 0 {
			p.out.Add(checks)
		}
		if n%tickRate == 0 {
			p.out.Add(wire.Ping{Stamp: tick})
		}
	}
	return true
}
