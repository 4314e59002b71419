//go:build unix

package cli_test

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

func TestViewKeepsPlayWhenItIsDismissed(t *testing.T) {
	for _, ending := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(ending.String(), func(t *testing.T) {
			if signal.Ignored(ending) {
				t.Skip("the viewer would inherit that this signal is ignored")
			}
			v := newViewTest(t)
			molen := exec.CommandContext(t.Context(), "molen", "view", "scene.json", "--no-open")
			out, _ := molen.StdoutPipe()
			if err := molen.Start(); err != nil {
				t.Fatal(err)
			}
			line, err := bufio.NewReader(out).ReadString('\n')
			if err != nil {
				t.Fatal("molen view did not start")
			}
			v.url = strings.Fields(line)[0]
			v.ask("frame", pushCart)
			_ = molen.Process.Signal(ending)
			if err := molen.Wait(); err != nil {
				t.Fatal(err)
			}
			v.exits(0, "40 ticks", "replay", "unsaved.mrec", "--scene", "scene.json")
		})
	}
}
