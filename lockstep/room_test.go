package lockstep

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

func TestRoomRefusalsNameTheirCause(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{MaxSpectators: 1})
	first := r.join(wire.Hello{Authority: true})
	for reason, change := range map[string]func(*Grant, *wire.Hello, *wire.Ready){
		`script "ai" is gone`:         func(_ *Grant, _ *wire.Hello, g *wire.Ready) { g.Identity = kernel.Identity{StateFormat: 1}.JSON() },
		"tick rate is 60, not 50":     func(_ *Grant, _ *wire.Hello, g *wire.Ready) { g.TickRate = 60 },
		"tick rate is 0":              func(_ *Grant, _ *wire.Hello, g *wire.Ready) { g.TickRate = 0 },
		"seed is":                     func(_ *Grant, _ *wire.Hello, g *wire.Ready) { g.Seed = value.Int(1) },
		"checksum version is 2":       func(_ *Grant, _ *wire.Hello, g *wire.Ready) { g.ChecksumVersion = 2 },
		"has run 9 ticks":             func(_ *Grant, _ *wire.Hello, g *wire.Ready) { g.Have = 9 },
		`seat "p1" is taken`:          func(_ *Grant, h *wire.Hello, _ *wire.Ready) { h.Seat = "p1" },
		`no seat "p9"`:                func(_ *Grant, h *wire.Hello, _ *wire.Ready) { h.Seat = "p9" },
		"the match is gone":           func(_ *Grant, h *wire.Hello, _ *wire.Ready) { h.Key = "other.0.key" },
		"not allowed to be the autho": func(_ *Grant, h *wire.Hello, _ *wire.Ready) { h.Authority = true },
		"already has an authority":    func(g *Grant, h *wire.Hello, _ *wire.Ready) { g.Authority, h.Authority = true, true },
		`only allowed seat "p1"`:      func(g *Grant, h *wire.Hello, _ *wire.Ready) { g.Seat, h.Seat = "p1", "p2" },
		"only allowed to watch":       func(g *Grant, _ *wire.Hello, _ *wire.Ready) { g.Spectator = true },
		"are not the room's":          func(g *Grant, _ *wire.Hello, _ *wire.Ready) { g.Terms = &Terms{Match: r.terms.Match, Delay: 3} },
	} {
		grant, hello, ready := Grant{}, wire.Hello{}, r.game
		change(&grant, &hello, &ready)
		r.enter(grant, hello, ready).wantBye(reason)
	}
	future, mute := r.connect(Grant{}), r.connect(Grant{})
	future.notify(wire.Hello{Version: 99})
	future.wantBye("version 99")
	r.wait(31 * time.Second)
	mute.wantBye("handshake")
	r.join(wire.Hello{})
	r.join(wire.Hello{Spectator: true})
	r.join(wire.Hello{}).wantBye("all 2 seats are taken")
	r.join(wire.Hello{Spectator: true}).wantBye("the room is full")
	r.want("status", r.room.Status(), RoomStatus{Players: 2, Spectators: 1})
	r.wait(90 * time.Second)
	first.wantBye("nothing was heard")
}

func TestRoomDismissesOnlyWhoBreaksTheProtocol(t *testing.T) {
	for reason, messages := range map[string][]wire.Message{
		`type "$leave"`:          {roomInput(0, 1, 1, "$leave")},
		"seq 5":                  {roomInput(0, 5, 1, "go")},
		"too far ahead":          {wire.Input{Tick: 1000}},
		"came after":             {wire.Input{Tick: 3}, wire.Input{Tick: 3}},
		"not confirmed":          {wire.Checks{Sums: []uint64{1}}},
		"next is of tick 0":      {wire.Checks{Tick: 4, Sums: []uint64{1}}},
		"was not asked for":      {wire.State{Tick: 1, Data: []byte("x")}},
		"came out of turn: Want": {wire.Want{}},
	} {
		r := newRoomRig(t, 2, RoomOptions{})
		p := r.players(2)
		p[1].notify(messages...)
		p[1].wantBye(reason)
		r.play(5, p[0])
		r.want(reason, r.room.Status(), RoomStatus{Tick: 5, Players: 1})
	}
}

func TestRoomForgetsAMatchThatNeverStarted(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{})
	r.join(wire.Hello{}).notify(wire.Bye{})
	r.terms.Delay, r.game.TickRate = 5, 60
	p := r.join(wire.Hello{})
	r.want("delay", roomLast[wire.Offer](p).Terms.Get("delay"), 5)
	r.want("seq", roomLast[wire.Welcome](p).Seq, 1)
}

