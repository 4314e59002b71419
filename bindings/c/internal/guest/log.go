package guest

import (
	"fmt"
	"sync"
)

// maxLogBytes bounds what waits for a host that never asks.
const maxLogBytes = 1 << 20

// A Log keeps lines until the host takes them. Goroutines may share it.
type Log struct {
	mutex   sync.Mutex
	text    []byte
	warned  map[string]bool // those in text: worlds are built more than once, and warn alike
	dropped int             // bytes
}

// Write adds whole lines.
func (l *Log) Write(lines []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.add(string(lines))
	return len(lines), nil
}

func (l *Log) add(lines string) (fits bool) {
	if l.dropped > 0 || len(l.text)+len(lines) > maxLogBytes {
		l.dropped += len(lines)
		return false
	}
	l.text = append(l.text, lines...)
	return true
}

func (l *Log) warn(message string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.warned[message] {
		return
	}
	if l.warned == nil {
		l.warned = map[string]bool{}
	}
	if fits := l.add("warning: " + message + "\n"); fits {
		l.warned[message] = true
	}
}

// Take gives the lines to deliver, and forgets them unless that fails.
func (l *Log) Take(deliver func(string) error) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	text := string(l.text)
	if l.dropped > 0 {
		text += fmt.Sprintf("warning: the log was full, and %d more bytes were dropped\n", l.dropped)
	}
	err := deliver(text)
	if err == nil {
		l.text, l.dropped = l.text[:0], 0
		clear(l.warned)
	}
	return err
}
