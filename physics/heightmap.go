package physics

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
)

const (
	minHeightmapSide   = 2
	maxHeightmapSide   = 8192
	maxHeightmapPixels = 1 << 24

	pngSignature = "\x89PNG\r\n\x1a\n"
	whitePixel   = 65535
)

// readHeightmap decodes a 16-bit greyscale PNG, having checked its size first.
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
	return img.(*image.Gray16), nil
}

// criticalChunks verifies every checksum and returns the file without its
// ancillary chunks. Package png would act on one of those, transparency.
func criticalChunks(file []byte) ([]byte, error) {
	const framing = 12 // length, name and checksum
	rest, ok := bytes.CutPrefix(file, []byte(pngSignature))
	if !ok {
		return nil, errors.New("not a PNG file; expected a 16-bit greyscale PNG")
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
	depth, colour, interlace := header[8], header[9], header[12]
	switch {
	case depth != 16 || colour != 0:
		return fmt.Errorf("the PNG is %d-bit %s; expected 16-bit greyscale", depth, colourName(colour))
	case interlace != 0:
		return errors.New("the PNG is interlaced; save it without interlacing")
	}
	return checkHeightmapSize(int64(width), int64(height))
}

func checkHeightmapSize(width, height int64) error {
	if min(width, height) < minHeightmapSide || max(width, height) > maxHeightmapSide || width*height > maxHeightmapPixels {
		return fmt.Errorf("the size is %d by %d pixels; expected %d to %d a side and at most %d in all",
			width, height, minHeightmapSide, maxHeightmapSide, maxHeightmapPixels)
	}
	return nil
}

func colourName(colourType byte) string {
	switch colourType {
	case 0:
		return "greyscale"
	case 2:
		return "RGB"
	case 3:
		return "indexed colour"
	case 4:
		return "greyscale with alpha"
	case 6:
		return "RGBA"
	}
	return fmt.Sprintf("colour type %d", colourType)
}
