package corpus

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/internal/version"
	"github.com/molen-sim/molen/replay"
)

// summedMark ends the "engine" of a fixture that was written with checksums. That is free
// text, and Molen JS refuses a key that it does not know.
const summedMark = "+checksums"

// RequireChecksums notes in f that it is being written with checksums, so that their loss is noticed.
func RequireChecksums(f *replay.Fixture) {
	f.Engine = strings.TrimSuffix(cmp.Or(f.Engine, version.Engine), summedMark) + summedMark
}

// ReadChecksums gives f, which was read from a file, the checksums beside that file,
// if it has any or must have. Call it before opening the trace, since it does [Recover].
func ReadChecksums(fixture string, f *replay.Fixture) error {
	if err := Recover(fixture); err != nil {
		return fmt.Errorf("%s: cannot complete a --record that was cut off: %w", fixture, err)
	}
	file, there := Checksums(fixture)
	if f.Expected == nil || !there && !strings.HasSuffix(f.Engine, summedMark) {
		return nil
	}
	data, err := textfile.Bytes(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	if err == nil {
		f.Expected.Checksums, err = replay.ParseChecksums(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n  → restore the file, or record the fixture again with --record", file, textfile.WithoutPath(err))
	}
	return nil
}
