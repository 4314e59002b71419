package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/klauspost/compress/zstd"

	"github.com/molen-sim/molen/value"
)

func hasTiles(data value.Value) bool {
	return data.Kind() == value.KindArray && data.Len() > 0 || strings.TrimSpace(data.Text()) != ""
}

// decode returns the global ids of a chunk that has this many cells.
func (r *reader) decode(data value.Value, encoding, compression string, cells int) (gids []uint32, err error) {
	switch {
	case data.Kind() == value.KindArray:
		gids, err = fromArray(data)
	case encoding == "base64":
		gids, err = r.fromBase64(data.Text(), compression, cells)
	case encoding == "csv" || encoding == "":
		gids, err = fromCSV(data.Text())
	default:
		err = fmt.Errorf("unknown encoding %q; expected csv or base64", encoding)
	}
	if err == nil && len(gids) != cells {
		err = fmt.Errorf("the data has %d tiles; expected %d, its width times its height", len(gids), cells)
	}
	return gids, err
}

func fromArray(data value.Value) ([]uint32, error) {
	gids := make([]uint32, data.Len())
	for i, v := range data.Elements() {
		gid, ok := v.Int()
		if !ok || gid < 0 || gid > math.MaxUint32 {
			return nil, fmt.Errorf("entry %d of the data: found %s; expected a tile id", i, v.Brief())
		}
		gids[i] = uint32(gid)
	}
	return gids, nil
}

func fromCSV(text string) (gids []uint32, _ error) {
	for entry := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		gid, err := strconv.ParseUint(entry, 10, 32)
		if err != nil {
			return nil, fmt.Errorf("entry %d of the data: found %s; expected a tile id", len(gids), value.String(entry).Brief())
		}
		gids = append(gids, uint32(gid))
	}
	return gids, nil
}

func (r *reader) fromBase64(text, compression string, cells int) ([]uint32, error) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return nil, err
	}
	if compression != "" {
		data, err = r.inflate(data, compression, 4*cells+1)
		if len(data) > 4*cells || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
			return nil, fmt.Errorf("the %s data inflates past the limit of %d bytes, which is 4 for each of its %d cells", compression, 4*cells, cells)
		} else if err != nil {
			return nil, within(err, "the %s data", compression)
		}
	}
	if len(data)%4 != 0 {
		return nil, fmt.Errorf("the data has %d bytes; expected 4 for each of its %d cells", len(data), cells)
	}
	gids := make([]uint32, len(data)/4)
	for i := range gids {
		gids[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return gids, nil
}

// inflate stops after the limit, in bytes.
func (r *reader) inflate(data []byte, compression string, limit int) (_ []byte, err error) {
	var stream io.Reader
	switch compression {
	case "gzip":
		stream, err = gzip.NewReader(bytes.NewReader(data))
	case "zlib":
		stream, err = zlib.NewReader(bytes.NewReader(data))
	case "zstd":
		if r.zstd == nil {
			r.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)) //dmath:allow with no stream it starts no goroutine
			if err != nil {
				return nil, err
			}
		}
		return r.zstd.DecodeAll(data, make([]byte, 0, limit))
	default:
		err = errors.New("unknown compression; expected gzip, zlib or zstd")
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(stream, int64(limit)))
}
