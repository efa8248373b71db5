//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SPLAT(offset, reg) MOVSS offset(BX), reg; SHUFPS $0, reg, reg

// AXIS clears the lanes of X0 whose slab misses [lo, hi].
#define AXIS(offset, lo, hi) \
	MOVUPS offset(AX), X1; CMPPS hi, X1, $2; ANDPS X1, X0; \
	MOVUPS offset+48(AX), X2; MOVAPS lo, X3; CMPPS X2, X3, $2; ANDPS X3, X0

// NEAREST leaves in X1 the least that the boxes, cut to [lo, hi], reach along one axis of the plane at DX.
#define NEAREST(axis, lo, hi) \
	MOVSS 4*axis(DX), X3; SHUFPS $0, X3, X3; \
	MOVUPS 16*axis(AX), X1; MAXPS lo, X1; MULPS X3, X1; \
	MOVUPS 16*axis+48(AX), X2; MINPS hi, X2; MULPS X3, X2; MINPS X2, X1

// SLOT writes a child to both lists and keeps it in the one, if any, whose mask names it. It does not branch.
#define SLOT(offset) \
	MOVL offset(AX), DX; MOVL DX, (R8)(CX*4); NOTL DX; MOVL DX, (DI)(R9*4); \
	SHRL $1, R11; ADCQ $0, CX; SHRL $1, R12; ADCQ $0, R9

// func walk(nodes *Node, r *Region, stack *int32, top int, out *int32, room int) (left, found int)
TEXT ·walk(SB), NOSPLIT, $0-64
	MOVQ nodes+0(FP), SI
	MOVQ r+8(FP), BX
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

	MOVQ  Region_count(BX), R13
	TESTQ R13, R13
	JZ    sort
	LEAQ  Region_planes(BX), DX

plane:
	NEAREST(0, X8, X11)
	MOVAPS X1, X4
	NEAREST(1, X9, X12)
	ADDPS  X1, X4
	NEAREST(2, X10, X13)
	ADDPS  X1, X4
	MOVSS  12(DX), X3
	SHUFPS $0, X3, X3
	CMPPS  X3, X4, $2
	ANDPS  X4, X0
	ADDQ   $16, DX
	DECQ   R13
	JNZ    plane

sort:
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
