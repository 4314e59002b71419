// Command crowd is the load of the relay's benchmark: rooms of players who speak
// the protocol and run no game, so that the cores go to the relay. Each sends a
// packet a tick, as a session does that is advanced once a tick.
//
// It prints a line when the warm-up is over, and at the end how many frames came
// since, and the median, 99th percentile and worst of their delays in nanoseconds.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

const seats, tickRate, window, commandEvery = 4, 30, 8, 3

type room struct {
	players [seats]player

	mu       sync.Mutex
	lastSent []time.Time // for each tick, when its last input went
	delays   []time.Duration
}

type player struct {
	conn    *websocket.Conn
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
	for i := range rooms { // their ticks fall evenly, as those of unrelated matches do
		time.AfterFunc(time.Duration(i)*time.Second/time.Duration(*count), rooms[i].play)
	}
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
		conn, _, err := websocket.Dial(context.Background(), url, &websocket.DialOptions{Subprotocols: []string{"molen.v1"}})
		check(err)
		p := &r.players[i]
		p.conn, p.out.Send = conn, func(packet []byte) { check(conn.Write(context.Background(), websocket.MessageBinary, packet)) }
		p.out.Add(wire.Hello{Version: wire.Version, Terms: terms.JSON()})
		p.out.Add(wire.Ready{Identity: value.Object(), Seed: value.Int(0), TickRate: tickRate, ChecksumVersion: kernel.ChecksumVersion, Restorable: true})
		p.out.Flush()
		go r.listen(p)
	}
}

func (r *room) listen(p *player) {
	var in wire.Decoder
	for {
		_, packet, err := p.conn.Read(context.Background())
		check(err)
		arrived := time.Now()
		messages, err := in.Decode(packet)
		check(err)
		r.mu.Lock()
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
		r.mu.Unlock()
	}
}

func (r *room) play() {
	for range time.Tick(time.Second / tickRate) {
		if !r.prepare() {
			continue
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
			stick := value.Object(value.M("x", value.Int(n*37%255-127)), value.M("z", value.Int(n*91%255-127)))
			input.Commands = []wire.Command{{Seq: p.seq, Type: "move", Payload: stick}}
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
