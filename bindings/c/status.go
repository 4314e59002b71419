package libmolen

/*
#cgo molen_noshim CFLAGS: -DMOLEN_NO_SHIM
#cgo !amd64,!arm64 LDFLAGS: -lm
#include "shim.h"
*/
import "C"

import (
	"errors"
	"strings"

	"github.com/molen-sim/molen/bindings/c/internal/guest"
	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/kernel"
)

var errShortBuffer = errors.New("the buffer is too short")

// call runs the work of an export.
func call(work func() error) C.molen_status {
	err := guest.Recovering(work)
	if err == nil {
		return C.MOLEN_OK
	}
	// An export stays on its caller's thread.
	C.molen_keep_error(C.CString(strings.ReplaceAll(validText(err.Error()), "\x00", `\0`)))
	return statusOf(err)
}

// withGame runs the work of an export, when it is its turn with a game.
func withGame(handle C.molen_game, work func(*guest.Game) error) C.molen_status {
	return call(func() error { return games.Use(guest.Handle(handle), work) })
}

func statusOf(err error) C.molen_status {
	_, faulted := errors.AsType[*kernel.Fault](err)
	switch {
	case errors.Is(err, guest.ErrHandle):
		return C.MOLEN_BAD_HANDLE
	case errors.Is(err, play.ErrArgument):
		return C.MOLEN_BAD_ARGUMENT
	case errors.Is(err, errShortBuffer):
		return C.MOLEN_SHORT_BUFFER
	case errors.Is(err, play.ErrNotReady):
		return C.MOLEN_NOT_READY
	case errors.Is(err, play.ErrEnded):
		return C.MOLEN_ENDED
	case faulted:
		return C.MOLEN_FAULTED
	case errors.Is(err, kernel.ErrRejected):
		return C.MOLEN_REJECTED
	}
	return C.MOLEN_FAILED
}