func TestRoomOrdersJoinsAndLeavesAmongCommands(t *testing.T) {
	r := newRoomRig(t, 3, RoomOptions{})
	a := r.join(wire.Hello{})
	r.join(wire.Hello{Seat: "p3"}).notify(wire.Bye{})
	r.want("standings before the start", len(roomHeard[wire.Standing](a)), 0)
	b := r.join(wire.Hello{Seat: "p2"})
	b.notify(roomInput(1, 1, 1, "go"))
	a.notify(roomInput(1, 1, 1, "go"))

	back := r.game
	back.Have = 1
	again := r.enter(Grant{}, wire.Hello{Key: roomLast[wire.Welcome](b).Key}, back)
	b.wantBye("another connection")
	r.want("welcome", roomLast[wire.Welcome](again), wire.Welcome{Seat: "p2", Key: roomLast[wire.Welcome](b).Key, Tick: 1, Seq: 4})
	r.seal(a)
	r.want("commands", a.commands(), "[0:0:0:$join 0:1:0:$join 0:2:0:$join 0:2:1:$leave 1:0:1:go 1:1:1:go 2:1:2:$leave 2:1:3:$join]")
	r.want("commands after returning", again.commands(), a.commands()[4:])
}

func TestRoomWaitsABoundedTimeAndThenKeepsRealTime(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{})
	p := r.players(2)
	r.wait(time.Minute) // nobody is charged while nobody is kept waiting
	p[0].notify(wire.Input{Tick: 60})
	r.wait(499 * time.Millisecond)
	r.want("ticks while waiting", r.room.Status().Tick, 0)
	r.wait(time.Millisecond)
	r.want("ticks in the burst", r.room.Status().Tick, roomMaxBurst)
	r.wait(10 * roomTestTick)
	r.want("ticks later", r.room.Status().Tick, roomMaxBurst+10)

	p[1].notify(roomInput(0, 1, wire.MaxCommands, "late"), roomInput(1, 1+wire.MaxCommands, 1, "spilt"))
	r.wait(2 * time.Second)
	commands := p[0].commands()
	r.want("late commands", commands[len(commands)-2:], "[14:1:64:late 15:1:65:spilt]")
	r.want("lead", roomLast[wire.Frame](p[1]).Lead, -59)

	p[1].notify(wire.Input{Tick: 61})
	p[0].notify(wire.Input{Tick: 70})
	r.wait(100 * time.Millisecond)
	r.want("ticks once it is waited for again", r.room.Status().Tick, 62)
}

func TestRoomBoundsABacklog(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{})
	p := r.players(2)
	r.play(300, p[0])
	for tick := range int64(300) {
		p[1].notify(roomInput(tick, 1+tick*wire.MaxCommands, wire.MaxCommands, strings.Repeat("x", 100)))
	}
	p[1].wantBye("bytes of commands waiting")
}

func TestRoomHistoryIsBounded(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{HistoryTicks: 50})
	p := r.players(2)
	r.play(200, p[0])
	p[1].wantBye("too far behind")
	r.want("ticks kept", len(r.room.history.ticks), 51)
	r.want("standing", roomLast[wire.Standing](p[0]).Settled, 199)

	r = newRoomRig(t, 2, RoomOptions{HistoryTicks: 50, HistoryBytes: 300 * roomEntryBytes})
	r.game.Restorable = false
	p = r.players(2)
	r.play(200, p...)
	r.want("frames for a late joiner", len(roomHeard[wire.Frame](r.join(wire.Hello{Spectator: true}))), 200)
	r.play(200, p...)
	r.join(wire.Hello{Spectator: true}).wantBye("can only be played from tick 0")
}

func TestRoomHealsFromTheNextPeerWhenOneIsSilent(t *testing.T) {
	r := newRoomRig(t, 3, RoomOptions{})
	p := r.players(3)
	r.play(2, p...)
	r.seal(p...)
	p[0].report(2, 7)
	p[1].report(2, 7)
	p[2].report(2, 8)
	r.want("asked", roomHeard[wire.Want](p[0]), "[{3}]")
	r.wait(5 * time.Second)
	r.want("standing of the odd peer", roomLast[wire.Standing](p[2]), wire.Standing{Agreed: 2, Settled: 2})
	p[1].notify(wire.State{Tick: 3, More: true, Data: []byte("ab")}, wire.State{Tick: 3, Data: []byte("c")})
	p[0].notify(wire.State{Tick: 3, Data: []byte("late")})
	r.want("heal", roomHeard[wire.State](p[2]), []wire.State{{Purpose: wire.Heal, Tick: 3, From: "p2", Sum: 7, Epoch: 1, Data: []byte("abc")}})
	p[2].report(3, 8) // of the epoch before
	r.want("standing once healed", roomLast[wire.Standing](p[2]), wire.Standing{Agreed: 3, Settled: 3})
	r.want("players", r.room.Status().Players, 3)
}

