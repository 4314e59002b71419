package mrec

import (
	"bytes"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/molen-sim/molen/internal/must"
	"github.com/molen-sim/molen/kernel"
	"github.com/molen-sim/molen/keyframe"
	"github.com/molen-sim/molen/value"
)

// Twenty million zeros fit in a file of 2 MB, which must open in 500 MB: 25 bytes for each.
func TestManyZerosOpenInLittleMemory(t *testing.T) {
	const zeros = 4_000_000
	list := "[" + strings.Repeat("0,", zeros/2-1) + "0]"
	heap := `{"a":` + list + `,"b":` + list + `}`
	header := must.Get(keyframe.Take(must.Get(kernel.New(kernel.Config{})))).Header().With(value.Member{Key: "entityOrder"}).String()

	var file bytes.Buffer
	w := must.Get(NewWriter(&file, value.Object()))
	must.Do(w.text(Keyframe, 0, []byte(strings.Replace(header, `"entities":{}`, `"entities":{"e0":{"heap":`+heap+`}}`, 1))))
	must.Do(w.write(Chunk{Kind: Ticks, Count: 1}, []byte("\x02\x01\x01p\x01c"+heap+"\x00\x00\x00")))
	r := must.Get(NewReader(bytes.NewReader(file.Bytes()), int64(file.Len())))
	for name, open := range map[string]func() value.Value{
		"a keyframe": func() value.Value {
			return must.Get(r.Keyframe(r.Chunks[0])).State().Entities[0].Components.Get("heap")
		},
		"a command": func() value.Value { return must.Get(new(must.Get(r.Ticks(r.Chunks[1]))).Next()).Commands[0].Payload },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := open()
		runtime.ReadMemStats(&after)
		if each := float64(after.TotalAlloc-before.TotalAlloc) / zeros; each > 25 || got.Get("a").Len()+got.Get("b").Len() != zeros {
			t.Errorf("%s allocates %.1f bytes for each zero", name, each)
		}
	}
}

func TestACountPastTheChunkGetsNoRoom(t *testing.T) {
	if _, err := readAll(wrap(1, []byte("\x20\xff\xff\xff\xff\xff\x7f"))); !errors.Is(err, ErrDamaged) {
		t.Error(err)
	}
}

func TestATickOfEmptyEntriesIsHeldToItsStoredSize(t *testing.T) {
	const acts = entryGrace + 500_000
	crowded := append(appendCount([]byte{hasActs}, acts), make([]byte, 7*acts)...)
	if _, err := readAll(wrap(1, crowded)); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "trace entries in tick 7 than the limit") {
		t.Error(err)
	}

	named := Act{Stage: "scripts", Script: "rules", Draws: 1} // 0.1.0 did not pad for its entries
	const many = entryGrace + 200_000
	if _, err := readAll(wrap(1, append(appendCount([]byte{hasActs}, many), bytes.Repeat(named.appendTo(nil), many)...))); err != nil {
		t.Error(err)
	}

	var file bytes.Buffer // the writer pads such a tick
	w := must.Get(NewWriter(&file, value.Object()))
	must.Do(w.Tick(&Tick{Acts: make([]Act, acts)}))
	must.Do(w.Flush())
	r := must.Get(NewReader(bytes.NewReader(file.Bytes()), int64(file.Len())))
	if got := len(must.Get(new(must.Get(r.Ticks(r.Chunks[0]))).Next()).Acts); got != acts {
		t.Errorf("got %d acts", got)
	}
}
