package storage

import "reflect"

const (
	// sizeSamples is how many values of a component, or elements of a slice, stand
	// for all of them.
	sizeSamples = 16
	// MemoryPerEncodedByte is about what JSON values take in memory for each byte
	// of their checksum encoding.
	MemoryPerEncodedByte = 3
	maxSizeDepth         = 4 // slices and maps inside each other
)

// Size estimates the bytes that a snapshot of st keeps alive.
func (s *Snapshot) Size(st *Storage) int64 {
	size := SizeOf(s.entities) + SizeOf(s.tables)
	for i := range s.stores {
		size += s.stores[i].size(st.Stores[i])
	}
	return size
}

// SizeOf estimates the bytes that any Go value refers to.
func SizeOf(v any) int64 { return heldBytes(reflect.ValueOf(v), 0) }

func (c *storeCopy) size(of *Store) int64 {
	rest := *c
	rest.columns = nil // too unequal to be sampled
	size := heldBytes(reflect.ValueOf(rest), 1) + int64(len(c.pool.chunks))*chunkCells*int64(of.size)
	for _, column := range c.columns {
		size += int64(cap(column))
	}
	if of.Flat || c.count == 0 {
		return size
	}
	var encoded []byte
	var seen, sampled, sampledBytes int64
	for slot := range c.present.All() {
		if seen%int64(c.count/sizeSamples+1) == 0 {
			encoded = of.Shape.AppendExact(encoded[:0], c.pool.value(c.pool.cell(slot)), &of.storage.Names)
			sampled, sampledBytes = sampled+1, sampledBytes+int64(len(encoded))
		}
		seen++
	}
	return size + MemoryPerEncodedByte*sampledBytes*seen/sampled
}

// heldBytes estimates what v refers to. It looks behind a pointer only at depth 0:
// deeper ones mostly lead to what all copies share, such as a mesh.
func heldBytes(v reflect.Value, depth int) (size int64) {
	if depth > maxSizeDepth {
		return 0
	}
	switch kind := v.Kind(); {
	case kind == reflect.Interface:
		return heldBytes(v.Elem(), depth)
	case kind == reflect.Pointer && !v.IsNil():
		if depth == 0 {
			size = heldBytes(v.Elem(), 1)
		}
		return size + int64(v.Type().Elem().Size())
	case kind == reflect.String:
		return int64(v.Len())
	case kind == reflect.Map:
		return int64(v.Len()) * int64(v.Type().Key().Size()+v.Type().Elem().Size())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			size += heldBytes(v.Field(i), depth)
		}
	case kind == reflect.Slice && v.Cap() > 0:
		samples := min(v.Len(), sizeSamples)
		for i := range samples {
			size += heldBytes(v.Index(i*(v.Len()/samples)), depth+1) * int64(v.Len()/samples)
		}
		size += int64(v.Cap()) * int64(v.Type().Elem().Size())
	}
	return size
}
