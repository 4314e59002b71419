package storage

import (
	"bytes"
	"testing"

	"github.com/molen-sim/molen/internal/state/canon"
)

func TestNumberedNamesAreAppendedAsTheyAreSpelt(t *testing.T) {
	var names NameTable
	check := func(n uint64) {
		got, want := names.AppendName([]byte{7}, Numbered|n), canon.AppendText([]byte{7}, names.Name(Numbered|n))
		if !bytes.Equal(got, want) {
			t.Fatalf("%d gives %q, not %q", n, got, want)
		}
	}
	for n := range uint64(10_000) { // each half of eight digits is split by itself
		check(n)
		check(n*10_000 + 9999 - n)
	}
	for n := uint64(10); n <= 1e17; n *= 10 {
		check(n - 1)
		check(n)
	}
}
