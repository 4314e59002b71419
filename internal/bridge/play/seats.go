package play

import (
	"slices"

	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// Offline there is no room to give $join and $leave, so a solo gives them as a room would.

// leftKey is the member of a save's "plugins" that lists the seats whose players had left.
// Every other seat that has given a command had a player.
const leftKey = "$left"

func leftSeats(k *keyframe.Keyframe) (left []string) {
	for _, seat := range k.Header().Get("plugins").Get(leftKey).Elements() {
		left = append(left, seat.Text())
	}
	return left
}

// withPlayersBack takes this machine's seats off a save's list of those who had left, which
// the world would carry into its later saves.
func (s *solo) withPlayersBack(k *keyframe.Keyframe, left []string) (*keyframe.Keyframe, error) {
	away := slices.DeleteFunc(slices.Clone(left), func(seat string) bool { return slices.Contains(s.sources, seat) })
	if !s.seated || len(away) == len(left) {
		return k, nil
	}
	var list value.Value
	if len(away) > 0 {
		list = value.ArrayOf(len(away), func(i int) value.Value { return value.String(away[i]) })
	}
	return keyframe.FromJSON(k.JSON().With(value.M("plugins", k.JSON().Get("plugins").With(value.M(leftKey, list)))))
}

// joinAll is for tick 0.
func (s *solo) joinAll() {
	for _, seat := range s.sources {
		s.presence = append(s.presence, kernel.Command{Source: seat, Type: kernel.Join, Payload: value.Null()})
	}
}

// takeSeats follows the loading of a save. The players whom it lacks join, and those
// for whom this game has no seat leave.
func (s *solo) takeSeats(k *keyframe.Keyframe, left []string) {
	s.presence = nil
	if !s.seated {
		return
	}
	if k.Tick() == 0 {
		s.joinAll()
		return
	}
	playing := func(seat string) bool { return s.next[seat] > 0 && !slices.Contains(left, seat) }
	announce := func(seat, commandType string) {
		s.presence = append(s.presence, kernel.Command{Source: seat, Seq: s.next[seat], Type: commandType, Payload: value.Null()})
		s.next[seat]++
	}
	for _, seat := range s.sources {
		if !playing(seat) {
			announce(seat, kernel.Join)
		}
	}
	for _, seat := range k.Config().Match.Seats {
		if playing(seat) && !slices.Contains(s.world.Match().Seats, seat) {
			announce(seat, kernel.Leave)
		}
	}
}
