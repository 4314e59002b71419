package lockstep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/molen-sim/molen/internal/format/matchfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

const (
	// maxSaveBytes bounds the file of a save that a match starts from. A relay parses it.
	maxSaveBytes = 16 << 20
	// maxSavedCount bounds a save's tick and seqs, so that a match can count on from them.
	maxSavedCount = 1 << 52
	// leftKey is the member of a save's "plugins" that lists the seats whose players had left.
	// Every other seat that has given a command had a player.
	leftKey = "$left"
)

// A SaveID names the keyframe that a match starts from. The zero SaveID is a new game.
type SaveID struct {
	Tick   int64
	SHA256 string // of the keyframe's file as molen writes it, in lower-case hex
}

// JSON returns the id as terms hold it, or undefined for the zero SaveID.
func (id SaveID) JSON() value.Value {
	if id == (SaveID{}) {
		return value.Value{}
	}
	return value.Object(value.M("tick", value.Int(id.Tick)), value.M("sha256", value.String(id.SHA256)))
}

// String describes the start of a match that has this id.
func (id SaveID) String() string {
	if id == (SaveID{}) {
		return "a new game"
	}
	return fmt.Sprintf("the save of tick %d with the SHA-256 %s", id.Tick, id.SHA256)
}

// From returns the terms for a match that starts from a save. If they have no seats, they
// get the saved match's, and its RejectFaults.
func (t Terms) From(k *keyframe.Keyframe) (Terms, error) {
	saved, err := newSave(k)
	if err != nil {
		return Terms{}, err
	}
	return saved.terms(t)
}

// A save is a keyframe to start a match from.
type save struct {
	id       SaveID
	keyframe *keyframe.Keyframe
	setup    kernel.Match // with its seed
	nextSeq  map[string]int64
	left     []string
}

func newSave(k *keyframe.Keyframe) (*save, error) {
	file := k.Bytes()
	if len(file) > maxSaveBytes {
		return nil, fmt.Errorf("the save takes %d bytes, and a match can start from one of at most %d", len(file), maxSaveBytes)
	}
	config, state := k.Config(), k.State()
	s := &save{id: SaveID{k.Tick(), matchfile.SaveDigest(file)}, keyframe: k, setup: config.Match, nextSeq: map[string]int64{}}
	s.setup.Seed = config.Seed
	for _, c := range state.Pending {
		state.Senders = append(state.Senders, kernel.Sender{Source: c.Source, HighestSeq: c.Seq})
	}
	highest := k.Tick()
	for _, sender := range state.Senders {
		s.nextSeq[sender.Source] = max(s.nextSeq[sender.Source], sender.HighestSeq+1)
		highest = max(highest, sender.HighestSeq)
	}
	if highest > maxSavedCount {
		return nil, fmt.Errorf("the save has a tick or a seq of %d, and a match can start from at most 2^52", highest)
	}
	for _, seat := range state.Providers.Get(leftKey).Elements() {
		s.left = append(s.left, seat.Text())
	}
	return s, nil
}

// decodeSave reads a save as it travels, which must be the one that the terms name.
func decodeSave(data []byte, named SaveID) (*save, error) {
	file, err := inflate(data, maxSaveBytes)
	if err != nil {
		return nil, fmt.Errorf("the save is damaged, or is over the limit of %d bytes", maxSaveBytes)
	}
	k, err := keyframe.Parse(file)
	if err != nil {
		return nil, fmt.Errorf("the save: %w", err)
	}
	s, err := newSave(k)
	if err == nil && s.id != named {
		return nil, fmt.Errorf("the terms name %v, and this is %v", named, s.id)
	}
	return s, err
}

func (s *save) terms(t Terms) (Terms, error) {
	if t.Save != (SaveID{}) && t.Save != s.id {
		return Terms{}, fmt.Errorf("the terms name %v, and this is %v", t.Save, s.id)
	}
	t.Save = s.id
	if len(t.Match.Seats) == 0 {
		t.Match.Seats, t.Match.RejectFaults = slices.Clone(s.setup.Seats), t.Match.RejectFaults || s.setup.RejectFaults
	}
	_, err := s.match(t.Match)
	return t, err
}

// match returns what worlds are built from: the terms' match, with the save's seed and
// setup. Scripts read those while they load, so the terms may not name others.
func (s *save) match(m kernel.Match) (kernel.Match, error) {
	given := func(v value.Value) bool { return v.Defined() && v.Kind() != value.KindNull }
	for _, seat := range s.setup.Seats {
		if !slices.Contains(m.Seats, seat) {
			return m, fmt.Errorf("the save has the seats %q, and the match lacks %q", s.setup.Seats, seat)
		}
	}
	if given(m.Seed) && !value.Equal(m.Seed, s.setup.Seed) {
		return m, fmt.Errorf("the save has the seed %s, and the match has %s", s.setup.Seed.Brief(), m.Seed.Brief())
	}
	m.Seed = s.setup.Seed
	if given(s.setup.Game) {
		if given(m.Game) && !value.Equal(m.Game, s.setup.Game) {
			return m, fmt.Errorf("the save has the game setup %s, and the match has %s", s.setup.Game.Brief(), m.Game.Brief())
		}
		m.Game = s.setup.Game
	}
	return m, nil
}

