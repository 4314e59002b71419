package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

func TestBotsPlayAScriptAndAFileThroughARelay(t *testing.T) {
	t.Parallel()
	r := startRelay(t)
	hunter := r.bot("--seat p2 --ticks 90 --bot " + duelHunter)
	r.replays(oneHash(t, hunter, r.bot("--seat p1 --ticks 90 --bot p2="+duelHunter+" --commands ../samples/duel/win.replay.json")), "--with", r.quick)

	leaving := filepath.Join(t.TempDir(), "leaving.json")
	must.Do(os.WriteFile(leaving, []byte(`[{"kind": "command", "source": "p2", "seq": 0, "tick": 20, "type": "$leave", "payload": null}]`), 0o644))
	startRelay(t).bot("--local 2 --ticks 21 --commands "+leaving).exits(1, `seat "p2" joins late or leaves early`)
	startRelay(t).bot("--local 2 --ticks 20 --commands " + leaving).exits(0)

	writer := filepath.Join(t.TempDir(), "writer.js")
	must.Do(os.WriteFile(writer, []byte("molen.bot(() => molen.destroy('floor'));"), 0o644))
	startRelay(t).bot("--local 2 --bot "+writer).exits(1, "writer.js:1:", "a bot cannot change the world")
}
