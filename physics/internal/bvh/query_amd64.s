//go:build !purego

#include "textflag.h"

#define SPLAT(offset, reg) MOVSS offset(BX), reg; SHUFPS $0, reg, reg

// AXIS clears the lanes of X0 whose slab misses [lo, hi].
#define AXIS(offset, lo, hi) \
	MOVUPS offset(AX), X1; CMPPS hi, X1, $2; ANDPS X1, X0; \
	MOVUPS offset+48(AX), X2; MOVAPS lo, X3; CMPPS X2, X3, $2; ANDPS X3, X0

// SLOT writes a child to both lists and keeps it in the one, if any, whose mask names it. It does not branch.
#define SLOT(offset) \
	MOVL offset(AX), DX; MOVL DX, (R8)(CX*4); NOTL DX; MOVL DX, (DI)(R9*4); \
	SHRL $1, R11; ADCQ $0, CX; SHRL $1, R12; ADCQ $0, R9

// func walk(nodes *Node, box *Box, stack *int32, top int, out *int32, room int) (left, found int)
TEXT ·walk(SB), NOSPLIT, $0-64
	MOVQ nodes+0(FP), SI
	MOVQ box+8(FP), BX
	MOVQ stack+16(FP), R8
	MOVQ top+24(FP), CX
	MOVQ out+32(FP), DI
	MOVQ room+40(FP), R10
	SUBQ $4, R10
	XORL R9, R9
	SPLAT(0, X8)
	SPLAT(4, X9)
	SPLAT(8, X10)
	SPLAT(12, X11)
	SPLAT(16, X12)
	SPLAT(20, X13)
	PXOR X7, X7

next:
	DECQ    CX
	MOVL    (R8)(CX*4), AX
	SHLQ    $7, AX
	ADDQ    SI, AX
	PCMPEQL X0, X0
	AXIS(0, X8, X11)
	AXIS(16, X9, X12)
	AXIS(32, X10, X13)

	// Leaves are negative and nodes positive.
	MOVUPS   96(AX), X4
	MOVAPS   X4, X5
	PCMPGTL  X7, X5
	ANDPS    X0, X4
	ANDPS    X0, X5
	MOVMSKPS X4, R12
	MOVMSKPS X5, R11
	SLOT(96)
	SLOT(100)
	SLOT(104)
	SLOT(108)
	CMPQ     R9, R10
	JGT      done
	TESTQ    CX, CX
	JNZ      next

done:
	MOVQ CX, left+48(FP)
	MOVQ R9, found+56(FP)
	RET
