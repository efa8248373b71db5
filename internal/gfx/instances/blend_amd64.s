//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A lane holds one component, so that an instance takes about a quarter of the scalar instructions.

#define AHEAD 16384
#define ONE $0x3f800000
#define MINUS $0x80000000

// The identity's columns.
DATA unit<>+0(SB)/4, ONE
DATA unit<>+20(SB)/4, ONE
DATA unit<>+40(SB)/4, ONE
GLOBL unit<>(SB), RODATA|NOPTR, $48

// Masks that negate the named lanes.
DATA negate<>+0(SB)/4, MINUS  // x
DATA negate<>+20(SB)/4, MINUS // y
DATA negate<>+40(SB)/4, MINUS // z
DATA negate<>+48(SB)/4, MINUS // x and z
DATA negate<>+56(SB)/4, MINUS
DATA negate<>+64(SB)/4, MINUS // x and y
DATA negate<>+68(SB)/4, MINUS
DATA negate<>+84(SB)/4, MINUS // y and z
DATA negate<>+88(SB)/4, MINUS
GLOBL negate<>(SB), RODATA|NOPTR, $96

#define LANES(a, b, c) $(a | b<<2 | c<<4)
#define ALL(a) $(a*0x55)

// MIX blends four of a transform's ten doubles, from the given byte offset.
#define MIX(offset, out) \
	VMOVUPD offset(AX), Y3;  \
	VMOVUPD offset(BX), out; \
	VSUBPD  Y3, out, out;    \
	VMULPD  Y14, out, out;   \
	VADDPD  Y3, out, out

// TERM multiplies lanes of q (X1) by lanes of 2q/|q|² (X4), and negates some.
#define TERM(of, by, mask, out) \
	VPERMILPS of, X1, out;  \
	VPERMILPS by, X4, X7;   \
	VMULPS    X7, out, out; \
	VXORPS    negate<>+mask(SB), out, out

// COLUMN finishes column i from the terms in X5 and X6: it scales it by X2, adds its share of the
// mesh's centre to X9, and stores it with lane i of the high position (X8).
#define COLUMN(i) \
	VADDPS       unit<>+(16*i)(SB), X5, X5; \
	VADDPS       X6, X5, X5;                \
	VPERMILPS    ALL(i), X2, X6;            \
	VMULPS       X6, X5, X5;                \
	VBROADCASTSS (chunk_centre+4*i)(DX), X6; \
	VMULPS       X5, X6, X6;                \
	VADDPS       X6, X9, X9;                \
	VINSERTPS    $(i<<6|0x30), X8, X5, X5;  \
	VMOVUPS      X5, (16*i)(R12)

// func placeBlendedAVX2(t *Table, blends *Blend, count int, fraction float64)
TEXT ·placeBlendedAVX2(SB), NOSPLIT, $0-32
	MOVQ         t+0(FP), AX
	MOVQ         blends+8(FP), SI
	MOVQ         count+16(FP), DI
	VBROADCASTSD fraction+24(FP), Y14
	MOVQ         Table_records(AX), R8
	MOVQ         (Table_records+8)(AX), R11
	MOVQ         Table_spheres(AX), R9
	MOVQ         Table_chunks(AX), R10

