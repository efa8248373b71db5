package body

import (
	"reflect"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/internal/stock/shapecache"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/systems/transform"
)

func init() {
	form.Enum[BodyType]("dynamic", "kinematic", "static")
	codec.Define(func(r *codec.Reader, t *physics.JointType) { *t = physics.JointType(1 + r.Choice(jointTypes)) },
		func(w *codec.Writer, t *physics.JointType) {
			if *t < 1 || int(*t) > len(jointTypes) {
				w.Failf("%d is no type of joint", *t)
				return
			}
			w.Text(jointTypes[*t-1])
		})
	codec.Define(readLocks, writeLocks)
	codec.Define(readShape, writeShape)
	codec.Define(readCollider, writeCollider)
	codec.Define(func(r *codec.Reader, j *Joint) { r.Struct(reflect.ValueOf(j).Elem(), nil) }, writeJoint)
	codec.Define(readWheels, writeWheels)

	describeForms()
	form.Setting[PhysicsSettings]("physics")
	form.Component[Body]("body")
	form.Component[Balance]("balance")
	form.Component[Collider]("collider")
	form.Component[Joint]("joint")
	form.Component[JointAxes]("jointAxes")
	form.Component[Character]("character")
	form.Component[Vehicle]("vehicle")
	form.Component[Wheel]("wheel")
	form.Component[ForceField]("forceField")
	form.Component[Drag]("drag")
	form.Component[Fluid]("fluid")
	form.Component[Sculpt]("physics.sculpt")
	codec.Check(checkPhysics)
}

var (
	jointTypes = []string{"ball", "hinge", "slider", "fixed", "distance", "sixDOF", "filter"}
	lockNames  = []string{"x", "y", "z", "turnX", "turnY", "turnZ"}
)

func readLocks(r *codec.Reader, locks *physics.Locks) {
	*locks = 0
	for range r.Array() {
		*locks |= 1 << r.Choice(lockNames)
	}
}

func writeLocks(w *codec.Writer, locks *physics.Locks) {
	var names []string
	for i, name := range lockNames {
		if *locks>>i&1 != 0 {
			names = append(names, name)
		}
	}
	codec.Write(w, &names)
}

func readCollider(r *codec.Reader, c *Collider) {
	shaped := false
	r.Struct(reflect.ValueOf(c).Elem(), func(key string) bool { return readShapeKey(r, key, &c.Shape, &shaped) }, shapeKeys...)
	if c.Shape.Kind() == physics.ShapeNone {
		r.Failf("a collider needs a shape: one of %s", strings.Join(shapeKeys, ", "))
	}
}

func writeCollider(w *codec.Writer, c *Collider) {
	w.Object(reflect.ValueOf(c).Elem(), func(m *codec.Members) { writeShapeKey(m, c.Shape) })
}

// writeJoint brings the anchors up to date, for whoever reads the file. Loading it goes by the frames.
func writeJoint(w *codec.Writer, saved *Joint) {
	j := *saved
	anchor := func(end ecs.Entity, frame geom.Pose) geom.Pose {
		if !w.World.Alive(end) {
			return frame
		}
		return transform.WorldTransform(w.World, end).Pose().Mul(frame)
	}
	if j.Frames != [2]geom.Pose{} {
		j.Anchor = anchor(j.A, j.Frames[0]).Position
		if j.Type == physics.DistanceJoint {
			j.OtherAnchor = anchor(j.B, j.Frames[1]).Position
		}
	}
	w.Object(reflect.ValueOf(&j).Elem(), nil)
}

func readWheels(r *codec.Reader, wheels *[physics.MaxWheels]physics.WheelDef) {
	at := r.Position()
	var list []physics.WheelDef
	if codec.Read(r, &list); len(list) > len(wheels) {
		r.FailAt(at, "a vehicle has at most %d wheels, not %d", len(wheels), len(list))
	}
	clear(wheels[:])
	copy(wheels[:], list)
}

func writeWheels(w *codec.Writer, wheels *[physics.MaxWheels]physics.WheelDef) {
	list := wheels[:]
	for len(list) > 0 && list[len(list)-1] == (physics.WheelDef{}) {
		list = list[:len(list)-1]
	}
	codec.Write(w, &list)
}

// checkPhysics refuses what physics would, while the line is still known.
func checkPhysics(r *codec.Reader, p *codec.Parts) {
	if r.Entities != nil {
		return
	}
	body, collider, t := codec.Part[Body](p), codec.Part[Collider](p), codec.Part[transform.Transform](p)
	dynamic := body != nil && body.Type == DynamicBody
	if body != nil || collider != nil {
		def := physics.DefaultBody(physics.Static, t.Pose())
		if err := def.Validate(); err != nil {
			r.Failf("transform: %v", err)
		}
	}
	if collider != nil {
		def := physics.DefaultCollider(collider.Shape)
		def.Density, def.Sensor = collider.Density, collider.Sensor
		if err := collider.fit(new(physics.ColliderDef), *t, codec.Memo[shapecache.Scaled](r.File)); err != nil && codec.Part[ecs.Parent](p) == nil {
			r.Failf("collider: %v", err)
		} else if err := def.Validate(physics.Dynamic); err != nil && dynamic {
			r.Failf("collider: %v", err)
		}
	}
	if j := codec.Part[Joint](p); j != nil {
		if err := j.Check(codec.Part[JointAxes](p)); err != nil {
			r.Failf("joint: %v", err)
		}
		for side, end := range [2]ecs.Entity{j.A, j.B} {
			if end != 0 && !r.Scope.Has(int(end-1), "body", "collider", "prefab") &&
				(j.Type != physics.FilterJoint || !r.Scope.Has(int(end-1), "character")) {
				r.Failf("joint: %c names an entity that has no body or collider", 'a'+side)
			}
		}
	}
	if codec.Part[Character](p) != nil && (body != nil || collider != nil) {
		r.Failf("a character takes the place of a body and a collider: leave them out")
	}
	if codec.Part[Vehicle](p) != nil && !dynamic {
		r.Failf(`a vehicle needs a dynamic body: add "body": {}`)
	}
}
