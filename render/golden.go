package render

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/molen-sim/molen/internal/atomicfile"
	"github.com/molen-sim/molen/internal/text/textfile"
)

const maxGoldenSide = 8192

// Golden returns an error unless img matches the PNG in file, as [Compare] sees
// it. On a mismatch it leaves NAME.got.png and NAME.diff.png beside the file.
//
// A missing file is an error too. With UPDATE_GOLDENS=1 in the environment, a
// file that is missing or does not match is written instead.
func Golden(file string, img image.Image, tolerance uint8) error {
	stem := strings.TrimSuffix(file, ".png")
	gotFile, diffFile := stem+".got.png", stem+".diff.png"
	_, _ = os.Remove(gotFile), os.Remove(diffFile) // of an earlier run, if there
	golden, err := readPNG(file)
	var d Difference
	if err == nil {
		d, err = Compare(golden, img, tolerance)
	}
	switch {
	case err == nil && d.Pixels == 0:
		return nil
	case os.Getenv("UPDATE_GOLDENS") == "1":
		return writePNG(file, img)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the golden picture %s is missing; set UPDATE_GOLDENS=1 to write it", file)
	case err != nil:
		return errors.Join(fmt.Errorf("%s: %w; see %s, and set UPDATE_GOLDENS=1 if it is right", file, err, gotFile), writePNG(gotFile, img))
	}
	diff, _ := DiffImage(golden, img, tolerance) // Compare took the sizes
	return errors.Join(
		fmt.Errorf("%s: %d pixels in %v differ, by up to %d where %d is allowed; see %s and %s, and set UPDATE_GOLDENS=1 if the change is right",
			file, d.Pixels, d.Region, d.Largest, tolerance, gotFile, diffFile),
		writePNG(gotFile, img), writePNG(diffFile, diff))
}

func readPNG(file string) (image.Image, error) {
	data, err := textfile.Bytes(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	if err != nil {
		return nil, err
	}
	if c, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && max(c.Width, c.Height) > maxGoldenSide {
		return nil, fmt.Errorf("the size is %d by %d pixels, and the limit is %d a side", c.Width, c.Height, maxGoldenSide)
	}
	return png.Decode(bytes.NewReader(data))
}

func writePNG(file string, img image.Image) error {
	var data bytes.Buffer
	if err := errors.Join(png.Encode(&data, img), os.MkdirAll(filepath.Dir(file), 0o755)); err != nil {
		return err
	}
	return atomicfile.Write(file, data.Bytes())
}
