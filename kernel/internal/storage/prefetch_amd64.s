//go:build !purego

#include "textflag.h"

// func prefetchRows(columns *unsafe.Pointer, size uintptr, locations *Location, word uint64)
TEXT ·prefetchRows(SB), NOSPLIT, $0-32
	MOVQ columns+0(FP), DI
	MOVQ size+8(FP), R8
	MOVQ locations+16(FP), SI
	MOVQ word+24(FP), DX

loop:
	TZCNTQ     DX, CX          // an older processor runs BSF, which is the same here
	MOVL       (SI)(CX*8), AX  // table
	MOVL       4(SI)(CX*8), BX // row
	IMULQ      R8, BX
	ADDQ       (DI)(AX*8), BX
	PREFETCHT0 (BX)
	PREFETCHT0 23(BX)
	LEAQ       -1(DX), CX
	ANDQ       CX, DX
	JNE        loop
	RET
