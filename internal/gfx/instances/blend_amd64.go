//go:build !purego

package instances

import "golang.org/x/sys/cpu"

// PlaceBlended places each instance a fraction of the way between its transforms.
func (t *Table) PlaceBlended(blends []Blend, fraction float64) {
	if !cpu.X86.HasAVX2 {
		t.placeBlendedPortable(blends, fraction)
	} else if len(blends) > 0 {
		placeBlendedAVX2(t, &blends[0], len(blends), fraction)
	}
}

// measureWhole finds the box of a chunk in which every slot shows.
func (c *chunk) measureWhole(spheres *[ChunkSize]sphere) (done bool) {
	if !cpu.X86.HasAVX2 || c.live&^c.hidden != 1<<ChunkSize-1 {
		return false
	}
	var low, high sphere
	sphereRangeAVX2(spheres, &low, &high)
	c.low, c.high, c.radius = [3]float32{low.x, low.y, low.z}, [3]float32{high.x, high.y, high.z}, high.radius
	return true
}

//go:noescape
func placeBlendedAVX2(t *Table, blends *Blend, count int, fraction float64)

//go:noescape
func sphereRangeAVX2(spheres *[ChunkSize]sphere, low, high *sphere)
