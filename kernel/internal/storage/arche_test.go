package storage

import (
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
)

// These tests hold what a table takes from arche's source and not from its manual.

func archeType[T any](w *ecs.World, tag string) ecs.ID {
	return ecs.TypeID(w, reflect.StructOf([]reflect.StructField{{Name: "Value", Type: reflect.TypeFor[T](), Tag: reflect.StructTag(tag)}}))
}

type archeRow = [3]int32 // no multiple of a word, so that padding would show

func TestArcheAppendsRowsAndFillsAHoleWithTheLast(t *testing.T) {
	w := ecs.NewWorld(firstTableRows)
	a, b := archeType[archeRow](&w, "a"), archeType[archeRow](&w, "b")
	var handles []ecs.Entity
	for i := range int32(5) {
		handles = append(handles, w.NewEntity(a))
		(*archeRow)(w.GetUnchecked(handles[i], a))[2] = i
	}
	want := func(first ecs.Entity, rows ...int32) {
		t.Helper()
		column := unsafe.Slice((*archeRow)(w.GetUnchecked(first, a)), len(rows))
		if !slices.EqualFunc(column, rows, func(row archeRow, n int32) bool { return row[2] == n }) {
			t.Errorf("got %v, want rows ending in %v", column, rows)
		}
	}
	want(handles[0], 0, 1, 2, 3, 4)
	w.Exchange(handles[1], []ecs.ID{b}, nil)
	w.Exchange(handles[2], []ecs.ID{b}, nil)
	want(handles[0], 0, 4, 3)
	want(handles[1], 1, 2)
	w.Exchange(handles[1], nil, []ecs.ID{b})
	want(handles[0], 0, 4, 3, 1)
}

func TestArcheMovesAColumnOnlyToOutgrowItsMostRows(t *testing.T) {
	w := ecs.NewWorld(firstTableRows)
	a := archeType[archeRow](&w, "a")
	handles := make([]ecs.Entity, 100*firstTableRows)
	fill := func() unsafe.Pointer {
		for i := range handles {
			handles[i] = w.NewEntity(a)
		}
		return w.GetUnchecked(handles[0], a)
	}
	before := fill()
	for _, handle := range slices.Backward(handles) {
		w.RemoveEntity(handle)
	}
	for i := range maxFlatComponents - 1 {
		w.NewEntity(archeType[archeRow](&w, string(rune('b'+i))))
	}
	if fill() != before {
		t.Error("the column moved")
	}
}

func TestArcheGivesAComponentOfNoSizeAColumn(t *testing.T) {
	w := ecs.NewWorld(firstTableRows)
	mark := archeType[struct{}](&w, "mark")
	if w.GetUnchecked(w.NewEntity(mark), mark) == nil {
		t.Error("it is nil, which a store takes for absent")
	}
}
