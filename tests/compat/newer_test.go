package compat

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/format/mrec"
	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/lockstep"
	"github.com/molen-sim/molen/physics/vehicle"
	"github.com/molen-sim/molen/value"
)

func wantRefusal(t *testing.T, line, says string) {
	t.Helper()
	_, stderr, exit := molen(strings.Fields(line)...)
	if exit != 1 || !strings.Contains(stderr, says) {
		t.Errorf("molen %s should refuse with %q, and exits %d with:\n%s", line, says, exit, stderr)
	}
}

func TestANewerDocumentIsRefusedByItsVersion(t *testing.T) {
	inACopy(t)
	const run = "sim run game --ticks 1"
	for _, c := range []struct{ file, old, now, line, says string }{
		{"game/scene.json", `scene@3"`, `scene@99", "novelty": 1`, run, "molen/scene@99"},
		{"game/scene.json", `"seed"`, `"novelty": 1, "seed"`, run, "novelty"},
		{"game/project.json", `project@1"`, `project@99", "novelty": 1`, run, "molen/project@99"},
		{"game/types.json", `types@1"`, `types@99", "novelty": 1`, run, "molen/types@99"},
		{"game/terrain/terrain.json", `terrain@2"`, `terrain@99", "novelty": 1`, run, "molen/terrain@99"},
		{"game/run.assert.json", `assert@1"`, `assert@99", "novelty": 1`, run + " --assert game/run.assert.json", "molen/assert@99"},
		{"game/run.replay.json", `replay@1"`, `replay@99", "novelty": 1`, "replay game/run.replay.json", "molen/replay@99"},
		{"game/commands.json", `"seq"`, `"novelty": 1, "seq"`, run + " --commands game/commands.json", "novelty"},
		{"peace/mod.json", `"remove"`, `"novelty": 1, "remove"`, run + " --with peace/mod.json", "novelty"},
		{"30.keyframe.json", `"v": 1`, `"v": 99`, run + " --from 30.keyframe.json", "99"},
		{"30.keyframe.json", `"$format": 1`, `"$format": 99`, run + " --from 30.keyframe.json", "99"},
		{"30-60.delta.json", `"v": 1`, `"v": 99`, "validate 30-60.delta.json", "99"},
	} {
		original := read(c.file)
		replaceIn(t, c.file, c.old, c.now)
		wantRefusal(t, c.line, c.says)
		must.Do(write(c.file, original))
	}
}

func TestANewerRecordingIsRefusedByItsVersion(t *testing.T) {
	inACopy(t)
	original := read("reloaded.mrec")
	header := must.Get(mrec.NewReader(bytes.NewReader(original), int64(len(original)))).Header
	for _, member := range []string{"version", "checksumVersion"} {
		var file bytes.Buffer
		out := must.Get(mrec.NewWriter(&file, header.With(value.M(member, value.Int(99)))))
		must.Do(errors.Join(out.Tick(&mrec.Tick{}), out.Flush()))
		must.Do(write("newer.mrec", file.Bytes()))
		wantRefusal(t, "replay newer.mrec --scene camp", "version 99")
	}
}

func TestANewerBundleIsRefusedByItsVersion(t *testing.T) {
	inACopy(t)
	name := must.Get(filepath.Glob("releases/*.zip"))[0]
	original := read(name)
	in := must.Get(zip.NewReader(bytes.NewReader(original), int64(len(original))))
	var file bytes.Buffer
	out := zip.NewWriter(&file)
	for _, f := range in.File {
		must.Get(must.Get(out.Create(f.Name)).Write(bytes.Replace(must.Get(fs.ReadFile(in, f.Name)), []byte("bundle@1"), []byte("bundle@99"), 1)))
	}
	must.Do(out.Close())
	must.Do(write(name, file.Bytes()))
	wantRefusal(t, "sim run --ticks 1 "+name, "molen/bundle@99")
	wantRefusal(t, "replay modded.mrec --bundles releases", "molen/bundle@99")
}

func TestNewerBytesAreRefusedByTheirVersion(t *testing.T) {
	inACopy(t)
	w, snapshot := must.Get(loadScene("game/scene.json").Build(kernel.Match{})), read("car.snapshot")
	snapshot[len("MVEH")] = 99
	var answer []byte
	const hello, ninetyNine = "\x01", "\xc6\x01"
	lockstep.NewRoom(lockstep.RoomOptions{}).Connect(0, lockstep.Grant{}, func(p []byte) { answer = p }, func() {}).
		Receive(0, []byte(hello+ninetyNine+"fields of the future"))
	_, datagram := lockstep.NewLink(func([]byte) {}).Receive(0, []byte{99, 0, 0})
	for refusal, says := range map[string]string{
		fmt.Sprint(vehicle.Restore(w, w.ID("car"), snapshot)): "version 99",
		string(answer):       "version 99",
		fmt.Sprint(datagram): "version 1",
	} {
		if !strings.Contains(refusal, says) {
			t.Errorf("expected %q in %q", says, refusal)
		}
	}
}
