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

// COMPARE adds to Y3 the bits in which the eight slots at an offset differ from Y0, and moves Y0 on.
#define COMPARE(offset) \
	VPXOR  offset(SI), Y0, Y2 \
	VPOR   Y2, Y3, Y3         \
	VPADDD Y1, Y0, Y0

// func countsUpAVX2(slots *[64]int32, first int32) bool
TEXT ·countsUpAVX2(SB), NOSPLIT, $0-17
	MOVQ         slots+0(FP), SI
	MOVL         first+8(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, Y0
	MOVQ         $0x0706050403020100, AX
	VMOVQ        AX, X1
	VPMOVZXBD    X1, Y1
	VPADDD       Y1, Y0, Y0
	MOVL         $8, AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	VPXOR        Y3, Y3, Y3
	COMPARE(0)
	COMPARE(32)
	COMPARE(64)
	COMPARE(96)
	COMPARE(128)
	COMPARE(160)
	COMPARE(192)
	COMPARE(224)
	VPTEST       Y3, Y3
	SETEQ        ret+16(FP)
	VZEROUPPER
	RET
