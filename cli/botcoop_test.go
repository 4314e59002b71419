package cli_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
)

func TestBotsShareAMachineAndGoOnAnotherDay(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save, theirs, terms := filepath.Join(dir, "save.json"), filepath.Join(dir, "theirs.json"), filepath.Join(dir, "terms.json")
	monday := startRelay(t)
	couch := monday.bot("--players 3 --seats p3,p1 --ticks 101 --save " + save)
	monday.replays(oneHash(t, couch, monday.bot("--players 3 --seat p2 --seed 2 --ticks 101 --save "+theirs)), "--with", monday.quick)
	couch.exits(0, "as p3 and p1 at tick 0")
	saved := must.Get(os.ReadFile(save))
	if !bytes.Equal(saved, must.Get(os.ReadFile(theirs))) {
		t.Fatal("the two machines wrote different saves")
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(saved))

	// A ticket opens the room, and its bearer waits there for someone to bring the save.
	friday := startRelay(t)
	must.Do(os.WriteFile(terms, []byte(`{"match": {"seats": ["p1", "p2", "p3"]}, "delay": 2, "window": 8}`), 0o644))
	ticket := startProcess(t, "molen", "ticket", "--room", "duel", "--seats", "p1,p3", "--terms", terms, "--from", save)
	ticket.exits(0)
	bearer := " --token " + strings.TrimSpace(ticket.stdout.String())
	friday.bot("--local 2 --wait 1s"+bearer).exits(1, "nobody brought the room's save", digest)
	friday.bot("--local 3"+bearer).exits(1, `only allowed the seats ["p1" "p3"]`)
	referee := func(args ...string) *process {
		return startProcess(t, append([]string{"molen", "referee", "--with", friday.quick}, args...)...)
	}
	live := referee(duelScene, "--relay", friday.url, "--room", "duel", "--terms", terms, "--from", save, "--ticks", "60")
	live.prints("as its referee")
	couch = friday.bot("--local 2 --ticks 60" + bearer)
	hash := oneHash(t, couch, friday.bot("--seat p2 --ticks 60"))
	couch.exits(0, "as p1 and p3 at tick 101", "tick: 161")
	live.exits(0, hash, digest)
	friday.replays(hash, "--with", friday.quick)

	recording := onlyReport(t, friday.records, "*.mrec")
	referee(recording, "--scene", duelScene).exits(1, "starts from a save of tick 101, which the referee was not told to trust")
	referee(recording, "--scene", duelScene, "--from", save, "--ticks", "60").exits(0, hash, digest)
	referee(onlyReport(t, monday.records, "*.mrec"), "--scene", duelScene, "--from", save).exits(1, "starts from a new game")

	stranger := startRelay(t)
	stranger.bot("--from "+save).await("its room", func() bool { return strings.Contains(stranger.output(), "joined") })
	referee(duelScene, "--relay", stranger.url, "--room", "duel").exits(1, "not told to trust", digest)

	// Every seat on one machine, and the save written over the one that it started from.
	alone := startRelay(t)
	alone.replays(oneHash(t, alone.bot("--local 3 --ticks 30 --strict --from "+theirs+" --save "+theirs)), "--with", alone.quick)
	referee(recording, "--scene", duelScene, "--from", theirs).exits(1, "starts from another save")
}

func TestBotRefusesASaveBeforeItPlays(t *testing.T) {
	t.Parallel()
	r, dir := startRelay(t), t.TempDir()
	slow, notes := filepath.Join(dir, "slow.json"), filepath.Join(dir, "notes.txt")
	startProcess(t, "molen", "sim", "run", duelScene, "--ticks", "5", "--save", slow).exits(0)
	must.Do(os.WriteFile(notes, []byte("mine"), 0o644))
	r.bot("--from "+slow).exits(1, "slow.json", "starting from the save")
	r.bot("--from "+notes).exits(1, "notes.txt")
	r.bot("--save "+notes).exits(1, "would write over")
	r.bot("--save "+filepath.Join(t.TempDir(), "save.mrec")).exits(2, "--save writes a keyframe", "such as save.json")
	r.bot("--local 17").exits(2, "at most 16")
	r.bot("--local 2 --seat p1").exits(2, "does not go with")
	r.bot("--local 3 --players 2").exits(1, "asks for 3 seats, and the match has 2")
}
