package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/molen-sim/molen/cli"
	"github.com/molen-sim/molen/kernel"
)

func TestOneRoomPanicsAndTheOthersPlayOnAndVerify(t *testing.T) {
	folder := t.TempDir()
	var out strings.Builder
	synctest.Test(t, func(t *testing.T) {
		rooms, err := openRooms(4, folder)
		if err != nil {
			t.Fatal(err)
		}
		if err := rooms[0].host.Do(func(w *kernel.World) error {
			return w.AddSystem("bug", func(*kernel.Tick) error { panic("slip") })
		}); err != nil {
			t.Fatal(err)
		}
		err = serve(t.Context(), rooms, 10*time.Second+time.Millisecond, &out)
		if want := `room-1: tick 0, system "bug": panic: slip`; err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	})
	for number := 2; number <= 4; number++ {
		name := fmt.Sprintf("room-%d", number)
		if text := out.String(); !strings.Contains(text, name+": tick 200,") || strings.Contains(text, name+": tick 200, left 0, right 0") {
			t.Errorf("%s did not play 200 ticks and finish a round:\n%s", name, text)
		}
		var verdict strings.Builder
		arguments := []string{"replay", filepath.Join(folder, name+".mrec"), "--scene", "game/scene.json"}
		if code := (cli.Program{}).Run(t.Context(), arguments, &verdict, &verdict); code != 0 {
			t.Errorf("%s: exit %d: %s", name, code, &verdict)
		}
	}
}
