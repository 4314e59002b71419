package sumfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/molen-sim/molen/value"
)

var records = []Record{
	{State: 1, Changed: []Part{{"transform", 7}, {"$world.rng", 8}}},
	{State: 2, Changed: []Part{{"transform", 0}}, Events: 9, Types: []EventType{{"won", 1, 3}, {"transform", 300, 4}}},
	{State: 2},
}

func sample() []byte {
	f := File{Header: value.Object(value.M("ticks", value.Int(2)))}
	for i := range records {
		f.Append(&records[i])
	}
	return f.Bytes()
}

func TestRecordsReadBack(t *testing.T) {
	f, count, err := Parse(sample())
	if err != nil || count != int64(len(records)) {
		t.Fatal(count, err)
	}
	c := f.Records()
	for _, want := range records {
		if got := c.Next(); fmt.Sprint(*got) != fmt.Sprint(want) {
			t.Errorf("got %v, want %v", *got, want)
		}
	}
	if !bytes.Equal(f.Bytes(), sample()) {
		t.Error("the file is written differently once it has been read")
	}
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	whole := sample()
	for i := range whole {
		if _, _, err := Parse(whole[:i]); err == nil {
			t.Errorf("cut at byte %d, it was read", i)
		}
		for bit := range 8 {
			flipped := slices.Clone(whole)
			flipped[i] ^= 1 << bit
			if _, _, err := Parse(flipped); err == nil {
				t.Errorf("with bit %d of byte %d flipped, it was read", bit, i)
			}
		}
	}
}

func sealed(body []byte) []byte { return binary.LittleEndian.AppendUint64(body, xxh3.Hash(body)) }

func TestErrorsNameTheCause(t *testing.T) {
	whole := sample()
	for cause, data := range map[string][]byte{
		"line ends were converted":                   bytes.ReplaceAll(whole, []byte("\r\n"), []byte("\n")),
		"Git LFS pointer":                            []byte("version https://git-lfs.github.com/spec/v1\n"),
		"format version 2, and this release reads 1": sealed(bytes.Replace(whole[:len(whole)-8], []byte(`"version":1`), []byte(`"version":2`), 1)),
	} {
		if _, _, err := Parse(data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	whole := sample()
	f.Add(whole[len(magic) : len(whole)-8])
	f.Fuzz(func(t *testing.T, body []byte) {
		file, count, err := Parse(sealed(append([]byte(magic), body...)))
		if err != nil {
			return
		}
		if _, again, err := Parse(file.Bytes()); err != nil || again != count {
			t.Errorf("%d records became %d: %v", count, again, err)
		}
	})
}
