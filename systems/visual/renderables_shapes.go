package visual

import (
	"cmp"
	"maps"
	"math"
	"weak"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/body"
)

// shapeMeshes holds the meshes that colliders are drawn as. Boxes, spheres and cylinders of every size
// share one each, and so one draw call.
type shapeMeshes struct {
	byKey map[shapeKey]weak.Pointer[assets.Mesh]
	last  shapeKey
	mesh  *assets.Mesh // of last
}

type shapeKey struct {
	kind     physics.ShapeKind
	id       uint64
	standing bool      // a capsule with its foot at the origin, as a character has
	placing  geom.Pose // a collider's offset and rotation
}

// Colliders with no Material get these: one for what stays still, and several for what moves.
var (
	stillColor   = assets.Hex(0xb9b6ad)
	movingColors = [...]assets.Color{
		assets.Hex(0xe4694e), assets.Hex(0xf2b84b), assets.Hex(0x74b567), assets.Hex(0x4f9ad1), assets.Hex(0xa883c7),
		assets.Hex(0xe9e2d3), assets.Hex(0x48b3a8),
	}
)

func (f *renderables) wantShape(e store.Entity, s style) {
	c := (*body.Collider)(f.world.Raw(e, colliderType))
	var shape physics.Shape
	var placing geom.Pose
	character := (*body.Character)(f.world.Raw(e, characterType))
	if c != nil && (!c.Sensor || s.material != nil) {
		shape, character, placing = c.Shape, nil, geom.Pose{Position: c.Offset, Rotation: c.Rotation}
	} else if character != nil {
		shape = physics.Capsule(character.Radius, character.CurrentHeight())
	}
	if shape.Kind() == physics.ShapeNone || shape.Validate() != nil {
		return
	}
	if s.material == nil {
		s.paint = stillColor
		if body := f.movingBody(e); body != 0 {
			rand := geom.NewRand(uint64(body))
			s.paint = movingColors[rand.IntN(len(movingColors))]
		}
	}
	mesh, size := f.shapes.of(shape, character != nil, placing)
	f.want(assets.Part{Mesh: mesh, Material: unpainted}, &s).size = size
}

// movingBody returns the body that a collider belongs to, if that can move.
func (f *renderables) movingBody(e store.Entity) store.Entity {
	if f.world.Raw(e, characterType) != nil {
		return e
	}
	if own := (*body.Body)(f.world.Raw(e, bodyType)); own != nil {
		if own.Type == body.StaticBody {
			return 0
		}
		return e
	}
	if parent := (*ecs.Parent)(f.world.Raw(e, parentType)); parent != nil {
		return f.movingBody(store.Entity(parent.Target()))
	}
	return 0
}

// of returns a shape's mesh, and the scale to draw it at.
func (m *shapeMeshes) of(shape physics.Shape, standing bool, placing geom.Pose) (*assets.Mesh, geom.Vec3) {
	key, size, slenderness := shapeKey{kind: shape.Kind(), standing: standing}, shape.Size(), 0.0
	switch key.kind {
	case physics.ShapeBox, physics.ShapeSphere, physics.ShapeCylinder:
	case physics.ShapeCapsule:
		// Capsules of nearly the same proportions share a mesh, stretched by at most 3%.
		key.id = uint64(math.Round(16 * geom.Log(max(size.Y/size.X, 1))))
		slenderness = geom.Exp(float64(key.id) / 16)
		size.Y /= slenderness
	default:
		key.id, size = shape.ContentHash(), unitScale
	}
	own := size
	if placing != (geom.Pose{}) && placing.Position.IsFinite() && placing.Rotation.IsFinite() {
		key.id, key.placing, size = shape.ContentHash(), placing, unitScale
	}
	if key != m.last {
		m.last, m.mesh = key, m.byKey[key].Value()
	}
	if m.mesh == nil {
		if m.byKey == nil {
			m.byKey = map[shapeKey]weak.Pointer[assets.Mesh]{}
		} else if len(m.byKey)%256 == 0 {
			maps.DeleteFunc(m.byKey, func(_ shapeKey, p weak.Pointer[assets.Mesh]) bool { return p.Value() == nil })
		}
		m.mesh = buildShapeMesh(shape, slenderness)
		for mesh := m.mesh; standing && mesh != nil; mesh = mesh.Simpler {
			for i := range mesh.Positions {
				mesh.Positions[i][1] += float32(slenderness / 2)
			}
		}
		if key.placing != (geom.Pose{}) {
			placeMesh(m.mesh, own, placing)
		}
		m.byKey[key] = weak.Make(m.mesh)
	}
	return m.mesh, size
}

// placeMesh stretches and moves a mesh and its simpler versions.
func placeMesh(mesh *assets.Mesh, size geom.Vec3, pose geom.Pose) {
	pose.Rotation = cmp.Or(pose.Rotation, geom.Identity()).Normalize()
	vector := func(v [3]float32) geom.Vec3 { return geom.V(float64(v[0]), float64(v[1]), float64(v[2])) }
	for ; mesh != nil; mesh = mesh.Simpler {
		for i := range mesh.Positions {
			normal := vector(mesh.Normals[i]).Mul(geom.V(1/size.X, 1/size.Y, 1/size.Z)).Normalize()
			mesh.Positions[i], mesh.Normals[i] = pose.Apply(vector(mesh.Positions[i]).Mul(size)).Mgl(), pose.Rotation.Rotate(normal).Mgl()
		}
		mesh.Tangents = nil
	}
}

func buildShapeMesh(shape physics.Shape, slenderness float64) *assets.Mesh {
	switch shape.Kind() {
	case physics.ShapeBox:
		return assets.Box(1, 1, 1)
	case physics.ShapeSphere:
		return withSimpler(1.7, func(segments int) *assets.Mesh { return assets.Sphere(0.5, segments) })
	case physics.ShapeCylinder:
		return withSimpler(1.7, func(segments int) *assets.Mesh { return assets.Cylinder(0.5, 1, segments) })
	case physics.ShapeCapsule:
		return withSimpler(0.8+slenderness, func(segments int) *assets.Mesh { return assets.Capsule(0.5, slenderness, segments) })
	}
	mesh := &assets.Mesh{Name: shape.Kind().String()}
	positions, normals := shape.Triangulate()
	// Joining equal vertices saves most of them on smooth parts and flat faces.
	seen := map[[2]geom.Vec3]uint32{}
	for i, p := range positions {
		v, ok := seen[[2]geom.Vec3{p, normals[i]}]
		if !ok {
			v = uint32(len(mesh.Positions))
			seen[[2]geom.Vec3{p, normals[i]}] = v
			mesh.Positions, mesh.Normals = append(mesh.Positions, p.Mgl()), append(mesh.Normals, normals[i].Mgl())
			// Textures are laid from above, once a metre.
			mesh.UV0 = append(mesh.UV0, [2]float32{float32(p.X), float32(p.Z)})
		}
		mesh.Indices = append(mesh.Indices, v)
	}
	return mesh
}

// withSimpler chains ever coarser versions of a round mesh, each used where its facets stray by under
// half a pixel at 720 lines. diagonal is that of the mesh's box, in diameters.
func withSimpler(diagonal float64, build func(segments int) *assets.Mesh) *assets.Mesh {
	finest := build(40)
	mesh := finest
	for _, segments := range []int{20, 12, 8} {
		diameter := 1 / (1 - geom.Cos(math.Pi/float64(segments))) // pixels
		mesh.Simpler, mesh.SimplerBelow = build(segments), float32(diagonal*diameter/720)
		mesh = mesh.Simpler
	}
	return finest
}
