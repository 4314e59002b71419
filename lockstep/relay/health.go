package relay

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
)

// failures is what a relay has lost, for /healthz and for [Server.Shutdown]. It
// keeps counts and the first of each kind, so that it does not grow.
type failures struct {
	mu                        sync.Mutex
	recordings, rooms         int
	firstRecording, firstRoom error
	recordingBroken           bool // no recording begun since the last failed one has been written
}

func (f *failures) recordingFailed(room string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.recordings++
	f.recordingBroken = true
	if f.firstRecording == nil {
		f.firstRecording = fmt.Errorf("that of room %q is incomplete: %w", room, err)
	}
}

// recordingBegan returns what to call once that recording is whole on disk. One that
// began before a failure may have written all its bytes by then, and proves nothing.
func (f *failures) recordingBegan() (written func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	failedBefore := f.recordings
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.recordings == failedBefore {
			f.recordingBroken = false
		}
	}
}

func (f *failures) roomFailed(room string, cause any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rooms++
	if f.firstRoom == nil {
		f.firstRoom = fmt.Errorf("room %q panicked: %v", room, cause)
	}
}

func (f *failures) cannotRecord() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.recordingBroken
}

// err is nil if nothing was ever lost.
func (f *failures) err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return errors.Join(failedCount(f.recordings, "recording", f.firstRecording), failedCount(f.rooms, "room", f.firstRoom))
}

func failedCount(n int, noun string, first error) error {
	switch n {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("1 %s failed; %w", noun, first)
	}
	return fmt.Errorf("%d %ss failed, which the log lists; %w", n, noun, first)
}

// serveHealth needs no token, so it names no room and no file.
func (s *Server) serveHealth(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	closing := s.closing
	s.mu.Unlock()
	switch {
	case closing:
		http.Error(w, shuttingDown, http.StatusServiceUnavailable)
	case s.failures.cannotRecord():
		http.Error(w, "a recording failed, and no later one has been written; the log says why", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}
