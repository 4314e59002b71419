// Package guest is the C library without its C: games by their handles, for any thread.
//
//   - games.go: the handles, taking turns, and closing
//   - open.go: from a path or bytes, and options, to a game
//   - frame.go, hud.go, state.go: what the library adds to package play
//   - log.go: what scripts log, and warnings
package guest

import (
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/bridge/play"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

// ErrHandle is wrapped by the error for a handle that stands for nothing.
var ErrHandle = errors.New("bad handle")

// A Handle stands for a game. It is never 0, and never used again.
type Handle uint64

// Games are the games that are open. Goroutines may share them, once the exported fields are set.
type Games struct {
	Plugins []kernel.Plugin
	Config  kernel.Config // of the world that the plugins make with no scene

	mutex sync.RWMutex
	open  map[Handle]*Game
	last  Handle
}

// A Game may be used only inside [Games.Use].
type Game struct {
	*play.Game             // nil once it is closed
	LastFrame  *feed.Frame // empty until one is read
	Camera     value.Value // the scene's block
	Log        Log

	showsHUD   bool
	hudVersion int64

	turn       sync.Mutex
	closing    atomic.Bool // stops a tick that is running, so that closing does not wait for a long step
	panicked   error       // a call did, and may have left the game half changed
	fields     int         // how many have been added
	finishFile func(error) error
}

// A panicError is a defect in molen, or in a plugin's code outside a step.
type panicError struct{ error }

// Recovering returns work's error, or its panic as one.
func Recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError{fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	return work()
}

func (s *Games) add(g *Game) Handle {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.open == nil {
		s.open = map[Handle]*Game{}
	}
	s.last++
	s.open[s.last] = g
	return s.last
}

func noGame(h Handle) error { return fmt.Errorf("%w: no open game has the handle %d", ErrHandle, h) }

// Use calls work with a game, when no other call has it.
func (s *Games) Use(h Handle, work func(*Game) error) error {
	s.mutex.RLock()
	g := s.open[h]
	s.mutex.RUnlock()
	if g == nil {
		return noGame(h)
	}
	g.turn.Lock()
	defer g.turn.Unlock()
	switch {
	case g.Game == nil || g.closing.Load():
		return noGame(h)
	case g.panicked != nil:
		return fmt.Errorf("the game can only be closed, after this %w", g.panicked)
	}
	err := Recovering(func() error { return work(g) })
	if _, ok := errors.AsType[panicError](err); ok {
		g.panicked = err
	}
	if err != nil && g.closing.Load() {
		return fmt.Errorf("%w: the game %d was closed during the call", ErrHandle, h)
	}
	return err
}

// Close frees a game, even if it returns an error.
func (s *Games) Close(h Handle) error {
	s.mutex.Lock()
	g := s.open[h]
	delete(s.open, h)
	s.mutex.Unlock()
	if g == nil {
		return noGame(h)
	}
	return g.close()
}

// CloseAll closes the games side by side, since leaving a room waits for its relay.
func (s *Games) CloseAll() error {
	s.mutex.Lock()
	open := s.open
	s.open = nil
	s.mutex.Unlock()
	var closing sync.WaitGroup
	errs := make([]error, len(open))
	for i, h := range slices.Sorted(maps.Keys(open)) {
		closing.Go(func() { errs[i] = open[h].close() })
	}
	closing.Wait()
	return errors.Join(errs...)
}

func (g *Game) close() error {
	g.closing.Store(true)
	g.turn.Lock()
	defer g.turn.Unlock()
	g.closing.Store(false)
	err := errors.Join(Recovering(g.FinishRecording), Recovering(g.Close))
	g.Game = nil
	return err
}

var errClosing = errors.New("the game is being closed")

func (g *Game) interrupt() error {
	if g.closing.Load() {
		return errClosing
	}
	return nil
}
