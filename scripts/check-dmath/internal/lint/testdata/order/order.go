package order

import (
	"maps"
	"reflect"
	"slices"
	"sort"
)

func unsorted[M ~map[string]int](m M, v reflect.Value, other []string) (keys []string) {
	for k := range m { // want `range over a map`
		keys = append(keys, k)
	}
	sort.Strings(other)
	for k := range m { // want `range over a map`
		keys = append(keys, next(k))
	}
	sort.Strings(keys)
	for range maps.All(m) { // want `maps.All`
	}
	_ = slices.Collect(maps.Values(m)) // want `maps.Values`
	_ = maps.Keys[M]                   // want `maps.Keys`
	_ = v.MapKeys()                    // want `reflect.Value.MapKeys`
	_ = v.MapRange()                   // want `reflect.Value.MapRange`
	return keys
}

func next(k string) string { return k }

func sorted(m map[string]int, v reflect.Value) (keys []string) {
	for k := range m {
		keys = append(keys, k)
	}
	sort.Strings(keys)
	for range m {
	}
	_ = slices.Sorted(maps.Keys(m))
	maps.Insert(maps.Clone(m), maps.All(m))
	values := slices.Collect(maps.Values(m))
	slices.Sort(values)
	found := v.MapKeys()
	sort.Slice(found, func(i, j int) bool { return found[i].String() < found[j].String() })
	return keys
}
