package corpus

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/replay"
)

// ReadChecksums gives f, which was read from a file, the checksums beside that file,
// if it has any. Call it before opening the trace, since it does [Recover].
func ReadChecksums(fixture string, f *replay.Fixture) error {
	if err := Recover(fixture); err != nil {
		return fmt.Errorf("%s: cannot complete a --record that was cut off: %w", fixture, err)
	}
	file, there := Checksums(fixture)
	if !there || f.Expected == nil {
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
