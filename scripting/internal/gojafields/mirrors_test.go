package gojafields

import (
	"reflect"
	"testing"

	"github.com/dop251/goja"
)

func TestAMirrorThatDiffersIsNoticed(t *testing.T) {
	original := typeOf(goja.New().NewObject())
	for mirror, differs := range map[reflect.Type]bool{
		reflect.TypeFor[baseObject]():                  false,
		reflect.TypeFor[struct{ Class string }]():      true,
		reflect.TypeFor[struct{ _, Prototype *int }](): true,
		reflect.TypeFor[struct{ class, val string }](): true,
	} {
		f := &finder{}
		f.compare(mirror, original, map[[2]reflect.Type]bool{})
		if err := f.err(); (err != nil) != differs {
			t.Errorf("%s: got %v", mirror, err)
		}
	}
}
