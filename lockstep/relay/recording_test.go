//go:build !wasm

package relay

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/molen-sim/molen/internal/must"
)

func TestAStuckDiskNeverBlocksAndLeavesNoGap(t *testing.T) {
	name, unstuck := filepath.Join(t.TempDir(), "a"), make(chan struct{})
	var reported error
	r := startRecording(func() (file, error) { <-unstuck; return os.Create(name) }, 1000, func(_ string, err error) { reported = err })
	for _, chunk := range []string{"first", strings.Repeat("x", 1000), "after a gap"} {
		must.Get(r.Write([]byte(chunk)))
	}
	if !errors.Is(reported, errOverflow) {
		t.Errorf("while the disk was stuck, %v was reported", reported)
	}
	close(unstuck)
	r.finish()
	if kept := string(must.Get(os.ReadFile(name))); !errors.Is(reported, errOverflow) || kept != "first" {
		t.Errorf("kept %q, with %v", kept, reported)
	}
}

// fullDisk is a file that takes no bytes.
type fullDisk struct{ *os.File }

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestAFullDiskIsReportedBeforeTheMatchEnds(t *testing.T) {
	f, reported := must.Get(os.Create(filepath.Join(t.TempDir(), "a"))), make(chan error, 2)
	r := startRecording(func() (file, error) { return fullDisk{f}, nil }, 1000, func(_ string, err error) { reported <- err })
	must.Get(r.Write([]byte("tick")))
	err := <-reported
	r.finish()
	if !errors.Is(err, syscall.ENOSPC) || len(reported) > 0 {
		t.Errorf("reported %v, and %d more", err, len(reported))
	}
}

func TestRecordingsAreNeverOverwritten(t *testing.T) {
	folder, long := t.TempDir(), strings.Repeat("?", maxRoomBytes)
	for _, c := range [][2]string{{"a", "a"}, {"a", "a.2"}, {"a.2", "a%2E2"}, {"a", "a.3"}, {long, strings.Repeat("%3F", 40)}} {
		f := must.Get(createRecording(folder, c[0], time.Unix(0, 0)))
		f.Close()
		if want := filepath.Join(folder, "19700101T000000Z-"+c[1]+".mrec"); f.Name() != want {
			t.Errorf("got %s, want %s", f.Name(), want)
		}
	}
}
