//go:build !amd64 || purego

package instances

// PlaceBlended places each instance a fraction of the way between its transforms.
func (t *Table) PlaceBlended(blends []Blend, fraction float64) {
	t.placeBlendedPortable(blends, fraction)
}

// measureWhole has no quick way here.
func (c *chunk) measureWhole(*[ChunkSize]sphere) (done bool) { return false }
