// Package mrec reads and writes recordings. docs/reference/formats.md has the format.
//
//   - chunk.go: the checked, compressed chunks that a file is made of
//   - tick.go: what a chunk of ticks holds
//   - lines.go: the lines of scripts in a trace
//   - writer.go, reader.go: files
//   - pair.go: reading two files side by side
package mrec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/internal/text/inflation"
)

// Version is the version of the format, which the header states.
const Version = 1

// The magic's line ends and control bytes show a file that was copied as text.
const magic = "MREC\r\n\x1a\n"

// These bound a chunk, both as stored and once inflated.
const (
	maxChunkBytes = 512 << 20
	maxEdgeBytes  = 16 << 20 // the header and the end, which opening a file parses
)

func (k Kind) maxBytes() int {
	if k == Header || k == End {
		return maxEdgeBytes
	}
	return maxChunkBytes
}

// A body inflates to at most a grace, and so many bytes for each one stored, so
// that a small file cannot ask for much memory. The rule of package inflation holds too.
const (
	maxInflation   = 256
	inflationGrace = 64 << 10
)

// leastStored is the fewest bytes that may hold a body of some size, and the
// limit that asks for them.
func (k Kind) leastStored(inflated int) (least, limit int) {
	bulk := inflated
	if k == Changes { // a reader holds the messages of them all at once
		bulk += inflation.Grace
	}
	least, limit = (inflated-inflationGrace+maxInflation-1)/maxInflation, maxInflation
	if more := inflation.LeastStored(bulk); more > least {
		return more, inflation.MaxRatio
	}
	return least, limit
}

// A message, a command or an act takes over 100 bytes once it is read, however short it is in the body.
// So a tick holds at most a grace of them, and one more for every few bytes of its chunk. A game's
// entries have names and values, and so fit by the inflated size. Padding makes shorter ones fit.
const (
	entryGrace         = 1 << 19
	inflatedEntryBytes = 16
	storedEntryBytes   = 4
)

// The errors of a file that cannot be read.
var (
	ErrNotRecording = errors.New("this is not a molen recording")
	ErrDamaged      = errors.New("the recording is damaged")
)

// Kind says what a chunk holds.
type Kind uint8

// The kinds. All but Ticks hold JSON.
const (
	Header   Kind = 'H'
	Ticks    Kind = 'T'
	Changes  Kind = 'C' // ticks, some with a message for a plugin, which a seek must not skip
	Keyframe Kind = 'K' // what playing gives anyway
	Reset    Kind = 'R' // a keyframe that replaces the state, which was changed from outside
	Desync   Kind = 'D' // two peers that disagree after the last tick
	End      Kind = 'E'
)

// A Chunk is the head of one chunk.
type Chunk struct {
	Kind  Kind
	Tick  int64 // the first that it holds, or that follows it
	Count int64 // of ticks

	index            uint32 // in the file, so that none can go missing
	stored, inflated uint32
	sum              uint64 // of the stored bytes
	offset           int64  // of those, in the file
}

// HoldsTicks reports whether the chunk is of kind Ticks or Changes.
func (c Chunk) HoldsTicks() bool { return c.Kind == Ticks || c.Kind == Changes }

// The head has a checksum of its own, or a flipped length would look like a cut.
const headBytes = 1 + 4 + 8 + 4 + 4 + 4 + 8 + 4

func (c Chunk) appendHead(b []byte) []byte {
	le, start := binary.LittleEndian, len(b)
	b = le.AppendUint64(le.AppendUint32(append(b, byte(c.Kind)), c.index), uint64(c.Tick))
	b = le.AppendUint32(le.AppendUint32(le.AppendUint32(b, uint32(c.Count)), c.stored), c.inflated)
	b = le.AppendUint64(b, c.sum)
	return le.AppendUint32(b, crc32.ChecksumIEEE(b[start:]))
}

func parseHead(b [headBytes]byte) (c Chunk, intact bool) {
	le := binary.LittleEndian
	c = Chunk{
		Kind: Kind(b[0]), index: le.Uint32(b[1:]), Tick: int64(le.Uint64(b[5:])), Count: int64(le.Uint32(b[13:])),
		stored: le.Uint32(b[17:]), inflated: le.Uint32(b[21:]), sum: le.Uint64(b[25:]),
	}
	return c, crc32.ChecksumIEEE(b[:headBytes-4]) == le.Uint32(b[headBytes-4:])
}

func (c Chunk) damaged(why string) error {
	return fmt.Errorf("%w: the chunk at byte %d %s", ErrDamaged, c.offset-headBytes, why)
}

func (c Chunk) check(stored []byte) error {
	if xxh3.Hash(stored) != c.sum {
		return c.damaged(fmt.Sprintf("(tick %d) fails its checksum", c.Tick))
	}
	return nil
}

// One coder of each kind serves every recording: they are large, and safe to share.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<21), zstd.WithLowerEncoderMem(true))
		return encoder
	})
	inflater = sync.OnceValue(func() *zstd.Decoder {
		//dmath:allow only its streaming mode, which is not used, starts goroutines
		decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(maxChunkBytes))
		return decoder
	})
)
