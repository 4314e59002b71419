package lockstep

import (
	"errors"
	"fmt"
	"slices"

	"github.com/molen-sim/molen/lockstep/internal/wire"
)

// Terms only name a save. The room gets it from one peer that has loaded it, admits nobody
// until then, and keeps it for every peer that comes without it.
type roomSave struct {
	data   []byte  // as it travels; whole once save is set
	save   *save   // nil until it has come. Its keyframe is dropped when the match starts
	sender *Member // who has been asked for it
}

// lacksSave reports whether the terms name a save that has not come.
func (r *Room) lacksSave() bool {
	return r.terms != nil && r.terms.Save != SaveID{} && r.start.save == nil
}

// awaitsSave reports whether the member's handshake is held up by no fault of its own.
func (m *Member) awaitsSave() bool {
	return m.phase == roomOffered && m.room.lacksSave() && m.room.start.sender != m
}

// shareSave asks for the save or, once it is there, moves on those who waited for it.
func (r *Room) shareSave() {
	if r.lacksSave() {
		r.askForSave()
		return
	}
	for _, m := range r.members {
		switch {
		case m.phase != roomOffered || r.start.save == nil:
		case m.ready != nil:
			ready := *m.ready
			m.ready = nil
			if err := m.handleReady(ready); err != nil {
				m.dismiss(err.Error())
			}
		case !m.hasSave:
			m.hasSave, m.unsent = true, true
			m.restartHandshake()
			m.out.Flush() // a peer of 0.1.0 cannot read what follows, and should first see what the Offer has that is new
			m.out.AddState(wire.State{Purpose: wire.Start, Tick: r.firstTick(), Data: r.start.data})
		}
	}
}

func (r *Room) askForSave() {
	if sender := r.start.sender; sender != nil && sender.phase != roomGone {
		return
	}
	r.start = roomSave{}
	if i := slices.IndexFunc(r.members, func(m *Member) bool { return m.phase == roomOffered && m.ready != nil }); i >= 0 {
		r.start.sender = r.members[i]
		r.start.sender.restartHandshake()
		r.start.sender.send(wire.Want{Tick: r.firstTick()})
	}
}

func (m *Member) restartHandshake() {
	m.connected = m.room.now
	m.room.wake = min(m.room.wake, m.connected+m.room.options.HandshakeTimeout)
}

// takeSave takes a piece of the save.
func (m *Member) takeSave(piece wire.State) error {
	r, start := m.room, &m.room.start
	if start.sender != m {
		return errors.New("this peer sent a save that was not asked for")
	}
	if len(start.data)+len(piece.Data) > r.options.MaxStateBytes {
		return fmt.Errorf("the save is over the room's limit of %d bytes, when compressed", r.options.MaxStateBytes)
	}
	start.data = append(start.data, piece.Data...)
	if len(piece.Data) >= wire.MaxPiece/2 {
		m.restartHandshake()
	}
	if piece.More {
		return nil
	}
	saved, err := decodeSave(start.data, r.terms.Save)
	if err != nil {
		return err
	}
	if _, err := saved.match(r.terms.Match); err != nil {
		return err
	}
	start.save, start.sender = saved, nil
	playing := saved.playing(r.terms.Match.Seats)
	for i := range r.seats {
		seat := &r.seats[i]
		seat.seq, seat.inGame = saved.nextSeq[seat.name], playing.has(i)
	}
	for _, waiting := range r.members {
		if waiting.phase == roomOffered {
			waiting.restartHandshake()
		}
	}
	return nil
}
