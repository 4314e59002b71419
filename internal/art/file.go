package art

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// A Kind is what a file is used as.
type Kind int

// The kinds.
const (
	Image Kind = iota
	Audio
)

const (
	maxBytes = 16 << 20
	maxSide  = 4096
)

// Folder is where pages find files, by their keys.
const Folder = "assets/"

// A File is an image or a sound.
type File struct {
	Key    string `json:"key"` // a digest of its content, and an extension
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
	Data   []byte `json:"-"` // nil in a browser, where the page fetches it

	Material *Material `json:"material,omitempty"` // if not nil, the image is baked, and has no Data
}

// NewFile checks a file's content.
func NewFile(kind Kind, data []byte) (f *File, err error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("the file has %d bytes, and the limit is %d", len(data), maxBytes)
	}
	f, extension := &File{Data: data}, ".png"
	if kind == Image {
		f.Width, f.Height, err = pngSize(data)
	} else {
		extension, err = soundExtension(data)
	}
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(data)
	f.Key = fmt.Sprintf("%x%s", digest[:10], extension)
	return f, nil
}

// pngSize also checks each chunk's CRC, which finds a file that was cut short or damaged.
func pngSize(data []byte) (width, height int, _ error) {
	if !bytes.HasPrefix(data, []byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR")) {
		return 0, 0, errors.New("the file is not a PNG image; save it as one")
	}
	number := binary.BigEndian.Uint32
	for rest, ended := data[8:], false; !ended; {
		if len(rest) < 12 || int64(number(rest)) > int64(len(rest)-12) {
			return 0, 0, errors.New("the PNG image is cut short")
		}
		end := 8 + int(number(rest))
		if crc32.ChecksumIEEE(rest[4:end]) != number(rest[end:]) {
			return 0, 0, errors.New("the PNG image is damaged")
		}
		rest, ended = rest[end+4:], string(rest[4:8]) == "IEND"
	}
	w, h := number(data[16:]), number(data[20:])
	if min(w, h) == 0 || max(w, h) > maxSide {
		return 0, 0, fmt.Errorf("the image is %d by %d pixels; expected 1 to %d a side", w, h, maxSide)
	}
	return int(w), int(h), nil
}

func soundExtension(data []byte) (string, error) {
	switch head := string(data[:min(len(data), 12)]); {
	case len(head) < 12:
	case head[:4] == "RIFF" && head[8:] == "WAVE":
		return ".wav", nil
	case head[:4] == "OggS":
		return ".ogg", nil
	case head[:3] == "ID3" || head[0] == 0xff && head[1]&0xe0 == 0xe0:
		return ".mp3", nil
	}
	return "", errors.New("the file is not a WAV, Ogg or MP3 sound")
}
