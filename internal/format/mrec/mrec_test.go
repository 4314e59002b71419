package mrec

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/tooling/tooldata"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/value"
)

var everything = Tick{
	Number:   7,
	Messages: []kernel.Message{{Plugin: "scripts", Data: value.MustParse(`{"source":"a\u0000b"}`)}},
	Commands: []kernel.Command{{Source: "é", Seq: 1 << 50, Tick: 2, Type: "go", Payload: value.Number(math.Copysign(0, -1))}},
	Digested: true, Checksum: 1<<64 - 1, Events: 3, EventDigest: 9, Fault: "oops",
	Acts: []Act{{Kind: Drew, Stage: "ai", Draws: 2}, {Kind: Wrote, Stage: "ai", Script: "s", Write: tooldata.Write{Entity: "e1"}}},
}

// wrap makes a file with sound chunks around any bytes.
func wrap(ticks int64, body []byte) []byte {
	var file bytes.Buffer
	w, _ := NewWriter(&file, value.Object())
	_ = w.write(Chunk{Kind: Ticks, Tick: 7, Count: ticks}, body)
	return file.Bytes()
}

func readAll(file []byte) (ticks []*Tick, err error) {
	r, err := NewReader(bytes.NewReader(file), int64(len(file)))
	for i := 0; err == nil && i < len(r.Chunks); i++ {
		var cursor Cursor
		if !r.Chunks[i].HoldsTicks() {
			_, err = r.JSON(r.Chunks[i])
			continue
		}
		for cursor, err = r.Ticks(r.Chunks[i]); err == nil && cursor.More(); {
			var t *Tick
			if t, err = cursor.Next(); err == nil {
				ticks = append(ticks, t)
			}
		}
	}
	return ticks, err
}

func TestATickComesBackWhole(t *testing.T) {
	body := everything.appendTo(nil)
	ticks, err := readAll(wrap(1, body))
	if err != nil || len(ticks) != 1 || !bytes.Equal(ticks[0].appendTo(nil), body) || ticks[0].Commands[0].Tick != 2 {
		t.Fatal(ticks, err)
	}
	for size := range len(body) {
		if _, err := readAll(wrap(1, body[:size])); !errors.Is(err, ErrDamaged) {
			t.Errorf("%d of its bytes: %v", size, err)
		}
	}
}

func TestAChunkCannotInflatePastItsStatedSize(t *testing.T) {
	file := wrap(1, make([]byte, 1<<20))
	r, _ := NewReader(bytes.NewReader(file), int64(len(file)))
	r.Chunks[0].inflated = 10
	if _, err := r.Ticks(r.Chunks[0]); !errors.Is(err, ErrDamaged) {
		t.Error(err)
	}
}

func TestASmallFileCannotInflateToMuch(t *testing.T) {
	body := make([]byte, 4<<20)
	file := wrap(1, body)
	r, err := NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	c := r.Chunks[0]
	if got, err := r.body(c); err != nil || got != string(body) {
		t.Errorf("a body that the writer padded: %v", err)
	}
	c.inflated *= 2
	copy(file[c.offset-headBytes:], c.appendHead(nil))
	if _, err := NewReader(bytes.NewReader(file), int64(len(file))); err == nil || !strings.Contains(err.Error(), "256 times its size") {
		t.Error(err)
	}
}

// FuzzReader takes its bytes both as a file and, since checksums would stop
// nearly every change to one, as the inside of a sound chunk.
func FuzzReader(f *testing.F) {
	f.Add(everything.appendTo(nil), uint8(1))
	f.Add(wrap(1, everything.appendTo(nil)), uint8(2))
	f.Fuzz(func(t *testing.T, data []byte, count uint8) {
		_, _ = readAll(data)
		ticks, err := readAll(wrap(int64(count), data))
		if err != nil && !errors.Is(err, ErrDamaged) || err == nil && len(ticks) != int(count) {
			t.Fatal(len(ticks), err)
		}
	})
}

func TestEachKindHasItsLimits(t *testing.T) {
	for _, c := range []struct {
		Chunk
		want string
	}{
		{Chunk{Kind: Header, stored: 2 << 20, inflated: 17 << 20}, "limit of 16 MiB"},
		{Chunk{Kind: End, stored: 2 << 20, inflated: 17 << 20}, "limit of 16 MiB"},
		{Chunk{Kind: Keyframe, stored: 2 << 20, inflated: 41 << 20}, "16 times its size"},
		{Chunk{Kind: Changes, stored: 100, inflated: 1601}, "16 times its size"},
	} {
		file := c.appendHead([]byte(magic))
		if _, err := readAll(file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%c: %v", c.Kind, err)
		}
	}
	var file bytes.Buffer
	w, _ := NewWriter(&file, value.Object())
	text := value.String(strings.Repeat("a", 17<<20))
	_ = w.JSON(Keyframe, 0, text)
	_ = w.Tick(&Tick{Messages: []kernel.Message{{Plugin: "p", Data: value.String(text.Text()[:9000])}}})
	if err := w.JSON(End, 1, text); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("the writer took an end that cannot be read: %v", err)
	}
	if ticks, err := readAll(file.Bytes()); err != nil || len(ticks) != 1 {
		t.Errorf("what the writer padded: %v", err)
	}
}
