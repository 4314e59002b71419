//go:build !purego

#include "textflag.h"

// SCAN keeps in Y1 to Y4 the greatest exponents of the 128 bytes at p.
#define SCAN(p) \
	VPAND   (p), Y0, Y5   \
	VPAND   32(p), Y0, Y6 \
	VPAND   64(p), Y0, Y7 \
	VPAND   96(p), Y0, Y8 \
	VPMAXUD Y5, Y1, Y1    \
	VPMAXUD Y6, Y2, Y2    \
	VPMAXUD Y7, Y3, Y3    \
	VPMAXUD Y8, Y4, Y4

// func finiteAVX2(p unsafe.Pointer, size uintptr) bool
TEXT ·finiteAVX2(SB), NOSPLIT, $0-17
	MOVQ         p+0(FP), SI
	MOVQ         size+8(FP), DI
	LEAQ         -128(SI)(DI*1), DI
	MOVQ         $0x7ff0000000000000, AX
	VMOVQ        AX, X0
	VPBROADCASTQ X0, Y0
	VPXOR        Y1, Y1, Y1
	VPXOR        Y2, Y2, Y2
	VPXOR        Y3, Y3, Y3
	VPXOR        Y4, Y4, Y4

loop:
	SCAN(SI)
	ADDQ $128, SI
	CMPQ SI, DI
	JCS  loop

	// The last block may overlap the one before.
	SCAN(DI)
	VPMAXUD  Y2, Y1, Y1
	VPMAXUD  Y4, Y3, Y3
	VPMAXUD  Y3, Y1, Y1
	VPCMPEQQ Y0, Y1, Y1
	VPTEST   Y1, Y1
	SETEQ    ret+16(FP)
	VZEROUPPER
	RET

// SCAN512 is SCAN for 256 bytes, in Z1 to Z4.
#define SCAN512(p) \
	VPANDQ  (p), Z0, Z5    \
	VPANDQ  64(p), Z0, Z6  \
	VPANDQ  128(p), Z0, Z7 \
	VPANDQ  192(p), Z0, Z8 \
	VPMAXUD Z5, Z1, Z1     \
	VPMAXUD Z6, Z2, Z2     \
	VPMAXUD Z7, Z3, Z3     \
	VPMAXUD Z8, Z4, Z4

// func finiteAVX512(p unsafe.Pointer, size uintptr) bool
TEXT ·finiteAVX512(SB), NOSPLIT, $0-17
	MOVQ         p+0(FP), SI
	MOVQ         size+8(FP), DI
	LEAQ         -256(SI)(DI*1), DI
	MOVQ         $0x7ff0000000000000, AX
	VPBROADCASTQ AX, Z0
	VPXOR        X1, X1, X1
	VPXOR        X2, X2, X2
	VPXOR        X3, X3, X3
	VPXOR        X4, X4, X4
	PCALIGN      $64

loop:
	SCAN512(SI)
	ADDQ $256, SI
	CMPQ SI, DI
	JCS  loop

	SCAN512(DI)
	VPMAXUD  Z2, Z1, Z1
	VPMAXUD  Z4, Z3, Z3
	VPMAXUD  Z3, Z1, Z1
	VPCMPEQQ Z0, Z1, K1
	KORTESTW K1, K1
	SETEQ    ret+16(FP)
	VZEROUPPER
	RET
