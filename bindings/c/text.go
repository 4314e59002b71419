package libmolen

// #include "shim.h"
import "C"

import (
	"errors"
	"unsafe"

	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/value"
)

// A textBuffer is where the caller wants some text.
type textBuffer struct {
	start    *C.char
	capacity C.size_t
	length   *C.size_t // may be nil
}

func (b textBuffer) write(text string) error {
	text = validText(text) // a script's string may hold half of a surrogate pair
	into, err := room("text", (*byte)(unsafe.Pointer(b.start)), b.capacity, len(text)+1)
	if b.length != nil && (err == nil || errors.Is(err, errShortBuffer)) {
		*b.length = C.size_t(len(text))
	}
	if err == nil {
		copy(into, text)
		into[len(text)] = 0
	}
	return err
}

// fill writes what get finds in a game.
func (b textBuffer) fill(game C.molen_game, get func(*guest.Game) (string, error)) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		text, err := get(g)
		if err != nil {
			return err
		}
		return b.write(text)
	})
}

func jsonText(v value.Value) string {
	if !v.Defined() {
		return ""
	}
	return string(v.AppendJSON(nil))
}

func partOf(g *guest.Game, entity C.molen_entity, path *C.molen_text) (value.Value, error) {
	text, err := textOf("path", path)
	if err != nil {
		return value.Value{}, err
	}
	return g.Part(feed.Handle(entity), text)
}

//export molen_go_entity_id
func molen_go_entity_id(game C.molen_game, entity C.molen_entity, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, func(g *guest.Game) (string, error) { return g.EntityID(feed.Handle(entity)) })
}

//export molen_go_entity_json
func molen_go_entity_json(game C.molen_game, entity C.molen_entity, path *C.molen_text, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, func(g *guest.Game) (string, error) {
		part, err := partOf(g, entity, path)
		return jsonText(part), err
	})
}

//export molen_go_entity_text
func molen_go_entity_text(game C.molen_game, entity C.molen_entity, path *C.molen_text, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, func(g *guest.Game) (string, error) {
		part, err := partOf(g, entity, path)
		if part.Kind() == value.KindString {
			return part.Text(), err
		}
		return jsonText(part), err
	})
}

//export molen_go_event_type
func molen_go_event_type(game C.molen_game, index C.int32_t, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, func(g *guest.Game) (string, error) {
		e, err := g.Event(int(index))
		return e.Type, err
	})
}

//export molen_go_event_payload
func molen_go_event_payload(game C.molen_game, index C.int32_t, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, func(g *guest.Game) (string, error) {
		e, err := g.Event(int(index))
		return jsonText(e.Payload), err
	})
}

//export molen_go_seat
func molen_go_seat(game C.molen_game, player C.int32_t, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, func(g *guest.Game) (string, error) { return g.Seat(int(player)) })
}

//export molen_go_take_log
func molen_go_take_log(game C.molen_game, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error { return g.Log.Take(textBuffer{text, capacity, length}.write) })
}

//export molen_go_hash
func molen_go_hash(game C.molen_game, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, (*guest.Game).Hash)
}

//export molen_go_save
func molen_go_save(game C.molen_game, text *C.char, capacity C.size_t, length *C.size_t) C.molen_status {
	return textBuffer{text, capacity, length}.fill(game, (*guest.Game).Save)
}
