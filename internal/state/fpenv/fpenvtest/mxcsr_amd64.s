#include "textflag.h"

// func setMXCSR(bits uint32)
TEXT ·setMXCSR(SB), NOSPLIT, $0-4
	LDMXCSR bits+0(FP)
	RET
