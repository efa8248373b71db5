package draw

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gfx/instances"
)

// Instance says what to draw. All instances with equal fields share one draw call.
type Instance struct {
	Mesh     *assets.Mesh
	Material *assets.Material // nil for plain white
	Layers   Layers
	NoShadow bool
	// The instance shows from Near to Far metres from the camera; Far 0 is no limit. Levels of
	// detail are instances at one place whose ranges meet.
	Near, Far float64
}

// ID names an instance from Add until Remove, after which it may be given out again. Zero is none.
type ID uint32

// Instances holds the meshes in the scene. The zero value is empty and ready.
type Instances instances.Table

var plainWhite = assets.NewMaterial(assets.White)

func (s *Instances) table() *instances.Table { return (*instances.Table)(s) }

// Len returns the number of instances.
func (s *Instances) Len() int { return s.table().Len() }

// Add puts a new instance at the origin.
func (s *Instances) Add(in Instance) ID {
	if in.Mesh == nil {
		panic("draw: an instance needs a Mesh: try assets.Box(1, 1, 1)")
	}
	key := instances.Key{Mesh: in.Mesh, Material: in.Material, Layers: uint32(in.Layers.OrDefault()), NoShadow: in.NoShadow}
	if in.Material == nil {
		key.Material = plainWhite
	}
	// The comparisons keep NaN out of the key.
	if in.Near > 0 {
		key.Near = float32(in.Near)
	}
	if in.Far > 0 {
		key.Far = float32(in.Far)
	}
	return ID(s.table().Add(key) + 1)
}

// Remove takes an instance away.
func (s *Instances) Remove(id ID) { s.table().Remove(uint32(id) - 1) }

// Place moves an instance. Any scale will do, negative and zero included.
func (s *Instances) Place(id ID, t *assets.Transform) {
	s.table().Place(uint32(id)-1, &t.Position, &t.Rotation, &t.Scale)
}

// PlaceAffine is Place for a matrix, which may shear.
func (s *Instances) PlaceAffine(id ID, a *assets.Affine) { s.table().PlaceAffine(uint32(id)-1, a) }

// Placement returns the matrix with which an instance is drawn.
func (s *Instances) Placement(id ID) assets.Affine { return s.table().Affine(uint32(id) - 1) }

// SetTint multiplies an instance's base colour, without splitting its draw call. It is stored in
// 8-bit sRGB, and starts white.
func (s *Instances) SetTint(id ID, tint assets.Color) { s.table().SetColor(uint32(id)-1, tint.SRGB()) }

// SetHidden hides or shows an instance and its shadow.
func (s *Instances) SetHidden(id ID, hidden bool) { s.table().SetHidden(uint32(id)-1, hidden) }

// Deform morphs an instance by weights and then skins it by joints, on the GPU, before it is
// placed. Both are copied, and either may be nil.
func (s *Instances) Deform(id ID, joints []assets.Affine, weights []float32) {
	s.table().Deform(uint32(id)-1, joints, weights)
}

// Hit is where a ray meets an instance.
type Hit struct {
	ID            ID
	Distance      float64
	Point, Normal geom.Vec3
}

// RayCast returns the nearest triangle along a ray, of the instances as they are drawn.
func (s *Instances) RayCast(ray geom.Ray, layers Layers) (Hit, bool) {
	direction := ray.Direction.Normalize()
	slot, distance, normal, ok := s.table().RayCast(ray.Origin, direction, uint32(layers.OrDefault()))
	if !ok {
		return Hit{}, false
	}
	return Hit{ID(slot + 1), distance, ray.Origin.Add(direction.Scale(distance)), normal}, true
}

// Bounds returns a box around all that shows on the given layers, or false if nothing does. It
// visits every instance.
func (s *Instances) Bounds(layers Layers) (geom.AABB, bool) {
	return s.table().Bounds(uint32(layers.OrDefault()))
}
