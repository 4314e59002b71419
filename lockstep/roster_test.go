package lockstep

import (
	"strings"
	"testing"
	"time"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

func TestAKeptSeatIsNotGivenToAStranger(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{IdleTimeout: 2 * roomKeepSeat})
	keeper := func(key string) *roomPuppet {
		p := r.connect(Grant{})
		p.notify(wire.Hello{Version: wire.Version2, Terms: r.terms.JSON(), KeepSeats: true, Key: key}, r.game)
		return p
	}
	first := keeper("")
	r.want("alone", roomLast[wire.Roster](first).Present, 0b01)
	second := keeper("")
	r.want("both", roomLast[wire.Roster](first).Present, 0b11)

	second.member.Disconnect(r.now)
	r.want("one has left", roomLast[wire.Roster](first).Present, 0b01)
	r.join(wire.Hello{}).wantBye("the room is full")
	second = keeper(roomLast[wire.Welcome](second).Key)
	r.want("its own seat", roomLast[wire.Welcome](second).Seat, "p2")

	second.member.Disconnect(r.now)
	r.wait(roomKeepSeat)
	stranger := r.join(wire.Hello{})
	r.want("in the end", roomLast[wire.Welcome](stranger).Seat, "p2")
	r.want("rosters for a peer that did not ask", len(roomHeard[wire.Roster](stranger)), 0)
}

func TestTheGameDoesNotHearOfAPlayerWhoIsSoonBack(t *testing.T) {
	keeper := func(r *roomRig, seat, key string) *roomPuppet {
		p := r.connect(Grant{})
		p.notify(wire.Hello{Version: wire.Version2, Terms: r.terms.JSON(), KeepSeats: true, Seat: seat, Key: key}, r.game)
		return p
	}
	lose := func(p *roomPuppet, d time.Duration) (key string) {
		p.member.Disconnect(p.rig.now)
		p.rig.wait(d)
		return roomLast[wire.Welcome](p).Key
	}
	for _, c := range []struct {
		name, want string
		do         func(r *roomRig, p *roomPuppet)
	}{
		{"a reload", "$join", func(r *roomRig, p *roomPuppet) {
			keeper(r, "", lose(p, roomLeaveGrace-time.Second))
			r.wait(roomLeaveGrace)
		}},
		{"a second connection", "$join", func(r *roomRig, p *roomPuppet) { keeper(r, "", roomLast[wire.Welcome](p).Key) }},
		{"gone", "$join $leave", func(_ *roomRig, p *roomPuppet) { lose(p, roomLeaveGrace) }},
		{"back late", "$join $leave $join", func(r *roomRig, p *roomPuppet) { keeper(r, "", lose(p, roomLeaveGrace)) }},
		{"another player", "$join $leave $join", func(r *roomRig, p *roomPuppet) {
			lose(p, time.Second)
			keeper(r, "p1", "")
		}},
		{"on purpose", "$join $leave", func(_ *roomRig, p *roomPuppet) { p.notify(wire.Bye{}) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRoomRig(t, 2, RoomOptions{})
			p, other := keeper(r, "", ""), r.join(wire.Hello{})
			c.do(r, p)
			r.seal(other)
			var heard []string
			for _, command := range other.commands() {
				if parts := strings.Split(command, ":"); parts[1] == "0" {
					heard = append(heard, parts[3])
				}
			}
			r.want("the seat's commands", strings.Join(heard, " "), c.want)
		})
	}
}
