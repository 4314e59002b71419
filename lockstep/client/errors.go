package client

import (
	"cmp"
	"errors"
	"fmt"
)

// A client's error wraps one of these, or else it is the session's: a
// [lockstep.Dismissed] with the room's own reason, or a fault.
var (
	ErrUnreachable = errors.New("no relay answers")
	ErrRefused     = errors.New("the relay refused")
	ErrShutDown    = errors.New("the relay shut down")
	ErrLost        = errors.New("the connection to the relay was lost")
	ErrClosed      = errors.New("the client is closed")
)

var (
	errBacklog = errors.New("too many packets were waiting")
	// errBusy is final for a newcomer, and worth another try for a player.
	errBusy = fmt.Errorf("%w for now", ErrRefused)
)

// The close codes of RFC 6455 and its registry that are not plain refusals.
const (
	closeNormal    = 1000
	closeGoingAway = 1001
	closeNoStatus  = 1005
	closeAbnormal  = 1006
	closeInternal  = 1011
	closeRestart   = 1012
	closeTryLater  = 1013
)

// closeError says what a WebSocket's close code means.
func closeError(code int, reason string) error {
	reason = cmp.Or(reason, fmt.Sprint("close code ", code))
	switch code {
	case closeGoingAway, closeRestart:
		return ErrShutDown
	case closeTryLater:
		return fmt.Errorf("%w: %s", errBusy, reason)
	case closeNormal, closeNoStatus, closeAbnormal, closeInternal:
		return fmt.Errorf("it was closed (%s)", reason)
	}
	return fmt.Errorf("%w: %s", ErrRefused, reason)
}

// final reports whether the relay meant it, so that trying again is no use.
func final(err error) bool { return errors.Is(err, ErrRefused) || errors.Is(err, ErrShutDown) }
