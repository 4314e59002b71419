package lockstep

import (
	"testing"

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
