package body

import (
	"reflect"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/scene/form"
)

// shapeKeys are in the order of physics.ShapeKind, from 1, and then the one that is never written.
var shapeKeys = []string{"sphere", "capsule", "box", "cylinder", "hull", "mesh", "heightField", "compound", "model"}

type rodForm struct {
	Radius float64 `scene:"keep"`
	Height float64 `scene:"keep"`
}

type childForm struct {
	Position geom.Vec3
	Rotation geom.Quat
}

func (c *childForm) SetDefaults() { c.Rotation = geom.Identity() }

type modelForm struct {
	Path string `scene:"path,short"`
	As   modelUse
}

type modelUse uint8

func init() {
	form.Enum[modelUse]("mesh", "hull")
	// A material that a file gives in part has the friction that a collider would.
	codec.Define(func(r *codec.Reader, m *physics.Material) {
		*m = physics.DefaultCollider(physics.Shape{}).Material
		r.Struct(reflect.ValueOf(m).Elem(), nil)
	}, func(w *codec.Writer, m *physics.Material) {
		defaults := physics.DefaultCollider(physics.Shape{}).Material
		w.ObjectOver(reflect.ValueOf(m).Elem(), reflect.ValueOf(&defaults).Elem(), nil)
	})
}

// readShape reads a shape that is a field of a game's own component, as in {"box": [1, 1, 1]}.
func readShape(r *codec.Reader, s *physics.Shape) {
	shaped := false
	for key := range r.Object() {
		if !readShapeKey(r, key, s, &shaped) {
			r.UnknownKey(key, shapeKeys...)
		}
	}
}

func writeShape(w *codec.Writer, s *physics.Shape) {
	w.Raw("{")
	writeShapeKey(&codec.Members{Writer: w}, *s)
	w.Raw("}")
}

// readShapeKey reads the value of a key if it names a kind of shape, of which an object may have one.
func readShapeKey(r *codec.Reader, key string, s *physics.Shape, shaped *bool) bool {
	i := slices.IndexFunc(shapeKeys, func(known string) bool { return jsonc.Is(key, known) })
	if i < 0 {
		return false
	}
	if *shaped {
		r.Failf("there is a shape already; to have several, list them in a compound")
	}
	*shaped = true
	switch kind := physics.ShapeKind(i + 1); kind {
	case physics.ShapeSphere:
		*s = physics.Sphere(r.Number())
	case physics.ShapeBox:
		var size geom.Vec3
		r.Numbers("[x, y, z]", &size.X, &size.Y, &size.Z)
		*s = physics.Box(size.X, size.Y, size.Z)
	case physics.ShapeCapsule, physics.ShapeCylinder:
		var rod rodForm
		if codec.Read(r, &rod); kind == physics.ShapeCapsule {
			*s = physics.Capsule(rod.Radius, rod.Height)
		} else {
			*s = physics.Cylinder(rod.Radius, rod.Height)
		}
	default:
		*s = codec.Cached(r, func() physics.Shape { return readBuiltShape(r, kind) })
	}
	if err := s.Validate(); err != nil {
		r.Failf("%v", err)
	}
	return true
}

func readBuiltShape(r *codec.Reader, kind physics.ShapeKind) (s physics.Shape) {
	at := r.Position()
	if probe := *r.Reader; r.File.Made != nil && probe.Peek() == '"' {
		if made, ok := r.File.Made[probe.Text()]; ok {
			r.Skip()
			if made.Err != nil {
				r.FailAt(at, "%v", made.Err)
			}
			return made.Value.(physics.Shape)
		}
	}
	var err error
	switch kind {
	case physics.ShapeHull:
		s, err = build(r, physics.Hull)
	case physics.ShapeMesh:
		s, err = build(r, physics.Mesh)
	case physics.ShapeHeightField:
		s, err = build(r, physics.HeightField)
	case physics.ShapeCompound:
		s, err = physics.Compound(readChildren(r)...)
	default:
		s, err = build(r, func(f modelForm) (physics.Shape, error) { return readModelShape(r, f) })
	}
	if err != nil {
		r.FailAt(at, "%v", err)
	}
	return s
}

// build reads a description, and makes a shape of it.
func build[T any](r *codec.Reader, construct func(T) (physics.Shape, error)) (physics.Shape, error) {
	var def T
	if codec.Read(r, &def); r.Err != nil {
		return physics.Shape{}, nil
	}
	return construct(def)
}

func readChildren(r *codec.Reader) (children []physics.Child) {
	for range r.Array() {
		var shape physics.Shape
		typed, shaped := childForm{Rotation: geom.Identity()}, false
		r.Struct(reflect.ValueOf(&typed).Elem(), func(key string) bool { return readShapeKey(r, key, &shape, &shaped) }, shapeKeys...)
		if !shaped {
			r.Failf("a child needs a shape: one of %s", strings.Join(shapeKeys, ", "))
		}
		children = append(children, physics.Child{Shape: shape, Position: typed.Position, Rotation: typed.Rotation})
	}
	return children
}

// readModelShape loads each model once, however many colliders name it.
func readModelShape(r *codec.Reader, typed modelForm) (physics.Shape, error) {
	made := codec.Memo[map[modelForm]physics.Shape](r.File)
	if shape, ok := (*made)[typed]; ok {
		return shape, nil
	}
	if typed.Path == "" {
		r.Failf(`a model needs a "path"`)
		return physics.Shape{}, nil
	}
	model, err := assets.LoadModel(r.File.Assets.FS, typed.Path)
	if err != nil {
		return physics.Shape{}, err
	}
	collider, err := [...]func(*assets.Model) (Collider, error){MeshOf, HullOf}[typed.As](model)
	if *made == nil {
		*made = map[modelForm]physics.Shape{}
	}
	if err == nil {
		(*made)[typed] = collider.Shape
	}
	return collider.Shape, err
}

// writeShapeKey writes a shape as one key.
func writeShapeKey(m *codec.Members, s physics.Shape) {
	if s.Kind() == physics.ShapeNone {
		return
	}
	w := m.Writer
	m.Key(s.Kind().String())
	switch s.Kind() {
	case physics.ShapeSphere:
		w.Number(s.Radius(), 64)
	case physics.ShapeBox:
		codec.Write(w, new(s.Size()))
	case physics.ShapeCapsule, physics.ShapeCylinder:
		codec.Write(w, &rodForm{s.Radius(), s.Size().Y})
	case physics.ShapeHull:
		codec.Write(w, new(s.Points()))
	case physics.ShapeMesh:
		codec.Write(w, new(s.MeshDef()))
	case physics.ShapeHeightField:
		codec.Write(w, new(s.HeightFieldDef()))
	default:
		children := s.Children()
		w.List(len(children), func(i int) {
			typed := childForm{children[i].Position, children[i].Rotation}
			w.Object(reflect.ValueOf(&typed).Elem(), func(m *codec.Members) { writeShapeKey(m, children[i].Shape) })
		})
	}
}
