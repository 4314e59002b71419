//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/replay"
)

// recordUntilSignalled records over an old file, and sends the signals once the run has begun.
func recordUntilSignalled(t *testing.T, wrapper string, signals ...os.Signal) (dir string, molen *exec.Cmd) {
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "run.mrec"), []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	molen = exec.CommandContext(t.Context(), wrapper, strings.Fields("drifter sim run --ticks 1e12 --record run.mrec")...)
	molen.Dir = dir
	if err := molen.Start(); err != nil {
		t.Fatal(err)
	}
	(&process{t: t, name: molen.String()}).await("the recording", func() bool { return recordedBytes(dir) > 1000 })
	for _, s := range signals {
		if err := molen.Process.Signal(s); err != nil {
			t.Fatal(err)
		}
	}
	return dir, molen
}

func recordedBytes(dir string) int64 {
	if info, err := os.Stat(filepath.Join(dir, "run.mrec")); err == nil {
		return info.Size()
	}
	return 0
}

func TestTerminationAndHangUpAreAsCtrlC(t *testing.T) {
	t.Parallel()
	for _, ending := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(ending.String(), func(t *testing.T) {
			if ending == syscall.SIGHUP && signal.Ignored(ending) {
				t.Skip("the command would inherit that this signal is ignored")
			}
			dir, molen := recordUntilSignalled(t, "env", ending)
			_ = molen.Wait()
			if files := must.Get(os.ReadDir(dir)); molen.ProcessState.ExitCode() != 130 || len(files) != 1 {
				t.Fatalf("%v, leaving %v", molen.ProcessState, files)
			}
			recording := must.Get(os.Open(filepath.Join(dir, "run.mrec")))
			defer recording.Close()
			if !must.Get(replay.Open(recording, recordedBytes(dir))).Summary().Complete {
				t.Error("the recording was cut short")
			}
		})
	}
}

func TestNohupIsRespected(t *testing.T) {
	t.Parallel()
	dir, molen := recordUntilSignalled(t, "nohup", syscall.SIGHUP)
	farLater := recordedBytes(dir) + 200_000 // many times what is waiting to be written
	(&process{t: t, name: molen.String()}).await("the run to go on", func() bool { return recordedBytes(dir) > farLater })
	_ = molen.Process.Kill()
	_ = molen.Wait()
}
