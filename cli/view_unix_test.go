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
			molen := v.viewInAProcess()
			v.ask("frame", pushCart)
			_ = molen.Process.Signal(ending)
			if err := molen.Wait(); err != nil {
				t.Fatal(err)
			}
			v.exits(0, "40 ticks", "replay", "unsaved.mrec", "--scene", "scene.json")
		})
	}
}

func TestAKillOfViewLeavesARecordingThatReplays(t *testing.T) {
	v := newViewTest(t)
	molen := v.viewInAProcess()
	v.ask("frame", pushCart)
	v.awaitKept(".molen-play", 40)
	v.setSpeed("10")
	v.await("Reloaded 1 script(s)")
	v.ask("frame", pushCart, `"pos":[440,2,0]`)
	file := v.awaitKept(".molen-play", 80)
	if err := molen.Process.Signal(syscall.SIGKILL); err != nil || molen.Wait() == nil {
		t.Fatalf("the viewer was not killed: %v", err)
	}
	v.exits(0, "80 ticks", "replay", file, "--scene", "scene.json")
	v.moveCartInScene()
	v.exits(0, "80 ticks", "replay", file)

	v.view("scene.json")
	v.ask("frame", `{}`, "Earlier play")
	v.restore(80)
	v.ask("frame", pushCart, `"pos":[840,3,0]`)
}

func (v *viewTest) viewInAProcess() *exec.Cmd {
	molen := exec.CommandContext(v.Context(), "molen", "view", "scene.json", "--no-open")
	out, _ := molen.StdoutPipe()
	if err := molen.Start(); err != nil {
		v.Fatal(err)
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		v.Fatal("molen view did not start")
	}
	v.url = strings.Fields(line)[0]
	return molen
}
