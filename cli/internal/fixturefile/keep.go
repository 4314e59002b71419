package fixturefile

import (
	"cmp"
	"context"
	"errors"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/corpus"
	"github.com/molen-sim/molen/internal/disk"
	"github.com/molen-sim/molen/internal/open"
	"github.com/molen-sim/molen/replay"
	"github.com/molen-sim/molen/value"
)

// Keep records a run, writes it to w.Out with its checksums, its trace and any assertions,
// and says what it wrote. It writes nothing if the run faults or breaks an assertion.
func (w *Writer) Keep(ctx context.Context, f replay.Fixture) (report string, err error) {
	if f.Scene, f.Overlays, err = w.Opener.Paths(w.Out, w.Game); err != nil {
		return "", err
	}
	f.Seed = value.Merge(w.Opener.Seed, f.Seed)
	if _, err := replay.FixtureFromJSON(f.JSON()); err != nil { // such as too many ticks
		return "", open.InFile(w.Out, err)
	}
	checksums, trace, assertions := corpus.Companions(w.Out)
	files := []string{w.Out, checksums, trace}
	var copied string
	if w.Assert != "" {
		if _, err := open.Document(w.Opener, w.Assert, func(doc value.Value) (any, error) { return nil, f.Assert(doc) }); err != nil {
			return "", err
		}
		if copied, err = open.ReadText(w.Assert); err != nil {
			return "", err
		}
	}
	if err := errors.Join(corpus.Recover(w.Out), corpus.Abandon(w.Out)); err != nil {
		return "", atomicfile.CannotWrite(w.Out, err)
	}
	drafts := make([]*atomicfile.Draft, len(files))
	for i, name := range files {
		if drafts[i], err = atomicfile.NewDraft(name); err != nil {
			return "", err
		}
		defer drafts[i].Discard()
	}
	if err := f.Record(ctx, w.Game.Build, drafts[2], replay.Options{}); err != nil {
		return "", err
	}
	corpus.RequireChecksums(&f)
	if err := cmp.Or(drafts[0].Fill(append(f.JSON().AppendIndented(nil), '\n')), drafts[1].Fill(f.Expected.Checksums.Bytes())); err != nil {
		return "", err
	}
	if err := commitFixture(w.Out, drafts); err != nil {
		return "", err
	}
	if w.Assert != "" && !disk.Same(w.Assert, assertions) {
		err = atomicfile.Write(assertions, []byte(copied))
	}
	return describeRecorded(&f, files), err
}
