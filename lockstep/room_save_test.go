package lockstep

import (
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/lockstep/internal/wire"
	"github.com/molen-sim/molen/value"
)

func emptySave(seed int) *keyframe.Keyframe {
	return must.Get(keyframe.Take(must.Get(kernel.New(kernel.Config{Seed: value.Int(seed)}))))
}

// bring connects a peer that says it has loaded the save of the rig's terms.
func (r *roomRig) bring() *roomPuppet {
	p := r.connect(Grant{})
	p.notify(wire.Hello{Version: wire.Version2, Terms: r.terms.JSON(), Save: r.terms.Save.SHA256}, r.game)
	return p
}

func (p *roomPuppet) upload(data []byte) {
	p.out.AddState(wire.State{Purpose: wire.Start, Data: data})
	p.out.Flush()
}

func TestRoomTakesOnlyTheSaveThatItsTermsName(t *testing.T) {
	right := emptySave(1)
	for want, data := range map[string][]byte{
		"the terms name":          deflate(emptySave(2).Bytes()),
		"the save is damaged":     []byte("not Zstandard"),
		"the save: ":              deflate([]byte("{}")),
		"the limit of 16777216":   deflate(make([]byte, maxSaveBytes+1)),
		"limit of 600000 bytes, ": make([]byte, 600_001),
	} {
		r := newRoomRig(t, 2, RoomOptions{MaxStateBytes: 600_000})
		r.terms = must.Get(r.terms.From(right))
		wrong, honest, eager := r.bring(), r.bring(), r.bring()
		r.want("requests to the second", len(roomHeard[wire.Want](honest)), 0)
		eager.upload(deflate(right.Bytes()))
		eager.wantBye("not asked for")
		wrong.upload(data)
		wrong.wantBye(want)
		r.want("players before the save", r.room.Status().Players, 0)
		roomLast[wire.Want](honest)
		honest.upload(deflate(right.Bytes()))
		r.want("the seat", roomLast[wire.Welcome](honest).Seat, "p1")
	}
}

func TestRoomAdmitsNoPeerThatPassesOverItsSave(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{})
	r.terms = must.Get(r.terms.From(emptySave(1)))
	r.join(wire.Hello{}).wantBye("which this peer has not loaded")
}

// A peer of 0.1.0 refuses a whole packet for one message that it does not know. Alone in its
// packet, the Offer lets it name the key of the terms that is new to it.
func TestTheOfferOfASaveHasItsOwnPacket(t *testing.T) {
	r := newRoomRig(t, 2, RoomOptions{})
	r.terms = must.Get(r.terms.From(emptySave(1)))
	r.bring().upload(deflate(emptySave(1).Bytes()))
	var packets [][]byte
	r.room.Connect(0, Grant{}, func(p []byte) { packets = append(packets, p) }, func() {}).
		Receive(0, new(wire.Encoder).Append(nil, wire.Hello{Version: wire.Version}))
	r.want("the first packet", must.Get(new(wire.Decoder).Decode(packets[0])), []wire.Message{wire.Offer{Terms: r.terms.JSON()}})
}

func TestASessionStatesVersion2OnlyIfItNeedsIt(t *testing.T) {
	build := func(kernel.Match) (*kernel.World, error) { return kernel.New(kernel.Config{}) }
	for _, c := range []struct {
		opts    Options
		version int64
	}{{Options{Seats: []string{"p2"}}, 1}, {Options{Spectator: true}, 1}, {Options{Seats: []string{"", ""}}, 2}, {Options{Save: emptySave(1)}, 2}} {
		c.opts.Build = build
		s := must.Get(NewSession(c.opts))
		s.Connect(func(packet []byte) {
			if hello := must.Get(new(wire.Decoder).Decode(packet))[0].(wire.Hello); hello.Version != c.version {
				t.Errorf("%+v sends %+v", c.opts, hello)
			}
		})
		const refusalOf010 = "this peer speaks protocol version 2, and the room speaks version 1"
		if err := s.Receive(0, new(wire.Encoder).Append(nil, wire.Bye{Reason: refusalOf010})); !strings.Contains(err.Error(), "need a newer relay") {
			t.Errorf("got %v", err)
		}
	}
}
