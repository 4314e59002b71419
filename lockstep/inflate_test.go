package lockstep

import (
	"bytes"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/molen-sim/molen/internal/must"
)

func TestAFewBytesFromAPeerCannotInflateToMuch(t *testing.T) {
	zeros := bytes.Repeat([]byte("0,"), 6<<20)
	if _, err := inflate(must.Get(zstd.NewWriter(nil)).EncodeAll(zeros, nil), maxStateBytes); err == nil {
		t.Error("a frame with no padding was inflated")
	}
	if text, err := inflate(deflate(zeros), maxStateBytes); err != nil || !bytes.Equal(text, zeros) {
		t.Errorf("what a peer padded: %v", err)
	}
}
