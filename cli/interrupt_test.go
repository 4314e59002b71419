package cli_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/kernel"
)

// runUntil runs a command of the drifter, as if Ctrl-C were pressed in a tick.
func runUntil(t *testing.T, tick int64, wantCode int, line string) string {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	keyboard := kernel.Plugin{Name: "keyboard", Setup: func(w *kernel.World) error {
		return w.AddSystem("keyboard", func(*kernel.Tick) error {
			if w.Tick() == tick {
				cancel()
			}
			return nil
		})
	}}
	var out strings.Builder
	if code := (cli.Program{Plugins: []kernel.Plugin{drifter, keyboard}}).Run(ctx, strings.Fields(line), &out, &out); code != wantCode {
		t.Fatalf("%s: exit %d, want %d\n%s", line, code, wantCode, &out)
	}
	return out.String()
}

func TestInterruptLeavesReadableFiles(t *testing.T) {
	const never = -1
	t.Chdir(t.TempDir())
	runUntil(t, 9, 130, "sim run --ticks 100 --record run.mrec")
	if out := runUntil(t, never, 0, "replay run.mrec"); !strings.Contains(out, "10 ticks") || strings.Contains(out, "warning") {
		t.Errorf("want a complete recording of 10 ticks:\n%s", out)
	}

	if err := os.WriteFile("a.replay.json", []byte(`{"format":"molen/replay@1","engine":"e","ticks":100}`), 0o644); err != nil {
		t.Fatal(err)
	}
	runUntil(t, never, 0, "replay a.replay.json --record --trace")
	runUntil(t, 9, 130, "replay . --record --junit report.xml")
	if out := runUntil(t, never, 0, "replay a.replay.json"); strings.Contains(out, "warning") {
		t.Errorf("the trace was harmed:\n%s", out)
	}
	if report, _ := os.ReadFile("report.xml"); !strings.Contains(string(report), `skipped="1"`) {
		t.Errorf("the fixture is not marked as skipped:\n%s", report)
	}
	if files, _ := os.ReadDir("."); len(files) != 5 {
		t.Errorf("want no temporary file, got %v", files)
	}
}
