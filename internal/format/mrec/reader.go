package mrec

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/molen-sim/molen/internal/text/textfile"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// A Reader reads a recording's chunks, in any order and from any goroutine.
type Reader struct {
	in     io.ReaderAt
	Header value.Value
	Chunks []Chunk     // those of ticks and keyframes
	Desync Chunk       // zero if there is none
	End    value.Value // undefined if the recording was cut short

	shared *sharedKeyframes // nil unless it is from [Pair]
}

// NewReader checks every chunk of a file. A file that stops inside a chunk is
// read up to that one.
func NewReader(in io.ReaderAt, size int64) (*Reader, error) {
	start := make([]byte, min(size, int64(len(magic))))
	if _, err := io.ReadFull(io.NewSectionReader(in, 0, size), start); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(magic, string(start)) {
		if cause := textfile.Mangled(in, magic); cause != nil {
			return nil, fmt.Errorf("%w: %w", ErrNotRecording, cause)
		}
		return nil, fmt.Errorf("%w, or its first bytes are damaged", ErrNotRecording)
	}
	r := &Reader{in: in}
	chunks, err := r.scan(size)
	if err != nil {
		return nil, err
	}
	if len(chunks) == 0 || chunks[0].Kind != Header {
		return nil, fmt.Errorf("%w: it is empty, or cut off before the end of its header", ErrNotRecording)
	}
	if r.Header, err = r.JSON(chunks[0]); err != nil {
		return nil, err
	}
	if version := r.Header.Get("version"); version.Float() != Version {
		return nil, fmt.Errorf("the recording is of format version %s, and this release reads %d", version.Brief(), Version)
	}
	r.Chunks = chunks[1:]
	if last := chunks[len(chunks)-1]; last.Kind == End {
		r.Chunks = r.Chunks[:len(r.Chunks)-1]
		r.End, err = r.JSON(last)
	}
	if n := len(r.Chunks); n > 0 && r.Chunks[n-1].Kind == Desync {
		r.Chunks, r.Desync = r.Chunks[:n-1], r.Chunks[n-1]
	}
	for _, c := range r.Chunks {
		if !c.HoldsTicks() && c.Kind != Keyframe && c.Kind != Reset {
			return nil, c.damaged("is of a kind that cannot stand there")
		}
	}
	return r, err
}

func (r *Reader) scan(size int64) (chunks []Chunk, err error) {
	var stored []byte
	for offset := int64(len(magic)); offset < size; {
		if n := len(chunks); n > 0 && chunks[n-1].Kind == End {
			return nil, fmt.Errorf("%w: something follows its end, at byte %d", ErrDamaged, offset)
		}
		var head [headBytes]byte
		if size-offset < headBytes {
			break
		}
		if err := r.readAt(head[:], offset); err != nil {
			return nil, err
		}
		if head == [headBytes]byte{} { // space that a crash left unwritten
			break
		}
		c, intact := parseHead(head)
		most := c.Kind.maxBytes()
		least, inflation := c.Kind.leastStored(int(c.inflated))
		switch c.offset = offset + headBytes; {
		case !intact:
			return nil, c.damaged("has a head that fails its checksum")
		case int64(c.index) != int64(len(chunks)):
			return nil, c.damaged("is out of sequence")
		case max(c.stored, c.inflated) > uint32(most):
			return nil, c.damaged(fmt.Sprintf("is larger than the limit of %d MiB", most>>20))
		case int(c.stored) < least:
			return nil, c.damaged(fmt.Sprintf("inflates to more than the limit of %d times its size", inflation))
		case c.Tick < 0 || c.Tick > value.MaxInteger || c.Count > int64(c.inflated) || c.HoldsTicks() != (c.Count > 0):
			return nil, c.damaged("has impossible ticks")
		case size-c.offset < int64(c.stored):
			return chunks, nil
		}
		if stored, err = r.stored(c, stored); err != nil {
			return nil, err
		}
		chunks, offset = append(chunks, c), c.offset+int64(c.stored)
	}
	return chunks, nil
}

func (r *Reader) readAt(b []byte, offset int64) error {
	if n, err := r.in.ReadAt(b, offset); n < len(b) {
		return errors.Join(errors.New("cannot read the recording"), err)
	}
	return nil
}

func (r *Reader) stored(c Chunk, buffer []byte) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], int(c.stored))[:c.stored]
	if err := r.readAt(buffer, c.offset); err != nil {
		return nil, err
	}
	return buffer, c.check(buffer)
}

func (r *Reader) body(c Chunk) (string, error) {
	stored, err := r.stored(c, nil)
	if err != nil {
		return "", err
	}
	body, err := inflater().DecodeAll(stored, make([]byte, 0, c.inflated))
	if err != nil || len(body) != int(c.inflated) {
		return "", c.damaged("does not inflate to the size it states")
	}
	return unsafe.String(unsafe.SliceData(body), len(body)), nil // nothing else has body
}

// JSON returns what a chunk holds, if that is not ticks.
func (r *Reader) JSON(c Chunk) (value.Value, error) {
	text, err := r.body(c)
	if err != nil {
		return value.Value{}, err
	}
	doc, err := value.Parse(text)
	if err != nil {
		return doc, c.notJSON(err)
	}
	return doc, nil
}

func (c Chunk) notJSON(err error) error {
	return c.damaged("is not JSON that can be read: " + err.Error())
}

// Ticks returns a cursor over a chunk of ticks.
func (r *Reader) Ticks(c Chunk) (Cursor, error) {
	data, err := r.body(c)
	return Cursor{chunk: c, data: data}, err
}

// CheckVersion refuses a file whose checksums this release cannot compute.
func (r *Reader) CheckVersion() error {
	if v := r.Header.Get("checksumVersion"); v.Defined() && v.Float() != kernel.ChecksumVersion {
		return fmt.Errorf("the recording has checksums of version %s, and this release computes version %d", v.Brief(), kernel.ChecksumVersion)
	}
	return nil
}

// Keyframe reads the keyframe in a chunk.
func (r *Reader) Keyframe(c Chunk) (*keyframe.Keyframe, error) {
	if r.shared != nil {
		return r.shared.get(r, c)
	}
	return r.parseKeyframe(c)
}

func (r *Reader) parseKeyframe(c Chunk) (*keyframe.Keyframe, error) {
	text, err := r.body(c)
	if err != nil {
		return nil, err
	}
	k, _, err := keyframe.ParseDocument(text)
	if _, unreadable := errors.AsType[*value.SyntaxError](err); unreadable {
		return nil, c.notJSON(err)
	}
	if err != nil || k.Tick() != c.Tick {
		return nil, fmt.Errorf("%w: its keyframe of tick %d is not valid", ErrDamaged, c.Tick)
	}
	return k, nil
}
