package compiled

import (
	"fmt"
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/molen-sim/molen/value"
)

func TestAValueIsLaidOutAsInPackageValue(t *testing.T) {
	ours, theirs := reflect.TypeFor[Value](), reflect.TypeFor[value.Value]()
	var words []reflect.StructField
	for field := range theirs.Fields() {
		if field.Type.Size() > 0 {
			words = append(words, field)
		}
	}
	if unsafe.Sizeof(Value{}) != theirs.Size() || len(words) != ours.NumField() {
		t.Fatalf("value.Value has the fields %v", words)
	}
	for i, field := range words {
		if own := ours.Field(i); field.Offset != own.Offset || field.Type.Kind() != own.Type.Kind() {
			t.Errorf("field %d is %v, and %v here", i, field, own)
		}
	}
}

func TestViewsReadWhatTheAccessorsDo(t *testing.T) {
	var many []value.Member
	for i := range 3 * linearSearchLimit {
		many = append(many, value.M(fmt.Sprint([]string{"k", "é", "🦊", "\uffff", ""}[i%5], 99-i), value.Int(int64(i))))
	}
	nested := value.MustParse(`{"z": [null, true, false, "", "é", [], {}, [[1, {"b": -0.5}]]], "2": {"a": {"b": {"c": []}}}, "": 1e300}`)
	all := []value.Value{{}, nested, nested.With(value.M("a", nested), value.M("z", value.Value{})), value.Object(many...), value.String("abc"[:0])}
	for kind := range uint64(8) { // numbers whose bits look like those of another kind
		all = append(all, value.Number(math.Float64frombits(kind<<kindShift)), value.Array(value.Number(math.Float64frombits(kind<<kindShift|1))))
	}
	for _, data := range all {
		expectView(t, viewOf(data), data)
	}
}

func expectView(t *testing.T, v Value, want value.Value) {
	t.Helper()
	for kind, is := range map[value.Kind]bool{
		value.KindUndefined: v.isUndefined(), value.KindNull: v == null, value.KindBool: v.isBoolean(), value.KindNumber: v.isNumber(),
		value.KindString: v.isString(), value.KindArray: v.isArrayView(), value.KindObject: v.isView() && !v.isArrayView(),
	} {
		if is != (kind == want.Kind()) {
			t.Fatalf("%v: taken for %v: %v", want, kind, is)
		}
	}
	if !v.isView() {
		rebuilt := v
		switch {
		case v.isNumber():
			rebuilt = number(v.float())
		case v.isString():
			rebuilt = text(v.text())
		case v.isBoolean():
			rebuilt = boolean(v.truthy())
		}
		if rebuilt != v || v.isString() && v.text() != want.Text() || v.isNumber() && !value.Equal(value.Number(v.float()), want) ||
			v.isBoolean() && !value.Equal(value.Bool(v.truthy()), want) {
			t.Errorf("%v is read as %v", want, rebuilt.asData())
		}
		return
	}
	data := v.viewed()
	if dataLength(data) != want.Len() {
		t.Fatalf("%v has the length %d", want, dataLength(data))
	}
	for i := range want.Len() {
		if v.part(data, i) != v.part(data, i) { //nolint:staticcheck // each read must give the same object
			t.Errorf("part %d of %v is new each time", i, want)
		}
		expectView(t, v.part(data, i), want.At(i))
		if !v.isArrayView() && (keysOf(data).find(want.Key(i)) != i || keysOf(data).find(want.Key(i)+"?") != -1) {
			t.Errorf("the key %q of %v is not found at %d", want.Key(i), want, i)
		}
	}
}
