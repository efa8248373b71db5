//go:build !purego

package value

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2

// scanBlocks is wordMasks.mayHoldNaN for one or more whole blocks.
//
//go:noescape
func scanBlocks(src []byte, pattern []blockMask) bool

// maskBlocks is wordMasks.copyWithoutPadding for one or more whole blocks.
//
//go:noescape
func maskBlocks(dst, src []byte, pattern []blockMask)
