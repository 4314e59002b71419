package relay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxEscapedBytes = 120  // of a room's name in a file's
	maxSameName     = 1000 // matches of one name that start in one second
)

// A file is what a recording needs of an os.File.
type file interface {
	io.WriteCloser
	Name() string
	Sync() error
}

// A recording is a file that its room never waits for. If the disk fails or falls
// too far behind, the file ends there and the match goes on.
type recording struct {
	pending *queue
	done    chan struct{}
	name    atomic.Value // a string, once the file exists

	report   func(name string, err error)
	reported sync.Once
}

// startRecording calls report once: at the first failure, or when the file is whole.
func startRecording(create func() (file, error), limit int, report func(name string, err error)) *recording {
	r := &recording{pending: newQueue(limit), done: make(chan struct{}), report: report}
	go func() {
		defer close(r.done)
		r.end(r.writeOut(create))
	}()
	return r
}

func (r *recording) writeOut(create func() (file, error)) error {
	f, err := create()
	if err != nil {
		return err
	}
	r.name.Store(f.Name())
	err = r.pending.drain(func(chunk []byte) error {
		_, err := f.Write(chunk)
		return err
	})
	return cmp.Or(err, f.Sync(), f.Close())
}

// end takes no more bytes, and reports the result unless there already is one. It does
// not wait for the disk, which may be stuck.
func (r *recording) end(err error) {
	r.reported.Do(func() {
		name, _ := r.name.Load().(string)
		r.report(name, err)
	})
	r.pending.close()
}

// Write never fails: a failure is reported once, when it is met.
func (r *recording) Write(p []byte) (int, error) {
	if queued := r.pending.push(bytes.Clone(p)); !queued {
		r.end(errOverflow)
	}
	return len(p), nil
}

// finish waits until all is on disk.
func (r *recording) finish() {
	r.pending.close()
	<-r.done
}

func prepareFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	probe, err := os.CreateTemp(folder, ".probe")
	if err != nil {
		return err
	}
	_, err = probe.WriteString("probe") // a full disk still has room for an empty file
	return cmp.Or(err, probe.Close(), os.Remove(probe.Name()))
}

// createRecording makes a new file. The time comes first, so that names sort by it
// and none is a device of Windows or looks like a flag.
func createRecording(folder, room string, start time.Time) (f *os.File, err error) {
	stem, suffix := filepath.Join(folder, start.UTC().Format("20060102T150405Z")+"-"+escapeName(room)), ""
	for n := range maxSameName {
		if f, err = os.OpenFile(stem+suffix+".mrec", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); !errors.Is(err, fs.ErrExist) {
			break
		}
		suffix = fmt.Sprint(".", n+2)
	}
	return f, err
}

func escapeName(room string) string {
	var name strings.Builder
	for _, c := range []byte(room) {
		switch {
		case name.Len() >= maxEscapedBytes:
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', c == '-', c == '_':
			name.WriteByte(c)
		default:
			fmt.Fprintf(&name, "%%%02X", c)
		}
	}
	return name.String()
}
