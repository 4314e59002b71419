package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/molen-sim/molen/lockstep"
)

// A room gives a [lockstep.Room] a lock, a clock and a file.
type room struct {
	server *Server
	name   string
	log    *slog.Logger
	opened time.Time

	mu          sync.Mutex
	logic       *lockstep.Room
	connections map[*connection]bool
	timer       *time.Timer
	due         time.Duration // of the timer; 0 if it is not running
	recording   *recording    // nil before tick 0, or without a folder
	afterBye    *closeReason  // follows a Bye
	inUse       bool          // someone has joined
	over        bool
}

func newRoom(s *Server, name string) *room {
	r := &room{server: s, name: name, log: s.options.Logger.With("room", name), opened: time.Now(), connections: map[*connection]bool{}, afterBye: normalClose}
	options := lockstep.RoomOptions{Nonce: rand.Text(), MaxWait: s.options.MaxWait, HistoryTicks: s.options.HistoryTicks, OnNote: r.note}
	if s.options.RecordDir != "" {
		options.Record = r.record
	}
	r.logic = lockstep.NewRoom(options)
	r.timer = time.AfterFunc(time.Hour, func() { r.do(func(time.Duration) { r.due = 0 }) })
	return r
}

// do runs an action under the lock and then lets time pass, unless the room is over.
func (r *room) do(action func(now time.Duration)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.over {
		return
	}
	defer func() { // a bug must cost one match, and not all
		if p := recover(); p != nil {
			r.log.Error("panic", "value", p, "stack", string(debug.Stack()))
			r.server.failures.roomFailed(r.name, p)
			r.failRecording(errors.New("the room failed"))
			r.retire(&closeReason{websocket.StatusInternalError, "panic", "the room failed"})
		}
	}()
	now := time.Since(r.opened)
	action(now)
	if r.over {
		return
	}
	next := r.logic.Advance(now)
	if r.logic.Status().Over || !r.inUse && len(r.connections) == 0 {
		r.end(websocket.StatusNormalClosure, "the match is over")
	} else if r.due == 0 || next < r.due { // a call too early does no harm
		r.due = next
		r.timer.Reset(max(next-now, time.Millisecond))
	}
}

// enter reports false if the room is over.
func (r *room) enter(c *connection, grant lockstep.Grant) (entered bool) {
	r.do(func(now time.Duration) {
		entered, r.connections[c] = true, true
		c.member = r.logic.Connect(now, grant, c.send, func() { c.dismiss(r.afterBye) })
	})
	return entered
}

func (r *room) receive(c *connection, packet []byte) {
	r.do(func(now time.Duration) { c.member.Receive(now, packet) })
	r.server.metrics.handling.Observe(time.Since(c.arrived).Seconds())
}

func (r *room) leave(c *connection) {
	r.do(func(now time.Duration) {
		delete(r.connections, c)
		c.member.Disconnect(now)
	})
}

// end and retire need the lock.
func (r *room) end(code websocket.StatusCode, reason string) {
	r.afterBye = &closeReason{code: code, reason: reason}
	status := r.logic.Status()
	if err := r.logic.Close(reason); err != nil {
		r.failRecording(err)
	}
	if r.inUse {
		r.log.Info("closed", "tick", status.Tick, "disputed", status.Disputed, "reason", reason)
	}
	r.retire(r.afterBye)
}

func (r *room) retire(f *closeReason) {
	r.over = true
	r.timer.Stop()
	r.server.retire(r.name, r.recording)
	for c := range r.connections {
		c.dismiss(f)
	}
}

func (r *room) record() (io.Writer, error) {
	options, m := &r.server.options, r.server.metrics
	create := func() (file, error) { return createRecording(options.RecordDir, r.name, time.Now()) }
	written := r.server.failures.recordingBegan()
	r.recording = startRecording(create, options.MaxQueuedBytes, func(name string, err error) {
		if err != nil {
			r.server.failures.recordingFailed(r.name, err)
			m.recordings.WithLabelValues("failed").Inc()
			r.log.Error("recording-failed", "file", name, "reason", err)
			return
		}
		written()
		m.recordings.WithLabelValues("written").Inc()
		r.log.Info("recorded", "file", name)
	})
	return r.recording, nil
}

// failRecording is for a failure on the room's side, after which the disk would
// take the rest of an incomplete file without complaint.
func (r *room) failRecording(err error) {
	if r.recording != nil {
		r.recording.end(err)
	}
}

func (r *room) note(n lockstep.RoomNote) {
	if n.Kind == "recording-failed" {
		r.failRecording(errors.New(n.Reason))
		return
	}
	r.server.metrics.events.WithLabelValues(n.Kind).Inc()
	level := slog.LevelWarn
	switch n.Kind {
	case "joined":
		r.inUse, level = true, slog.LevelInfo
	case "left", "started", "healed":
		level = slog.LevelInfo
	case "refused":
		if !r.server.refusalLogs.Allow() {
			return
		}
	}
	r.log.Log(context.Background(), level, n.Kind, "peer", n.Peer, "tick", n.Tick, "reason", clip(n.Reason, 1024))
}
