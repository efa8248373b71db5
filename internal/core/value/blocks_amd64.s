//go:build !purego

#include "textflag.h"

// In both, BX walks the pattern from R8 to R9 and round again.

TEXT ·scanBlocks(SB), NOSPLIT, $0-49
	MOVQ  src_base+0(FP), SI
	MOVQ  src_len+8(FP), CX
	MOVQ  pattern_base+24(FP), R8
	MOVQ  pattern_len+32(FP), R9
	SHLQ  $7, R9
	ADDQ  R8, R9
	MOVQ  R8, BX
	VPXOR Y1, Y1, Y1

block:
	VMOVDQU (SI), Y0
	VPAND   32(BX), Y0, Y0
	VPADDQ  64(BX), Y0, Y0
	VPAND   96(BX), Y0, Y0
	VPOR    Y0, Y1, Y1
	ADDQ    $32, SI
	ADDQ    $128, BX
	CMPQ    BX, R9
	CMOVQEQ R8, BX
	SUBQ    $32, CX
	JG      block
	VPTEST  Y1, Y1
	SETNE   ret+48(FP)
	VZEROUPPER
	RET

TEXT ·maskBlocks(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ pattern_base+48(FP), R8
	MOVQ pattern_len+56(FP), R9
	SHLQ $7, R9
	ADDQ R8, R9
	MOVQ R8, BX

block:
	VMOVDQU (SI), Y0
	VPAND   (BX), Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	ADDQ    $128, BX
	CMPQ    BX, R9
	CMOVQEQ R8, BX
	SUBQ    $32, CX
	JG      block
	VZEROUPPER
	RET
