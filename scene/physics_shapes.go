package scene

import (
	"reflect"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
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
	defineEnum[modelUse]("mesh", "hull")
	// A material that a file gives in part has the friction that a collider would.
	defineCodec(func(r *reader, m *physics.Material) {
		*m = physics.DefaultCollider(physics.Shape{}).Material
		r.object(reflect.ValueOf(m).Elem(), nil)
	}, func(w *writer, m *physics.Material) {
		defaults := physics.DefaultCollider(physics.Shape{}).Material
		w.objectOver(reflect.ValueOf(m).Elem(), reflect.ValueOf(&defaults).Elem(), nil)
	})
}

// readShape reads a shape that is a field of a game's own component, as in {"box": [1, 1, 1]}.
func readShape(r *reader, s *physics.Shape) {
	shaped := false
	for key := range r.Object() {
		if !r.shapeKey(key, s, &shaped) {
			r.UnknownKey(key, shapeKeys...)
		}
	}
}

func writeShape(w *writer, s *physics.Shape) {
	w.raw("{")
	(&members{w: w}).shape(*s)
	w.raw("}")
}

// shapeKey reads the value of a key if it names a kind of shape, of which an object may have one.
func (r *reader) shapeKey(key string, s *physics.Shape, shaped *bool) bool {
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
		r.numbers("[x, y, z]", &size.X, &size.Y, &size.Z)
		*s = physics.Box(size.X, size.Y, size.Z)
	case physics.ShapeCapsule, physics.ShapeCylinder:
		var rod rodForm
		if read(r, &rod); kind == physics.ShapeCapsule {
			*s = physics.Capsule(rod.Radius, rod.Height)
		} else {
			*s = physics.Cylinder(rod.Radius, rod.Height)
		}
	default:
		*s = cached(r, func() physics.Shape { return r.builtShape(kind) })
	}
	if err := s.Validate(); err != nil {
		r.Failf("%v", err)
	}
	return true
}

func (r *reader) builtShape(kind physics.ShapeKind) (s physics.Shape) {
	at := r.Position()
	if probe := *r.Reader; r.scene.shapes != nil && probe.Peek() == '"' {
		if made, ok := r.scene.shapes[probe.Text()]; ok {
			r.Skip()
			if made.err != nil {
				r.FailAt(at, "%v", made.err)
			}
			return made.shape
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
		s, err = physics.Compound(r.children()...)
	default:
		s, err = build(r, r.modelShape)
	}
	if err != nil {
		r.FailAt(at, "%v", err)
	}
	return s
}

// build reads a description, and makes a shape of it.
func build[T any](r *reader, construct func(T) (physics.Shape, error)) (physics.Shape, error) {
	var def T
	if read(r, &def); r.Err != nil {
		return physics.Shape{}, nil
	}
	return construct(def)
}

func (r *reader) children() (children []physics.Child) {
	for range r.Array() {
		var shape physics.Shape
		form, shaped := childForm{Rotation: geom.Identity()}, false
		r.object(reflect.ValueOf(&form).Elem(), func(key string) bool { return r.shapeKey(key, &shape, &shaped) }, shapeKeys...)
		if !shaped {
			r.Failf("a child needs a shape: one of %s", strings.Join(shapeKeys, ", "))
		}
		children = append(children, physics.Child{Shape: shape, Position: form.Position, Rotation: form.Rotation})
	}
	return children
}

// modelShape loads each model once, however many colliders name it.
func (r *reader) modelShape(form modelForm) (physics.Shape, error) {
	// No value lies at this position, so it is free to hold the shapes made so far.
	const place = jsonc.Position(-1)
	made, _ := r.scene.built[place].(map[modelForm]physics.Shape)
	if shape, ok := made[form]; ok {
		return shape, nil
	}
	if form.Path == "" {
		r.Failf(`a model needs a "path"`)
		return physics.Shape{}, nil
	}
	model, err := assets.LoadModel(r.scene.assets.fs, form.Path)
	if err != nil {
		return physics.Shape{}, err
	}
	collider, err := [...]func(*assets.Model) (systems.Collider, error){systems.MeshOf, systems.HullOf}[form.As](model)
	if made == nil {
		made = map[modelForm]physics.Shape{}
		r.scene.built[place] = made
	}
	made[form] = collider.Shape
	return collider.Shape, err
}

// shape writes a shape as one key.
func (m *members) shape(s physics.Shape) {
	if s.Kind() == physics.ShapeNone {
		return
	}
	w := m.w
	m.key(s.Kind().String())
	switch s.Kind() {
	case physics.ShapeSphere:
		w.number(s.Radius(), 64)
	case physics.ShapeBox:
		write(w, new(s.Size()))
	case physics.ShapeCapsule, physics.ShapeCylinder:
		write(w, &rodForm{s.Radius(), s.Size().Y})
	case physics.ShapeHull:
		write(w, new(s.Points()))
	case physics.ShapeMesh:
		write(w, new(s.MeshDef()))
	case physics.ShapeHeightField:
		write(w, new(s.HeightFieldDef()))
	default:
		children := s.Children()
		w.list(len(children), func(i int) {
			form := childForm{children[i].Position, children[i].Rotation}
			w.object(reflect.ValueOf(&form).Elem(), func(m *members) { m.shape(children[i].Shape) })
		})
	}
}
