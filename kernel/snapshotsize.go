package kernel

import "reflect"

const (
	// sizeSamples is how many values of a component, or elements of a slice, stand
	// for all of them.
	sizeSamples = 16
	// memoryPerEncodedByte is about what JSON values take in memory for each byte
	// of their checksum encoding.
	memoryPerEncodedByte = 3
	maxSizeDepth         = 4 // slices and maps inside each other
)

// Size estimates the bytes that the snapshot keeps alive, for a host that holds
// many to a budget. What snapshots share counts in each. The figure depends on
// the platform, so it must not reach state.
func (s *Snapshot) Size() int64 {
	if s.world == nil {
		return 0
	}
	size := heldBytes(reflect.ValueOf(s.roster), 0) + heldBytes(reflect.ValueOf(s.tables), 0)
	for i := range s.stores {
		size += s.stores[i].size(s.world.stores[i])
	}
	for _, p := range s.world.providers {
		if saved := s.providers[p]; saved.Defined() {
			size += memoryPerEncodedByte * int64(len(saved.AppendExact(nil)))
		}
		size += heldBytes(reflect.ValueOf(s.copies[p]), 0)
	}
	return size
}

func (c *storeCopy) size(of *store) int64 {
	size := heldBytes(reflect.ValueOf(*c), 1) + int64(len(c.pool.chunks))*chunkCells*int64(of.size)
	if of.flat || c.count == 0 {
		return size
	}
	var encoded []byte
	var seen, sampled, sampledBytes int64
	for slot := range c.present.all() {
		if seen%int64(c.count/sizeSamples+1) == 0 {
			encoded = of.shape.AppendExact(encoded[:0], c.pool.value(c.pool.cell(slot)), &of.world.names)
			sampled, sampledBytes = sampled+1, sampledBytes+int64(len(encoded))
		}
		seen++
	}
	return size + memoryPerEncodedByte*sampledBytes*seen/sampled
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
