//go:build !(amd64 || takt_web) || purego

package collide

func (c cloud) least(d vec) int { return c.leastPortable(d) }

func (c cloud) below(d vec, limit float64) uint64 { return c.belowPortable(d, limit) }
