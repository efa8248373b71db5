//go:build !purego

package collide

import "golang.org/x/sys/cpu"

func (c cloud) least(d vec) int {
	if cpu.X86.HasAVX {
		return leastAVX(&c[0], len(c), d.X, d.Y, d.Z)
	}
	return c.leastPortable(d)
}

func (c cloud) below(d vec, limit float64) uint64 {
	if cpu.X86.HasAVX {
		return belowAVX(&c[0], len(c), d.X, d.Y, d.Z, limit)
	}
	return c.belowPortable(d, limit)
}

//go:noescape
func leastAVX(blocks *block, count int, x, y, z float64) int

//go:noescape
func belowAVX(blocks *block, count int, x, y, z, limit float64) uint64
