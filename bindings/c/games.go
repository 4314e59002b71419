package libmolen

// #include "shim.h"
import "C"

import (
	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/value"
)

var release = C.CString(version.Number)

//export molen_go_version
func molen_go_version() *C.char { return release }

//export molen_go_open
func molen_go_open(path, options *C.molen_text, game *C.molen_game) C.molen_status {
	return opening(options, game, func(options value.Value) (guest.Handle, error) {
		file, err := textOf("path", path)
		if err != nil {
			return 0, err
		}
		return games.Open(file, options)
	})
}

//export molen_go_open_memory
func molen_go_open_memory(data *C.molen_bytes, size C.size_t, options *C.molen_text, game *C.molen_game) C.molen_status {
	return opening(options, game, func(options value.Value) (guest.Handle, error) {
		content, err := bytesOf(data, size)
		if err != nil {
			return 0, err
		}
		return games.OpenMemory(content, options)
	})
}

func opening(options *C.molen_text, game *C.molen_game, open func(options value.Value) (guest.Handle, error)) C.molen_status {
	return call(func() error {
		if game == nil {
			return isNull("game")
		}
		parsed, err := jsonOf("options", options)
		if err != nil {
			return err
		}
		handle, err := open(parsed)
		if err == nil {
			*game = C.molen_game(handle)
		}
		return err
	})
}

//export molen_go_close
func molen_go_close(game C.molen_game) C.molen_status {
	return call(func() error { return games.Close(guest.Handle(game)) })
}

//export molen_go_close_all
func molen_go_close_all() C.molen_status { return call(games.CloseAll) }

//export molen_go_load
func molen_go_load(game C.molen_game, data *C.molen_bytes, size C.size_t) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		save, err := bytesOf(data, size)
		if err != nil {
			return err
		}
		return g.Load(save)
	})
}

//export molen_go_record
func molen_go_record(game C.molen_game, path *C.molen_text) C.molen_status {
	return withGame(game, func(g *guest.Game) error {
		if path == nil {
			return g.FinishRecording()
		}
		file, err := textOf("path", path)
		if err != nil {
			return err
		}
		return g.RecordInto(file)
	})
}
