package instances

import (
	"github.com/takt3d/takt/assets"
)

// Blend asks for an instance to be placed between two transforms whose rotations are close together.
type Blend struct {
	From, To *assets.Transform
	Size     [3]float32 // a further scale
	Slot     uint32     // which must be in use
}

// placeBlendedPortable is what the vector version must agree with, to rounding.
func (t *Table) placeBlendedPortable(blends []Blend, fraction float64) {
	mix := func(from, to float64) float64 { return from + (to-from)*fraction }
	for i := range blends {
		j := &blends[i]
		a, b := j.From, j.To
		t.place(j.Slot, mix(a.Position.X, b.Position.X), mix(a.Position.Y, b.Position.Y), mix(a.Position.Z, b.Position.Z),
			float32(mix(a.Rotation.X, b.Rotation.X)), float32(mix(a.Rotation.Y, b.Rotation.Y)),
			float32(mix(a.Rotation.Z, b.Rotation.Z)), float32(mix(a.Rotation.W, b.Rotation.W)),
			float32(mix(a.Scale.X, b.Scale.X))*j.Size[0], float32(mix(a.Scale.Y, b.Scale.Y))*j.Size[1], float32(mix(a.Scale.Z, b.Scale.Z))*j.Size[2])
	}
}