// playing returns the seats that had a player when the save was made.
func (s *save) playing(seats []string) (playing seatSet) {
	for i, seat := range seats {
		if s.nextSeq[seat] > 0 && !slices.Contains(s.left, seat) {
			playing |= 1 << i
		}
	}
	return playing
}

// newWorld builds a world for the terms' match, and loads the save into it.
func (s *save) newWorld(build replay.Build, m kernel.Match) (*kernel.World, error) {
	m, err := s.match(m)
	if err != nil {
		return nil, err
	}
	w, err := build(m)
	if err != nil {
		return nil, err
	}
	if err := s.load(w); err != nil {
		return nil, fmt.Errorf("starting from the save: %w", err)
	}
	return w, nil
}

// load puts the save into a new world. What would be a warning offline is an error here,
// since the other players cannot see it.
func (s *save) load(w *kernel.World) error {
	if saved := s.keyframe.Identity(); saved.Version == w.Version() {
		if changes := saved.Changes(w.Identity()); len(changes) > 0 {
			return errors.New("the keyframe was saved from a different world: " + strings.Join(changes, "; "))
		}
	}
	k, err := withLeft(s.keyframe, nil) // or the world would carry the list into later saves
	if err != nil {
		return err
	}
	return k.Load(w)
}

// withLeft returns the keyframe with a list of the seats whose players have left.
func withLeft(k *keyframe.Keyframe, left []string) (*keyframe.Keyframe, error) {
	var list value.Value
	if len(left) > 0 {
		list = value.ArrayOf(len(left), func(i int) value.Value { return value.String(left[i]) })
	}
	plugins := k.JSON().Get("plugins")
	if !list.Defined() && !plugins.Get(leftKey).Defined() {
		return k, nil
	}
	return keyframe.FromJSON(k.JSON().With(value.M("plugins", plugins.With(value.M(leftKey, list)))))
}

// Save returns the state at [Session.Confirmed], from which [Options].Save continues the
// match. Peers that save the same tick get the same file. It works also after the session
// has ended.
func (s *Session) Save() (*keyframe.Keyframe, error) {
	t := s.line
	if t == nil {
		return nil, errors.New("the session has no world yet")
	}
	if !t.restorable {
		return nil, fmt.Errorf(`the match cannot be saved: %s declares no "checkpoint": "state"`, strings.Join(t.world.Unsaved(), " and "))
	}
	k, err := t.stateAt(t.confirmed)
	if err != nil {
		return nil, err
	}
	return withLeft(k, t.leftAt(t.confirmed).names(s.terms.Match.Seats))
}

// takeSave takes a piece of the room's save, and with the last one builds the world.
func (s *Session) takeSave(piece []byte, more bool) (err error) {
	if !s.awaitsSave || len(s.statePieces)+len(piece) > 2*maxSaveBytes {
		return fmt.Errorf("%w: it sent a save out of turn, or one that is too large", errProtocol)
	}
	s.statePieces = append(s.statePieces, piece...)
	if more {
		return nil
	}
	s.save, err = decodeSave(s.statePieces, s.terms.Save)
	s.statePieces, s.awaitsSave = nil, false
	if err != nil {
		return err
	}
	return s.getReady()
}

// checkStart refuses a room that does not start where the options say.
func (o Options) checkStart(rooms SaveID) error {
	switch own := o.Terms.Save; {
	case own != (SaveID{}) && own != rooms:
		return fmt.Errorf("the room starts from %v, and not from %v", rooms, own)
	case own != rooms && o.CommandsOnly:
		return fmt.Errorf("the room starts from %v, which this peer was not told to trust", rooms)
	case o.End > 0 && o.End <= rooms.Tick:
		return fmt.Errorf("the room starts from a save of tick %d, and this peer is to stop at tick %d", rooms.Tick, o.End)
	}
	return nil
}

// bringSave makes the options' save the session's own.
func (s *Session) bringSave() (err error) {
	if s.save, err = newSave(s.opts.Save); err != nil {
		return err
	}
	given := s.opts.Terms
	if value.Equal(given.JSON(), Terms{}.JSON()) { // it proposes nothing
		s.opts.Terms.Save = s.save.id
		return nil
	}
	if s.opts.Terms, err = s.save.terms(given); err != nil {
		return err
	}
	_, err = s.save.newWorld(s.opts.Build, s.opts.Terms.Match) // so as not to open a room that nobody can play in
	return err
}
