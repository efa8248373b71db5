//go:build takt_web && !purego

package collide

import "unsafe"

func (c cloud) least(d vec) int {
	return int(leastSIMD(unsafe.Pointer(&c[0]), int32(len(c)), d.X, d.Y, d.Z, ^uint64(indexBits)) & indexBits)
}

func (c cloud) below(d vec, limit float64) uint64 {
	return belowSIMD(unsafe.Pointer(&c[0]), int32(len(c)), d.X, d.Y, d.Z, limit)
}

//go:wasmimport kernels/collide least
//go:noescape
func leastSIMD(blocks unsafe.Pointer, count int32, x, y, z float64, valueBits uint64) uint32

//go:wasmimport kernels/collide below
//go:noescape
func belowSIMD(blocks unsafe.Pointer, count int32, x, y, z, limit float64) uint64
