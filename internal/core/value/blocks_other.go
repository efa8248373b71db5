//go:build !amd64 || purego

package value

const hasVectors = false

func scanBlocks([]byte, []blockMask) bool { panic("unreachable") }

func maskBlocks(_, _ []byte, _ []blockMask) { panic("unreachable") }
