package physics

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
)

const (
	minHeightmapSide   = 2
	maxHeightmapSide   = 8192
	maxHeightmapPixels = 1 << 24

	pngSignature = "\x89PNG\r\n\x1a\n"
	whitePixel   = 65535
)

// readHeightmap decodes a PNG, having checked its size first. Editors save one
// picture in many forms, so any will do in which every pixel is grey.
func readHeightmap(file []byte) (*image.Gray16, error) {
	file, err := criticalChunks(file)
	if err != nil {
		return nil, err
	}
	if err := checkHeader(file[len(pngSignature):]); err != nil {
		return nil, err
	}
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("the pixels are damaged (%w)", err)
	}
	if grey, ok := img.(*image.Gray16); ok {
		return grey, nil
	}
	grey := image.NewGray16(img.Bounds())
	for row := range grey.Rect.Dy() {
		for column := range grey.Rect.Dx() {
			c := opaqueAt(img, column, row)
			if c.R != c.G || c.G != c.B {
				return nil, fmt.Errorf("the pixel in column %d of row %d has a colour (red %d, green %d and blue %d, of %d); expected only greys",
					column, row, c.R, c.G, c.B, whitePixel)
			}
			grey.SetGray16(column, row, color.Gray16{Y: c.R})
		}
	}
	return grey, nil
}

// opaqueAt returns a pixel's stored colour in 16 bits, whatever its alpha.
func opaqueAt(img image.Image, x, y int) color.RGBA64 {
	const widen = whitePixel / 255
	switch img := img.(type) {
	case *image.NRGBA64:
		c := img.NRGBA64At(x, y)
		return color.RGBA64{R: c.R, G: c.G, B: c.B, A: whitePixel}
	case *image.NRGBA:
		c := img.NRGBAAt(x, y)
		return color.RGBA64{R: uint16(c.R) * widen, G: uint16(c.G) * widen, B: uint16(c.B) * widen, A: whitePixel}
	}
	return img.(image.RGBA64Image).RGBA64At(x, y) // with no transparency chunk, the other forms are opaque
}

// criticalChunks verifies every checksum and returns the file without its
// ancillary chunks. Package png would act on one of those, transparency.
func criticalChunks(file []byte) ([]byte, error) {
	const framing = 12 // length, name and checksum
	rest, ok := bytes.CutPrefix(file, []byte(pngSignature))
	if !ok {
		return nil, errors.New("not a PNG file; expected a greyscale PNG")
	}
	kept := append(make([]byte, 0, len(file)), pngSignature...)
	for {
		if len(rest) < framing || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-framing) {
			return nil, fmt.Errorf("the PNG is cut off after %d bytes", len(file))
		}
		size := framing + int(binary.BigEndian.Uint32(rest))
		chunk, name := rest[:size], string(rest[4:8])
		if crc32.ChecksumIEEE(chunk[4:size-4]) != binary.BigEndian.Uint32(chunk[size-4:]) {
			return nil, fmt.Errorf("the PNG is damaged: the %q chunk at byte %d fails its checksum", name, len(file)-len(rest))
		}
		if ancillary := name[0]&0x20 != 0; !ancillary {
			kept = append(kept, chunk...)
		}
		if name == "IEND" {
			return kept, nil
		}
		rest = rest[size:]
	}
}

func checkHeader(chunks []byte) error {
	header, ok := bytes.CutPrefix(chunks, []byte("\x00\x00\x00\x0dIHDR"))
	if !ok {
		return errors.New("the PNG is damaged: it does not begin with a header")
	}
	width, height := binary.BigEndian.Uint32(header), binary.BigEndian.Uint32(header[4:])
	return checkHeightmapSize(int64(width), int64(height))
}

func checkHeightmapSize(width, height int64) error {
	if min(width, height) < minHeightmapSide || max(width, height) > maxHeightmapSide || width*height > maxHeightmapPixels {
		return fmt.Errorf("the size is %d by %d pixels; expected %d to %d a side and at most %d in all",
			width, height, minHeightmapSide, maxHeightmapSide, maxHeightmapPixels)
	}
	return nil
}
