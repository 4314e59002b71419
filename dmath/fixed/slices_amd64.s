//go:build !purego

#include "textflag.h"

// Everywhere, n is a positive multiple of 16.

// func addAVX2(dst, a, b *Q16, n int)
TEXT ·addAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), DX
	MOVQ n+24(FP), CX
	XORQ AX, AX

loop:
	VMOVDQU (SI)(AX*4), Y0
	VMOVDQU 32(SI)(AX*4), Y1
	VPADDD  (DX)(AX*4), Y0, Y0
	VPADDD  32(DX)(AX*4), Y1, Y1
	VMOVDQU Y0, (DI)(AX*4)
	VMOVDQU Y1, 32(DI)(AX*4)
	ADDQ    $16, AX
	CMPQ    AX, CX
	JB      loop
	VZEROUPPER
	RET

// PRODUCTS multiplies eight pairs to 64 bits: the even ones into Y0 and the odd
// ones into Y1. VPMULDQ reads even lanes, and VMOVSHDUP loads odd ones into them.
#define PRODUCTS(offset) \
	VMOVDQU   offset(SI)(AX*4), Y0;     \
	VMOVSHDUP offset(SI)(AX*4), Y1;     \
	VMOVSHDUP offset(DX)(AX*4), Y2;     \
	VPMULDQ   offset(DX)(AX*4), Y0, Y0; \
	VPMULDQ   Y2, Y1, Y1

// ROUND adds the half in Y3 to the products, and stores bits 16 to 47 of each.
#define ROUND(offset) \
	VPADDQ   Y3, Y0, Y0;        \
	VPADDQ   Y3, Y1, Y1;        \
	VPSRLQ   $16, Y0, Y0;       \
	VPSLLQ   $16, Y1, Y1;       \
	VPBLENDD $0xaa, Y1, Y0, Y0; \
	VMOVDQU  Y0, offset(DI)(AX*4)

// func mulAVX2(dst, a, b *Q16, n int)
TEXT ·mulAVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         a+8(FP), SI
	MOVQ         b+16(FP), DX
	MOVQ         n+24(FP), CX
	MOVQ         $0x8000, AX
	VMOVQ        AX, X3
	VPBROADCASTQ X3, Y3
	XORQ         AX, AX
	PCALIGN      $32

loop:
	PRODUCTS(0)
	ROUND(0)
	PRODUCTS(32)
	ROUND(32)
	ADDQ $16, AX
	CMPQ AX, CX
	JB   loop
	VZEROUPPER
	RET

// func dotAVX2(a, b *Q16, n int) Q32
TEXT ·dotAVX2(SB), NOSPLIT, $0-32
	MOVQ  a+0(FP), SI
	MOVQ  b+8(FP), DX
	MOVQ  n+16(FP), CX
	VPXOR Y3, Y3, Y3
	XORQ  AX, AX

loop:
	PRODUCTS(0)
	VPADDQ Y0, Y1, Y4
	PRODUCTS(32)
	VPADDQ Y0, Y1, Y1
	VPADDQ Y1, Y4, Y4
	VPADDQ Y4, Y3, Y3
	ADDQ   $16, AX
	CMPQ   AX, CX
	JB     loop

	VEXTRACTI128 $1, Y3, X0
	VPADDQ       X0, X3, X3
	VPSRLDQ      $8, X3, X0
	VPADDQ       X0, X3, X3
	VMOVQ        X3, ret+24(FP)
	VZEROUPPER
	RET

// MISSES sets a lane for each side on which one of two boxes lies beyond the limits.
#define MISSES(offset, out) \
	VPXOR    offset(SI), Y5, out; \
	VPCMPGTD Y4, out, out

// func overlapAVX2(dst *bool, boxes *Box, limits *[4]Q16, n int)
TEXT ·overlapAVX2(SB), NOSPLIT, $0-32
	MOVQ           dst+0(FP), DI
	MOVQ           boxes+8(FP), SI
	MOVQ           limits+16(FP), DX
	MOVQ           n+24(FP), CX
	VBROADCASTI128 (DX), Y4
	VPCMPEQD       Y5, Y5, Y5
	VPSLLDQ        $8, Y5, Y5         // inverts each box's Max
	VPXOR          Y6, Y6, Y6

loop:
	MISSES(0, Y0)
	MISSES(32, Y1)
	MISSES(64, Y2)
	MISSES(96, Y3)
	VPACKSSDW    Y1, Y0, Y0
	VPACKSSDW    Y3, Y2, Y2
	VPACKSSWB    Y2, Y0, Y0 // a lane for each box, in the order 0 2 4 6 1 3 5 7
	VPCMPEQD     Y6, Y0, Y0
	VPSRLD       $31, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPSLLD       $8, X1, X1
	VPOR         X1, X0, X0
	VPACKUSDW    X0, X0, X0 // a byte for each box, in order
	VMOVQ        X0, (DI)
	ADDQ         $128, SI
	ADDQ         $8, DI
	SUBQ         $8, CX
	JNZ          loop
	VZEROUPPER
	RET
