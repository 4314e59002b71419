package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

var instructions = map[string]string{
	"add": "VADDPS", "sub": "VSUBPS", "mul": "VMULPS", "div": "VDIVPS", "sqrt": "VSQRTPS",
	"min": "VMINPS", "max": "VMAXPS", "less": "VCMPPS $1,", "pick": "VBLENDVPS",
	"unpackLow": "VUNPCKLPS", "unpackHigh": "VUNPCKHPS", "lows": "VSHUFPS $0x44,", "highs": "VSHUFPS $0xEE,",
}

// An assembler gives out the vector registers. DI is the batch, DX what is shared, SI
// the point and CX its offset in a Contact. R15 is the spill area, whose first slot
// takes the writes that are not wanted.
type assembler struct {
	text  strings.Builder
	at    int
	uses  map[*node][]int
	home  map[*node]string // in memory
	held  [16]*node
	asked map[string]bool // the places that are prefetched
	slots int
	loops int
}

func assemble(name string, nodes []*node) string {
	a := &assembler{uses: map[*node][]int{}, home: map[*node]string{}, asked: map[string]bool{}, slots: 1}
	for i, n := range nodes {
		for _, arg := range n.args {
			a.uses[arg] = append(a.uses[arg], i)
		}
	}
	a.emit("MOVQ b+0(FP), DI", "MOVQ in+8(FP), DX", "LEAQ 31(SP), R15", "ANDQ $-32, R15")
	for i, n := range nodes {
		a.at = i
		a.prefetch(n.place)
		a.translate(n)
	}
	a.emit("VZEROUPPER", "RET")
	return fmt.Sprintf("\nTEXT ·%s(SB), $%d-16\n%s", name, 32*(a.slots+1), &a.text)
}

func (a *assembler) emit(lines ...string) {
	for _, line := range lines {
		a.text.WriteString("\t" + line + "\n")
	}
}

func (a *assembler) emitWith(register int, lines ...string) {
	names := strings.NewReplacer("{x}", fmt.Sprint("X", register), "{y}", fmt.Sprint("Y", register))
	for _, line := range lines {
		a.emit(names.Replace(line))
	}
}

// prefetch asks for the next batch's copy of a place, once for each cache line. Batches
// with few points have gaps, at which the processor's own prefetcher loses its way.
func (a *assembler) prefetch(place string) {
	var offset int
	_, operand, _ := strings.Cut(place, "+")
	_, err := fmt.Sscanf(operand, "%d(", &offset)
	if err == nil && strings.HasPrefix(place, "batch") && offset%64 == 0 && !a.asked[place] {
		a.asked[place] = true
		a.emit("PREFETCHT0 (batch__size+" + strings.Replace(place, "(", ")(", 1))
	}
}

func (a *assembler) translate(n *node) {
	switch n.kind {
	case compute:
		a.compute(n)
	case constant:
	case column:
		a.home[n] = n.place
	case fetch:
		a.emitWith(a.claim(n, a.at, nil), n.lines...)
	case variable:
		a.home[n] = a.slot()
		a.emitWith(a.load(n.args[0], nil), "VMOVUPS {y}, "+a.home[n])
	case assign:
		a.emitWith(a.load(n.args[1], nil), "VMOVUPS {y}, "+a.home[n.args[0]])
	case store:
		if n.lines == nil {
			n.lines = []string{"VMOVUPS {y}, " + n.place}
		}
		a.emitWith(a.load(n.args[0], nil), n.lines...)
	case verbatim:
		a.emit(n.lines...)
	case openLoop:
		for register := range a.held {
			a.evict(register, a.at)
		}
		a.loops++
		a.emit("LEAQ batch_points(DI), SI", "XORL CX, CX")
		fmt.Fprintf(&a.text, "\npoints%d:\n", a.loops)
	case closeLoop:
		a.held = [16]*node{}
		a.emit("ADDQ $batchPoint__size, SI", "ADDL $Point__size, CX", "IMUL3L $Point__size, batch_count(DI), R14",
			"CMPL CX, R14", fmt.Sprint("JLT points", a.loops), "")
	}
}

func (a *assembler) compute(n *node) {
	args := slices.Clone(n.args)
	if (n.op == "add" || n.op == "mul") && !slices.Contains(a.held[:], args[0]) {
		slices.Reverse(args)
	}
	var operands []string
	for i, arg := range slices.Backward(args) {
		if i == 1 && a.home[arg] != "" && !slices.Contains(a.held[:], arg) {
			operands = append(operands, a.home[arg]) // the second may stay in memory
		} else {
			operands = append(operands, fmt.Sprint("Y", a.load(arg, args)))
		}
	}
	a.emitWith(a.claim(n, a.at+1, nil), instructions[n.op]+" "+strings.Join(operands, ", ")+", {y}")
}

// load brings a value into a register, leaving others where they are.
func (a *assembler) load(n *node, keep []*node) int {
	if register := slices.Index(a.held[:], n); register >= 0 {
		return register
	}
	register := a.claim(n, a.at, keep)
	switch bits := math.Float32bits(n.value); {
	case n.kind != constant:
		a.emitWith(register, "VMOVUPS "+a.home[n]+", {y}")
	case bits == 0:
		a.emitWith(register, "VXORPS {y}, {y}, {y}")
	default:
		a.emitWith(register, fmt.Sprintf("MOVL $%#x, R14 // %v", bits, n.value), "VMOVD R14, {x}", "VBROADCASTSS {x}, {y}")
	}
	return register
}

// claim takes the register whose value is wanted last.
func (a *assembler) claim(n *node, from int, keep []*node) int {
	best, latest := 0, -1
	for register, held := range a.held {
		if next := a.nextUse(held, from); next > latest && !slices.Contains(keep, held) {
			best, latest = register, next
		}
	}
	a.evict(best, from)
	a.held[best] = n
	return best
}

func (a *assembler) nextUse(n *node, from int) int {
	if i, _ := slices.BinarySearch(a.uses[n], from); i < len(a.uses[n]) {
		return a.uses[n][i]
	}
	return math.MaxInt
}

func (a *assembler) evict(register, from int) {
	if n := a.held[register]; a.nextUse(n, from) != math.MaxInt && a.home[n] == "" && n.kind != constant {
		a.home[n] = a.slot()
		a.emitWith(register, "VMOVUPS {y}, "+a.home[n])
	}
	a.held[register] = nil
}

func (a *assembler) slot() string {
	a.slots++
	return fmt.Sprintf("%d(R15)", 32*(a.slots-1))
}
