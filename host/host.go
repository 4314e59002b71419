package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"

	"github.com/molen-sim/molen/host/feed"
	"github.com/molen-sim/molen/internal/tooling"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/replay"
)

const (
	defaultMaxCatchUp       = 5
	defaultKeyframeInterval = 60
)

// ErrClosed is the error for using a host after [Host.Close].
var ErrClosed = errors.New("the host is closed")

// Options say how to host a world. The zero Options are valid.
type Options struct {
	Clock Clock // nil means the system's
	// MaxCatchUp is the most overdue ticks that run at a time; 0 means 5. Lag
	// beyond it is dropped. A speed above 1 multiplies it.
	MaxCatchUp int

	// OnUpdate, if set, is given what mirrors of the whole world need, in order, by the
	// goroutine that steps. It may use the host, but for Run, Advance and StepOnce.
	OnUpdate func(Update)
	// KeyframeInterval is how many ticks apart the keyframes of mirrors are; 0
	// means 60.
	KeyframeInterval int
	// Visibility narrows what the mirrors of [Host.AddMirror] get.
	Visibility Visibility

	// Feed, if set, is made to follow the world. Take its frames from [Host.ReadFeed], and
	// call its other methods inside [Host.Do].
	Feed *feed.Feed

	// Record, if set, takes a recording, which [Host.Close] completes.
	Record        io.Writer
	RecordOptions replay.RecordOptions
}

// A Host owns a world, and steps it as time passes. Any goroutine may call its
// methods, but not from the world's own systems and listeners.
type Host struct {
	options Options
	wake    chan struct{} // tells Run that its wait may be wrong

	driving sync.Mutex // keeps updates in order; taken before mu

	mu       sync.Mutex
	world    *kernel.World
	pace     pace
	frames   frames
	mirrors  updates
	recorder *replay.Recorder // nil without Record
	closed   bool
}

// New takes over a world: from now on, reach it through [Host.Do]. Time counts
// from the first [Host.Run] or [Host.Advance].
func New(w *kernel.World, opts Options) (*Host, error) {
	if opts.MaxCatchUp < 0 || opts.KeyframeInterval < 0 {
		return nil, fmt.Errorf("MaxCatchUp is %d and KeyframeInterval is %d, and neither may be negative", opts.MaxCatchUp, opts.KeyframeInterval)
	}
	if err := w.Fault(); err != nil {
		return nil, err
	}
	if opts.Clock == nil {
		opts.Clock = systemClock{}
	}
	h := &Host{options: opts, wake: make(chan struct{}, 1), world: w}
	h.pace = pace{rate: float64(w.TickRate()), speed: 1, maxCatchUp: float64(cmp.Or(opts.MaxCatchUp, defaultMaxCatchUp))}
	if opts.Record != nil {
		var err error
		if h.recorder, err = replay.NewRecorder(opts.Record, w, opts.RecordOptions); err != nil {
			return nil, err
		}
	}
	h.mirrors = updates{world: w, tools: tooling.Of(w), interval: int64(cmp.Or(opts.KeyframeInterval, defaultKeyframeInterval)), visibility: opts.Visibility}
	if opts.OnUpdate != nil {
		h.mirrors.add(&mirror{send: opts.OnUpdate})
	}
	if opts.Feed != nil {
		opts.Feed.Follow(w)
	}
	return h, nil
}

// Submit queues a live command, as [kernel.World.Submit] does. A Tick of 0 means
// the earliest that is not late.
func (h *Host) Submit(c kernel.Command) error {
	return h.locked(func() error {
		if c.Tick == 0 {
			c.Tick = h.world.Tick() + 1
		}
		return h.world.Submit(c)
	})
}

// Tick returns the number of the tick that runs next.
func (h *Host) Tick() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.world.Tick()
}

// Do calls use between two steps: to read the world, or to save, load, rewind
// or reload. It must not keep the world, nor call the host. If it changes the
// state, mirrors get a keyframe and a renderer does not interpolate across the
// change. A panic comes back as a *[kernel.Panic].
func (h *Host) Do(use func(w *kernel.World) error) error {
	return h.locked(func() error {
		if !h.mirrors.wanted() && !h.frames.wanted {
			return use(h.world)
		}
		defer h.noticeChange(stateKeyOf(h.world))
		return use(h.world)
	})
}

// A stateKey tells one state from another. That of a faulted world is zero.
type stateKey struct {
	tick     int64
	checksum uint64
}

func stateKeyOf(w *kernel.World) stateKey {
	if w.Fault() != nil {
		return stateKey{}
	}
	return stateKey{w.Tick(), w.Checksum()}
}

func (h *Host) noticeChange(before stateKey) {
	if h.world.Fault() != nil || stateKeyOf(h.world) == before {
		return
	}
	h.frames.stale = true
	if h.mirrors.wanted() {
		h.mirrors.restart()
		h.wakeRun()
	}
}

// Close ends [Host.Run], gives the world back and completes the recording. It
// returns the first error in writing that, and does not close the writer.
func (h *Host) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil
	}
	h.closed = true
	h.wakeRun()
	h.mirrors.remove(nil)
	if h.recorder == nil {
		return nil
	}
	return guard(h.recorder.Close)
}

func (h *Host) locked(task func() error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return ErrClosed
	}
	return guard(task)
}

// guard keeps a panic in one host's callbacks from ending the process.
func guard(task func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = &kernel.Panic{Value: r, Stack: debug.Stack()}
		}
	}()
	return task()
}

func (h *Host) wakeRun() {
	select {
	case h.wake <- struct{}{}:
	default:
	}
}
