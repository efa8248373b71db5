#include "textflag.h"

// func counter() (count uint64, goroutine uintptr)
TEXT ·counter(SB), NOSPLIT, $0-16
	MRS  CNTVCT_EL0, R0
	MOVD R0, count+0(FP)
	MOVD g, goroutine+8(FP)
	RET

// func Goroutine() uintptr
TEXT ·Goroutine(SB), NOSPLIT, $0-8
	MOVD g, ret+0(FP)
	RET
