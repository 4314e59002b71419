// Package fixturefile writes fixtures: it records a new result into one that exists,
// keeping its comments and layout, and keeps a run that fuzz or check made up as a new one.
package fixturefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/internal/text/document"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// Record runs the fixture in a file, replaces it and its companions together, and says
// what it wrote. It refreshes a trace that is there even if none is asked for, since
// that would go stale.
func Record(ctx context.Context, o *open.Opener, file string, traced bool, opts replay.Options) (string, error) {
	file = disk.Spelled(file) // new companions are named after it
	unlock := lockFixture(file)
	defer unlock()
	if err := errors.Join(corpus.Recover(file), corpus.Abandon(file)); err != nil {
		return "", atomicfile.CannotWrite(file, err)
	}
	run, err := o.Open(file, open.Fixture)
	if err != nil {
		return "", err
	}
	f := run.Fixture
	if len(o.Overlays) > 0 {
		if _, f.Overlays, err = o.Paths(file, run.Game); err != nil {
			return "", err
		}
	}
	checksumsFile, _ := corpus.Checksums(file)
	files := []string{file, checksumsFile}
	if traceFile, there := corpus.Trace(file); there || traced {
		files = append(files, traceFile)
	}
	drafts := make([]*atomicfile.Draft, len(files))
	for i, name := range files {
		if drafts[i], err = atomicfile.NewDraft(name); err != nil {
			return "", err
		}
		defer drafts[i].Discard()
		drafts[i].RemoveOlder()
	}
	var trace io.Writer
	if len(drafts) > 2 {
		trace = drafts[2]
	}
	if err := f.Record(ctx, run.Game.Build, trace, opts); err != nil {
		return "", open.InFile(file, err)
	}
	corpus.RequireChecksums(f)
	text, err := recordedText(run)
	if err != nil {
		return "", open.InFile(file, err)
	}
	if err := cmp.Or(drafts[0].Fill(text), drafts[1].Fill(f.Expected.Checksums.Bytes())); err != nil {
		return "", err
	}
	if err := commitFixture(file, drafts); err != nil {
		return "", err
	}
	return describeRecorded(f, files), nil
}

// fixtureLocks holds a *sync.Mutex for the real path of each fixture that is recorded.
var fixtureLocks sync.Map

// lockFixture makes the names of one fixture take turns, since a suite records on all
// cores and may hold both a fixture and a symbolic link to it.
func lockFixture(file string) (unlock func()) {
	absolute, _ := filepath.Abs(file) // whoever opens it says what is wrong
	target, _ := disk.Real(absolute)
	stored, _ := fixtureLocks.LoadOrStore(target, new(sync.Mutex))
	lock := stored.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}

// recordedText returns the fixture's file with the new result in it.
func recordedText(run *open.Run) ([]byte, error) {
	result := *run.Fixture
	result.Commands, result.Keyframe = nil, nil // the file has these, and they may be large
	fresh := result.JSON()
	var members []value.Member
	for _, key := range []string{"engine", "overlays", "seed"} { // which recording and its flags may have changed
		if now := fresh.Get(key); now.Defined() && !value.Equal(now, run.Doc.Get(key)) {
			members = append(members, value.M(key, now))
		}
	}
	members = append(members, value.M("expected", fresh.Get("expected")), value.M("content", fresh.Get("content")))
	return rewritten(run.Text, run.Doc, members...)
}

// commitFixture puts in place the draft of a fixture, and after it those of its companions.
func commitFixture(fixture string, drafts []*atomicfile.Draft) error {
	complete := make([]corpus.Draft, len(drafts))
	for i, d := range drafts {
		if err := d.Finish(); err != nil {
			return err
		}
		complete[i] = corpus.Draft{File: d.Name(), Target: d.Target()}
	}
	if err := corpus.Commit(complete[0], complete[1:]...); err != nil {
		return errors.Join(atomicfile.CannotWrite(fixture, err), corpus.Abandon(fixture))
	}
	return nil
}

// describeRecorded is given the files of the fixture, its checksums and perhaps its trace.
func describeRecorded(f *replay.Fixture, files []string) string {
	text := fmt.Sprintf("recorded expected.stateHash + %d per-tick hashes to %s\n", len(f.Expected.TickHashes), document.Escape(files[0]))
	if len(f.Expected.TickHashes) == 0 {
		text = fmt.Sprintf("recorded expected.stateHash to %s; with so long a log, only the checksums cover each tick\n", document.Escape(files[0]))
	}
	text += "  with checksums of events and components in " + document.Escape(files[1]) + "\n"
	if len(files) > 2 {
		text += "recorded a trace to " + document.Escape(files[2]) + "\n"
	}
	return text
}
