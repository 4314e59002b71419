package scene

import (
	"errors"
	"io/fs"

	"github.com/molen-sim/molen/internal/pack"
)

// readPackArchive keeps the zip code out of the browser's download.
func readPackArchive(fs.FS, string) (*pack.Pack, error) {
	return nil, errors.New(`this build reads no zip file; give it the pack's folder, or the files that "molen export" makes`)
}
