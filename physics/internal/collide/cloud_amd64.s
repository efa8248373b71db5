//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// VALUES leaves in Y0 the values of the block at SI for the direction in Y4, Y5 and Y6.
#define VALUES \
	VMULPD block_x(SI), Y4, Y0; VMULPD block_y(SI), Y5, Y1; VMULPD block_z(SI), Y6, Y2; \
	VADDPD Y1, Y0, Y0; VADDPD block_w(SI), Y2, Y2; VADDPD Y2, Y0, Y0

// func leastAVX(blocks *block, count int, x, y, z float64) int
TEXT ·leastAVX(SB), NOSPLIT, $0-48
	MOVQ         blocks+0(FP), SI
	MOVQ         count+8(FP), CX
	VBROADCASTSD x+16(FP), Y4
	VBROADCASTSD y+24(FP), Y5
	VBROADCASTSD z+32(FP), Y6
	VBROADCASTSD indexMask<>(SB), Y7
	VBROADCASTSD infinity<>(SB), Y3

next:
	VALUES
	VANDNPD Y0, Y7, Y0
	VORPD   block_index(SI), Y0, Y0
	VMINPD  Y3, Y0, Y3
	ADDQ    $block__size, SI
	DECQ    CX
	JNZ     next

	VEXTRACTF128 $1, Y3, X0
	VMINPD       X3, X0, X0
	VPERMILPD    $1, X0, X1
	VMINPD       X1, X0, X0
	VMOVQ        X0, AX
	ANDQ         $const_indexBits, AX
	MOVQ         AX, ret+40(FP)
	VZEROUPPER
	RET

// func belowAVX(blocks *block, count int, x, y, z, limit float64) uint64
TEXT ·belowAVX(SB), NOSPLIT, $0-56
	MOVQ         blocks+0(FP), SI
	MOVQ         count+8(FP), DX
	VBROADCASTSD x+16(FP), Y4
	VBROADCASTSD y+24(FP), Y5
	VBROADCASTSD z+32(FP), Y6
	VBROADCASTSD limit+40(FP), Y7
	XORL         AX, AX
	XORL         CX, CX

next:
	VALUES
	VCMPPD    $0x11, Y7, Y0, Y0
	VMOVMSKPD Y0, BX
	SHLQ      CX, BX
	ORQ       BX, AX
	ADDQ      $4, CX
	ADDQ      $block__size, SI
	DECQ      DX
	JNZ       next

	MOVQ AX, ret+48(FP)
	VZEROUPPER
	RET

DATA indexMask<>+0(SB)/8, $const_indexBits
GLOBL indexMask<>(SB), RODATA|NOPTR, $8

DATA infinity<>+0(SB)/8, $0x7ff0000000000000
GLOBL infinity<>(SB), RODATA|NOPTR, $8
