//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SIDES leaves in near and far the offsets, within a node, of the planes that the ray meets first and last on an axis.
#define SIDES(axis, near, far) \
	IMUL3L $Node_Max, Ray_back+4*axis(BX), near; MOVL $Node_Max, far; SUBL near, far

// SLAB narrows [X0, X1] to where the ray is between two planes of each child.
#define SLAB(axis, near, far, lead, trail, inverse) \
	VMOVUPS 16*axis(AX)(near*1), X2; VSUBPS lead, X2, X2; VMULPS inverse, X2, X2; VMAXPS X0, X2, X0; \
	VMOVUPS 16*axis(AX)(far*1), X3; VSUBPS trail, X3, X3; VMULPS inverse, X3, X3; VMINPS X1, X3, X1

// EXCHANGE is a round of a sorting network on X0: lanes meet by a shuffle, and those in the mask keep the lesser.
#define EXCHANGE(shuffle, lesser) \
	VPSHUFD $shuffle, X0, X1; VPMINSD X0, X1, X2; VPMAXSD X0, X1, X0; VBLENDPS $lesser, X2, X0, X0

// func nextLeafAVX(nodes *Node, r *Ray, s *castStack, limit float32) int32
TEXT ·nextLeafAVX(SB), NOSPLIT, $0-36
	MOVQ         nodes+0(FP), SI
	MOVQ         r+8(FP), BX
	MOVQ         s+16(FP), DI
	MOVQ         castStack_top(DI), CX
	VBROADCASTSS Ray_lead+0(BX), X5
	VBROADCASTSS Ray_lead+4(BX), X6
	VBROADCASTSS Ray_lead+8(BX), X7
	VBROADCASTSS Ray_trail+0(BX), X8
	VBROADCASTSS Ray_trail+4(BX), X9
	VBROADCASTSS Ray_trail+8(BX), X10
	VBROADCASTSS Ray_inverse+0(BX), X11
	VBROADCASTSS Ray_inverse+4(BX), X12
	VBROADCASTSS Ray_inverse+8(BX), X13
	VBROADCASTSS limit+24(FP), X14
	SIDES(0, R8, R9)
	SIDES(1, R10, R11)
	SIDES(2, R12, R13)
	VMULPS       room<>(SB), X14, X0
	VMOVD        X0, BX
	ORL          $3, BX

pop:
	XORL  AX, AX
	TESTQ CX, CX
	JZ    done
	DECQ  CX
	CMPL  castStack_keys(DI)(CX*4), BX
	JGT   pop
	MOVL  castStack_children(DI)(CX*4), AX
	TESTL AX, AX
	JS    done

open:
	SHLQ  $7, AX
	ADDQ  SI, AX

	// A node's descendants follow it, so near the leaves this fetches the next one along with it.
	PREFETCHT0 128(AX)
	PREFETCHT0 192(AX)
	PREFETCHT0 256(AX)
	PREFETCHT0 320(AX)
	PREFETCHT0 384(AX)
	PREFETCHT0 448(AX)
	PREFETCHT0 512(AX)
	PREFETCHT0 576(AX)

	VXORPS  X0, X0, X0
	VMOVUPS Node_Child(AX), X4
	VPCMPEQD X0, X4, X15
	VMOVAPS X14, X1
	SLAB(0, R8, R9, X5, X8, X11)
	SLAB(1, R10, R11, X6, X9, X12)
	SLAB(2, R12, R13, X7, X10, X13)
	VMULPS  room<>(SB), X1, X1
	VCMPPS  $0x16, X1, X0, X1      // not enter <= leave
	VORPS   X15, X1, X1

	// Most nodes have one hit or none, and need neither sorting nor the stack.
	VMOVMSKPS X1, DX
	XORL      $15, DX
	JZ        pop
	LEAL      -1(DX), R14
	TESTL     DX, R14
	JNZ       several
	BSFL      DX, DX
	MOVL      Node_Child(AX)(DX*4), AX
	TESTL     AX, AX
	JNS       open
	JMP       done

several:
	// A miss has the key -1, and sorts to the end, past the new top.
	VANDPS    keyBits<>(SB), X0, X0
	VORPS     slots<>(SB), X0, X0
	VORPS     X1, X0, X0
	EXCHANGE(0xb1, 0x0a)
	EXCHANGE(0x4e, 0x0c)
	EXCHANGE(0xd8, 0x04)
	VPERMILPS X0, X4, X4
	VMOVUPS   X0, castStack_keys(DI)(CX*4)
	VMOVUPS   X4, castStack_children(DI)(CX*4)
	POPCNTL   DX, DX
	ADDQ      DX, CX
	JMP       pop

done:
	MOVQ CX, castStack_top(DI)
	MOVL AX, ret+32(FP)
	RET

DATA room<>+0(SB)/8, $0x3f8000083f800008 // roundingRoom
DATA room<>+8(SB)/8, $0x3f8000083f800008
GLOBL room<>(SB), RODATA|NOPTR, $16

DATA keyBits<>+0(SB)/8, $0x7ffffffc7ffffffc
DATA keyBits<>+8(SB)/8, $0x7ffffffc7ffffffc
GLOBL keyBits<>(SB), RODATA|NOPTR, $16

DATA slots<>+0(SB)/8, $0x0000000100000000
DATA slots<>+8(SB)/8, $0x0000000300000002
GLOBL slots<>(SB), RODATA|NOPTR, $16
