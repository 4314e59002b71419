package feed

import (
	"slices"

	"github.com/molen-sim/molen/host/hud"
)

// A hudFeed is what a feed keeps once it is asked for the hud.
type hudFeed struct {
	seats  []string
	reader *hud.Reader // nil if the world has no hud
	stale  bool        // the world or the seats may have changed since the last frame
	// In a match: the ending before each recent tick, modulo historyTicks, and the last confirmed.
	endings   []pastEnding
	confirmed hud.Ending
}

type pastEnding struct {
	hud.Ending
	tick  int64
	valid bool
}

// ShowHUD has every later frame hold the scene's hud, as the players at some seats see it. A
// seat is the source of a player's commands, and a spectator has none. Call it again when the
// seats change; with the same seats it does nothing.
func (f *Feed) ShowHUD(seats ...string) {
	if f.hud == nil || !slices.Equal(f.hud.seats, seats) {
		f.hud = &hudFeed{seats: slices.Clone(seats)}
		f.startHUD()
	}
}

// startHUD forgets all but the seats.
func (f *Feed) startHUD() {
	if f.hud == nil || f.world == nil {
		return
	}
	*f.hud = hudFeed{seats: f.hud.seats}
	if block := hud.Of(f.world); block != nil {
		f.hud.reader = hud.NewReader(block, f.world)
		if f.confirmed != nil {
			f.hud.endings = make([]pastEnding, historyTicks)
		}
	}
	f.noteHUD()
}

// noteHUD follows any change to the world. A confirmed state is gone by the time it is known
// to be one, so a match notes the ending of every state.
func (f *Feed) noteHUD() {
	h := f.hud
	if h == nil || h.reader == nil {
		return
	}
	h.stale = true
	if tick := f.world.Tick(); h.endings != nil && f.world.Fault() == nil {
		h.endings[tick%historyTicks] = pastEnding{h.reader.Ending(h.seats...), tick, true}
	}
}

func (f *Feed) readHUD() {
	h, before := f.hud, f.frame.HUD
	switch {
	case h == nil:
	case h.reader == nil:
		f.frame.HUD = nil
	case f.world.Fault() == nil: // or else the tick is half done
		if h.endings != nil {
			tick := max(min(f.confirmed(), f.tick), 0)
			if past := &h.endings[tick%historyTicks]; past.valid && past.tick == tick && past.Ending != h.confirmed {
				h.confirmed, h.stale = past.Ending, true
			}
		}
		if h.stale {
			f.fillHUD()
		}
	}
	f.frame.HUDChanged = f.frame.HUD != before
}

func (f *Feed) fillHUD() {
	h := f.hud
	view := h.reader.Read(h.seats...)
	if h.endings != nil {
		view.Ending = h.confirmed
	}
	for i := range view.Parts {
		if part := &view.Parts[i]; part.ID != "" {
			part.Entity = uint64(f.Find(part.ID))
		}
	}
	if !view.Equal(f.frame.HUD) {
		f.frame.HUD = view
	}
	h.stale = false
}
