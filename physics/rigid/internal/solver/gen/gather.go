package main

import "fmt"

// pointers are the registers that hold the address of each lane's record.
var pointers = [8]string{"AX", "BX", "R8", "R9", "R10", "R11", "R12", "R13"}

// Records are one element of a slice of shared for each lane. In AVX2 only the latest
// can be used.
type records struct {
	k        *kernel
	name     string
	optional bool
}

// aim finds the elements that a column of indices names. With optional, which is for
// writing, index 0 names none.
func (k *kernel) aim(slice, element, indices string, optional bool) records {
	r := records{k, fmt.Sprint("r", len(k.nodes)), optional}
	var lines []string
	switch {
	case k.wide:
		for lane, p := range pointers {
			lines = append(lines,
				fmt.Sprintf("MOVL %s_%s+%d(DI), R14", k.over, indices, 4*lane),
				fmt.Sprintf("IMUL3Q $%s__size, R14, %s", element, p),
				fmt.Sprintf("ADDQ shared_%s(DX), %s", slice, p))
			if optional {
				lines = append(lines, "TESTL R14, R14", "CMOVQEQ R15, "+p)
			}
		}
	case optional:
		lines = []string{fmt.Sprintf("if i := b.%s[l]; i != 0 {", indices), fmt.Sprintf("%s := &in.%s[i]", r.name, slice)}
	default:
		lines = []string{fmt.Sprintf("%s := &in.%s[b.%s[l]]", r.name, slice, indices)}
	}
	k.add(node{kind: verbatim, lines: lines})
	return r
}

// done ends the writing of optional records.
func (r records) done() {
	if r.optional && !r.k.wide {
		r.k.add(node{kind: verbatim, lines: []string{"}"}})
	}
}

// address is that of a lane's record at an offset. In the loop, it moves on by a Point
// each time.
func (r records) address(offset string, lane int) string {
	if r.k.loop {
		return fmt.Sprintf("%s(%s)(CX*1)", offset, pointers[lane])
	}
	return fmt.Sprintf("%s(%s)", offset, pointers[lane])
}

// read returns up to four adjacent floats, given their offset and their names.
func (r records) read(offset string, names ...string) (values [4]*node) {
	if !r.k.wide {
		for i, name := range names {
			values[i] = r.k.add(node{kind: fetch, place: r.name + "." + name})
		}
		return values
	}
	for i := range values {
		values[i] = r.k.add(node{kind: fetch, lines: []string{
			"VMOVUPS " + r.address(offset, i) + ", {x}",
			"VINSERTF128 $1, " + r.address(offset, i+4) + ", {y}, {y}",
		}})
	}
	return r.k.transpose(values)
}

// write is the opposite of read. Three values must be followed by padding.
func (r records) write(offset string, values []*node, names ...string) {
	if !r.k.wide {
		for i, name := range names {
			r.k.add(node{kind: store, place: r.name + "." + name, args: values[i : i+1]})
		}
		return
	}
	for i, row := range r.k.transpose([4]*node{values[0], values[1], values[2], values[len(values)-1]}) {
		r.k.add(node{kind: store, args: []*node{row}, lines: []string{
			"VMOVUPS {x}, " + r.address(offset, i),
			"VEXTRACTF128 $1, {y}, " + r.address(offset, i+4),
		}})
	}
}

func xyz(name string, more ...string) []string {
	return append([]string{name + ".X", name + ".Y", name + ".Z"}, more...)
}

func (r records) readVec(element, name string) vec {
	values := r.read(element+"_"+name, xyz(name)...)
	return vec(values[:3])
}

func (r records) writeVec(element, name string, v vec) { r.write(element+"_"+name, v[:], xyz(name)...) }

// transpose turns the 4×4 matrix in each half of four registers.
func (k *kernel) transpose(r [4]*node) [4]*node {
	lowA, highA := k.op("unpackLow", r[0], r[1]), k.op("unpackHigh", r[0], r[1])
	lowB, highB := k.op("unpackLow", r[2], r[3]), k.op("unpackHigh", r[2], r[3])
	return [4]*node{k.op("lows", lowA, lowB), k.op("highs", lowA, lowB), k.op("lows", highA, highB), k.op("highs", highA, highB)}
}