next:
	MOVL Blend_Slot(SI), CX
	CMPQ CX, R11
	JAE  skip

	MOVQ   Blend_From(SI), AX
	MOVQ   Blend_To(SI), BX
	MOVQ   CX, R12
	SHLQ   $6, R12
	ADDQ   R8, R12             // the record
	MOVQ   CX, DX
	SHRQ   $5, DX
	IMUL3Q $chunk__size, DX, DX
	ADDQ   R10, DX             // the chunk

	// Transforms and records mostly lie in order, so fetch those of a later call while this one works.
	PREFETCHT1 (AHEAD+0)(AX)
	PREFETCHT1 (AHEAD+64)(AX)
	PREFETCHT1 (AHEAD+128)(AX)
	PREFETCHT0 1024(R12)

	MIX(0, Y0)  // the position, and one more
	MIX(24, Y1) // the rotation
	MIX(48, Y2) // one more, and the scale

	// The position's high part goes in X8, and its low part beside the colour.
	VCVTPD2PSY Y0, X8
	VCVTPS2PD  X8, Y3
	VSUBPD     Y3, Y0, Y0
	VCVTPD2PSY Y0, X0
	VBLENDPS   $8, Record_Low(R12), X0, X0
	VMOVUPS    X0, Record_Low(R12)

	// The fourth lane of Size is the slot, whose bits would make a slow, denormal float.
	VCVTPD2PSY Y2, X2
	VPERMILPS  LANES(1, 2, 3), X2, X2
	VPERMILPS  LANES(0, 1, 2), Blend_Size(SI), X3
	VMULPS     X3, X2, X2

	VCVTPD2PSY Y1, X1
	VMULPS     X1, X1, X3
	VPERMILPS  $0x4e, X3, X4
	VADDPS     X4, X3, X3
	VPERMILPS  $0xb1, X3, X4
	VADDPS     X4, X3, X3
	VADDPS     X1, X1, X4
	VDIVPS     X3, X4, X4

	VMOVAPS X8, X9
	TERM(LANES(1, 0, 0), LANES(1, 1, 2), 0, X5)
	TERM(LANES(2, 3, 3), LANES(2, 2, 1), 48, X6)
	COLUMN(0)
	TERM(LANES(0, 0, 1), LANES(1, 0, 2), 16, X5)
	TERM(LANES(3, 2, 3), LANES(2, 2, 0), 64, X6)
	COLUMN(1)
	TERM(LANES(0, 1, 0), LANES(2, 2, 0), 32, X5)
	TERM(LANES(3, 3, 1), LANES(1, 0, 1), 80, X6)
	COLUMN(2)

	// The sphere's radius is the length of the scaled half extents.
	VPERMILPS LANES(0, 1, 2), chunk_half(DX), X3
	VMULPS    X2, X3, X3
	VMULPS    X3, X3, X3
	VPERMILPS ALL(1), X3, X4
	VPERMILPS ALL(2), X3, X5
	VADDSS    X4, X3, X3
	VADDSS    X5, X3, X3
	VSQRTSS   X3, X3, X3
	VINSERTPS $0x30, X3, X9, X9
	MOVQ      CX, R12
	SHLQ      $4, R12
	VMOVUPS   X9, (R9)(R12*1)

	// An odd number of negative scales mirrors.
	VMOVMSKPS X2, AX
	ANDL      $7, AX
	POPCNTL   AX, AX
	ANDL      $1, AX
	SHLL      CX, AX
	MOVL      chunk_mirrored(DX), BX
	BTRL      CX, BX
	ORL       AX, BX
	MOVL      BX, chunk_mirrored(DX)
	MOVB      $1, chunk_stale(DX)

skip:
	ADDQ $Blend__size, SI
	DECQ DI
	JNZ  next
	VZEROUPPER
	RET

// func sphereRangeAVX2(spheres *[32]sphere, low, high *sphere)
TEXT ·sphereRangeAVX2(SB), NOSPLIT, $0-24
	MOVQ         spheres+0(FP), SI
	MOVL         $0x7f7fffff, AX
	VMOVD        AX, X0
	VBROADCASTSS X0, Y0
	VXORPS       Y1, Y1, Y1
	VSUBPS       Y0, Y1, Y1
	MOVL         $(const_ChunkSize/2), CX

pair:
	// In this order a NaN is passed over.
	VMOVUPS (SI), Y2
	VMINPS  Y0, Y2, Y0
	VMAXPS  Y1, Y2, Y1
	ADDQ    $32, SI
	DECL    CX
	JNZ     pair

	VEXTRACTF128 $1, Y0, X2
	VMINPS       X2, X0, X0
	VEXTRACTF128 $1, Y1, X2
	VMAXPS       X2, X1, X1
	MOVQ         low+8(FP), AX
	VMOVUPS      X0, (AX)
	MOVQ         high+16(FP), AX
	VMOVUPS      X1, (AX)
	VZEROUPPER
	RET