func TestRoomGivesUpOnAPeerThatKeepsGoingWrong(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{})
	judge, p := r.join(wire.Hello{Spectator: true, Authority: true}), r.players(2)
	for heals := range int64(roomMaxHealsAMinute + 1) {
		r.want("hung up", p[0].hungUp, false)
		tick := r.seal(p...)
		p[0].notify(wire.Checks{Epoch: heals, Tick: tick, Sums: []uint64{8}})
		judge.report(tick, 7)
		if !p[0].hungUp {
			judge.notify(wire.State{Tick: tick + 1, Data: []byte("x")})
		}
	}
	p[0].wantBye("10 heals in a minute")
}

func TestRoomDisputesWhatSpectatorsCannotDecide(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{})
	watcher, p := r.join(wire.Hello{Spectator: true}), r.players(2)
	r.seal(p...)
	watcher.report(0, 7)
	p[0].report(0, 7)
	p[1].report(0, 8)
	r.want("standing before the state", roomLast[wire.Standing](p[0]), wire.Standing{Disputed: true})
	p[1].notify(wire.State{Tick: 1, Data: []byte("b")})
	r.want("state", roomLast[wire.State](p[0]), wire.State{Purpose: wire.Dispute, Tick: 1, From: "p2", Sum: 8, Data: []byte("b")})
	r.want("agreed after it", roomLast[wire.Standing](p[0]).Agreed, 1)
	r.wait(5 * time.Second)
	r.want("state that never came", len(roomLast[wire.State](p[1]).Data), 0)
}

func TestRoomLateJoin(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{HistoryTicks: 10, MaxStateBytes: 4})
	p := r.players(2)
	r.play(20, p...)
	r.seal(p...)
	one, two := r.join(wire.Hello{Spectator: true}), r.join(wire.Hello{Spectator: true})
	p[0].notify(wire.State{Tick: 20, Data: []byte("abc")})
	for _, joiner := range []*roomPuppet{one, two} {
		r.want("state", roomLast[wire.State](joiner), wire.State{Purpose: wire.Join, Tick: 20, From: "p1", Sum: 7, Data: []byte("abc")})
		r.want("frames", roomHeard[wire.Frame](joiner), []wire.Frame{{Tick: 20}})
		joiner.notify(wire.Bye{})
	}
	third := r.join(wire.Hello{Spectator: true})
	p[0].notify(wire.State{Tick: 20, Data: []byte("abcde")})
	p[1].notify(wire.State{Tick: 20})
	third.wantBye("limit of 4 bytes")
}

func TestRoomRecordsAndEnds(t *testing.T) {
	var file bytes.Buffer
	r := newRoomRig(t, 2, RoomOptions{Record: func() (io.Writer, error) { return &file, nil }})
	summary := func() replay.Summary {
		recording, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
		r.want("opening", err, nil)
		return recording.Summary()
	}
	watcher, p := r.join(wire.Hello{Spectator: true}), r.players(2)
	r.play(10, p...)
	r.seal(p...)
	r.wait(time.Second)
	r.want("ticks with a verdict", summary().EndTick, 10)
	p[0].notify(wire.Bye{})
	p[1].member.Disconnect(r.now)
	r.want("ticks once empty", summary().EndTick, 11)
	r.wait(29 * time.Second)
	r.want("over while lingering", r.room.Status().Over, false)
	r.wait(time.Second)
	watcher.wantBye("the match is over")
	r.join(wire.Hello{}).wantBye("the match is over")
	r.want("closing", r.room.Close(""), nil)
	r.want("complete", summary().Complete, true)
}

func TestRoomPlaysOnWithoutItsRecording(t *testing.T) {
	full := errors.New("the disk is full")
	r := newRoomRig(t, 2, RoomOptions{Record: func() (io.Writer, error) { return nil, full }})
	p := r.players(2)
	r.play(3, p...)
	p[0].notify(wire.Bye{})
	p[1].notify(wire.Bye{})
	r.want("status", r.room.Status(), RoomStatus{Tick: 3, Over: true})
	r.want("noted", slices.Contains(r.notes, RoomNote{Kind: "recording-failed", Reason: full.Error()}), true)
	r.want("closing", r.room.Close(""), full)
}

func TestRoomRefusesASpectatorsInput(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{})
	watcher, p := r.join(wire.Hello{Spectator: true}), r.players(2)
	watcher.notify(roomInput(0, 1, 1, "go"))
	watcher.wantBye("a spectator may not")
	r.play(2, p...)
	r.want("commands", p[0].commands(), "[0:0:0:$join 0:1:0:$join]")
}
