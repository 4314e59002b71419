package shape

import (
	"bytes"
	"runtime"
	"testing"
	"unsafe"
)

func exactBytes[T any](v T) []byte { return shapeOf[T]().AppendExact(nil, unsafe.Pointer(&v), nil) }

// The note makes a value flat or not.
func addedFieldsShowOnlyWhenPresent[Note any](t *testing.T, note Note) {
	t.Helper()
	type oldPart struct{ N int32 }
	type old struct {
		Part opt[oldPart]
		Note Note
	}
	type part struct {
		N int32
		X opt[float64] `molen:"added"`
	}
	type grown struct {
		Part opt[part]
		Note Note
		A, B opt[float64] `molen:"min=0,added"`
	}
	plain := grown{Part: opt[part]{part{N: 7}, true}, Note: note}
	if was, is := exactBytes(old{opt[oldPart]{oldPart{7}, true}, note}), exactBytes(plain); !bytes.Equal(was, is) {
		t.Errorf("absent fields turned %x into %x", was, is)
	}
	all := []grown{plain, plain, plain, plain, plain}
	all[1].A, all[2].A, all[3].B, all[4].Part.Value.X = opt[float64]{0, true}, opt[float64]{1, true}, opt[float64]{1, true}, opt[float64]{1, true}
	seen := map[string]bool{}
	for _, v := range all {
		seen[string(exactBytes(v))] = true
	}
	if len(seen) != len(all) {
		t.Errorf("%d values have %d encodings", len(all), len(seen))
	}
}

func TestAddedFieldsShowOnlyWhenPresent(t *testing.T) {
	addedFieldsShowOnlyWhenPresent(t, true)
	addedFieldsShowOnlyWhenPresent(t, "text")
	fails(t, refusal[struct {
		A float64 `molen:"added"`
	}](), "only an Opt")
}

func TestRowsWithAddedFieldsAreCopiedByWord(t *testing.T) {
	type row struct {
		X     float64
		On    bool
		Small opt[bool]    `molen:"added"` // it lies in the padding after On
		Large opt[float64] `molen:"added"`
	}
	rows := []row{{X: -1, On: true}, {X: 2, Small: opt[bool]{true, true}}, {Large: opt[float64]{0.5, true}}, {X: 3}}
	s, first := shapeOf[row](), unsafe.Pointer(&rows[0])
	if runtime.GOARCH == "amd64" && s.packing.words == nil {
		t.Error("the rows are copied leaf by leaf")
	}
	if got, want := s.AppendRows([]byte{9}, first, len(rows)), s.appendRowsByLeaf([]byte{9}, first, len(rows)); !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
