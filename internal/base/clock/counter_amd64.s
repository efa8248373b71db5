#include "textflag.h"

// func counter() (count uint64, goroutine uintptr)
TEXT ·counter(SB), NOSPLIT, $0-16
	RDTSC
	SHLQ $32, DX
	ORQ  DX, AX
	MOVQ AX, count+0(FP)
	MOVQ (TLS), AX
	MOVQ AX, goroutine+8(FP)
	RET

// func Goroutine() uintptr
TEXT ·Goroutine(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET

// func cpuid(leaf uint32) (eax, edx uint32)
TEXT ·cpuid(SB), NOSPLIT, $0-16
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL AX, eax+8(FP)
	MOVL DX, edx+12(FP)
	RET
