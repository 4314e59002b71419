package lockstep

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

const roomTestTick = 20 * time.Millisecond

// A roomRig is a room whose peers are the test itself.
type roomRig struct {
	*testing.T
	room  *Room
	now   time.Duration
	terms Terms
	game  wire.Ready
	notes []RoomNote
}

type roomPuppet struct {
	rig          *roomRig
	member       *Member
	out          wire.Outbox
	lastReceived []wire.Message
	hungUp       bool
}

func newRoomRig(t *testing.T, seats int, options RoomOptions) *roomRig {
	r := &roomRig{T: t, terms: Terms{Match: kernel.Match{Seats: Seats(seats)}}}
	identity := kernel.Identity{StateFormat: 1, Parts: map[string]string{`script "ai"`: "a"}}
	r.game = wire.Ready{Identity: identity.JSON(), Seed: value.String("s"), TickRate: 50, ChecksumVersion: 1, Restorable: true}
	options.Nonce, options.OnNote = t.Name(), func(n RoomNote) { r.notes = append(r.notes, n) }
	r.room = NewRoom(options)
	return r
}

func (r *roomRig) connect(g Grant) *roomPuppet {
	p := &roomPuppet{rig: r}
	var in wire.Decoder
	p.member = r.room.Connect(r.now, g, func(packet []byte) {
		messages, err := in.Decode(packet)
		if err != nil {
			r.Fatal(err)
		}
		p.lastReceived = append(p.lastReceived, messages...)
	}, func() { p.hungUp = true })
	p.out.Send = func(packet []byte) { p.member.Receive(r.now, packet) }
	return p
}

func (r *roomRig) enter(g Grant, hello wire.Hello, ready wire.Ready) *roomPuppet {
	p := r.connect(g)
	hello.Version, hello.Terms = wire.Version, r.terms.JSON()
	p.notify(hello, ready)
	return p
}

func (r *roomRig) join(hello wire.Hello) *roomPuppet {
	return r.enter(Grant{Authority: true}, hello, r.game)
}

func (r *roomRig) players(n int) (players []*roomPuppet) {
	for range n {
		players = append(players, r.join(wire.Hello{}))
	}
	return players
}

// wait calls the room only when it asks to be called.
func (r *roomRig) wait(d time.Duration) {
	for end := r.now + d; ; {
		next := r.room.Advance(r.now)
		if next <= r.now {
			r.Fatalf("at %v the room wants a call at %v", r.now, next)
		}
		r.now = min(next, end)
		if next > end {
			return
		}
	}
}

// play has the players cover some ticks in real time, and report a checksum of 7.
func (r *roomRig) play(ticks int, players ...*roomPuppet) {
	for range ticks {
		tick := r.seal(players...)
		for _, p := range players {
			p.report(tick, 7)
		}
	}
}

func (r *roomRig) seal(players ...*roomPuppet) int64 {
	tick := r.room.Status().Tick
	for _, p := range players {
		p.notify(wire.Input{Tick: tick})
	}
	for i := 0; i == 0 || i < 50 && r.room.Status().Tick == tick; i++ {
		r.wait(roomTestTick)
	}
	return tick
}

func (r *roomRig) want(what string, got, want any) {
	r.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.Fatalf("%s: got %v, want %v\nnotes: %v", what, got, want, r.notes)
	}
}

func (p *roomPuppet) notify(messages ...wire.Message) {
	for _, m := range messages {
		p.out.Add(m)
	}
	p.out.Flush()
}

func (p *roomPuppet) report(tick int64, sums ...uint64) {
	p.notify(wire.Checks{Tick: tick, Sums: sums})
}

func roomHeard[M wire.Message](p *roomPuppet) (all []M) {
	for _, m := range p.lastReceived {
		if m, ok := m.(M); ok {
			all = append(all, m)
		}
	}
	return all
}

func roomLast[M wire.Message](p *roomPuppet) M {
	p.rig.Helper()
	all := roomHeard[M](p)
	if len(all) == 0 {
		p.rig.Fatalf("no %T among %v", *new(M), p.lastReceived)
	}
	return all[len(all)-1]
}

func (p *roomPuppet) wantBye(reason string) {
	p.rig.Helper()
	if bye := roomLast[wire.Bye](p); !strings.Contains(bye.Reason, reason) || !p.hungUp {
		p.rig.Errorf("got %q (hung up: %v), want %q", bye.Reason, p.hungUp, reason)
	}
}

// commands lists what the frames held, as TICK:SEAT:SEQ:TYPE.
func (p *roomPuppet) commands() (all []string) {
	for _, f := range roomHeard[wire.Frame](p) {
		for _, c := range f.Commands {
			all = append(all, fmt.Sprintf("%d:%d:%d:%s", f.Tick, c.Seat, c.Seq, c.Type))
		}
	}
	return all
}

func roomInput(tick, seq int64, n int, commandType string) wire.Input {
	input := wire.Input{Tick: tick}
	for i := range int64(n) {
		input.Commands = append(input.Commands, wire.Command{Seq: seq + i, Type: commandType, Payload: value.Null()})
	}
	return input
}
