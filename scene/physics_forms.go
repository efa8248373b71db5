package scene

import (
	"reflect"
	"slices"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/base/suggest"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

func init() {
	defineEnum[systems.BodyType]("dynamic", "kinematic", "static")
	defineCodec(func(r *reader, t *physics.JointType) { *t = physics.JointType(1 + r.choice(jointTypes)) },
		func(w *writer, t *physics.JointType) {
			if *t < 1 || int(*t) > len(jointTypes) {
				w.failf("%d is no type of joint", *t)
				return
			}
			w.text(jointTypes[*t-1])
		})
	defineCodec(readLocks, writeLocks)
	defineCodec(readShape, writeShape)
	defineCodec(readCollider, writeCollider)
	defineCodec(func(r *reader, j *systems.Joint) { r.object(reflect.ValueOf(j).Elem(), nil) }, writeJoint)
	defineCodec(readWheels, writeWheels)

	defineSetting[systems.PhysicsSettings]("physics")
	defineComponent[systems.Body]("body")
	defineComponent[systems.Balance]("balance")
	defineComponent[systems.Collider]("collider")
	defineComponent[systems.Joint]("joint")
	defineComponent[systems.JointAxes]("jointAxes")
	defineComponent[systems.Character]("character")
	defineComponent[systems.Vehicle]("vehicle")
	defineComponent[systems.Wheel]("wheel")
	defineComponent[systems.ForceField]("forceField")
	defineComponent[systems.Drag]("drag")
	defineComponent[systems.Fluid]("fluid")
	entityChecks = append(entityChecks, checkPhysics)
}

var (
	jointTypes = []string{"ball", "hinge", "slider", "fixed", "distance", "sixDOF"}
	lockNames  = []string{"x", "y", "z", "turnX", "turnY", "turnZ"}
)

// choice reads one of some names, and returns its index.
func (r *reader) choice(names []string) int {
	at, name := r.Position(), r.Text()
	i := slices.IndexFunc(names, func(known string) bool { return jsonc.Is(strings.TrimSpace(name), known) })
	if i < 0 {
		r.FailAt(at, "unknown value %.40q; the nearest of %s is %q", name, strings.Join(names, ", "), suggest.Nearest(name, names))
	}
	return max(i, 0)
}

func readLocks(r *reader, locks *physics.Locks) {
	*locks = 0
	for range r.Array() {
		*locks |= 1 << r.choice(lockNames)
	}
}

func writeLocks(w *writer, locks *physics.Locks) {
	var names []string
	for i, name := range lockNames {
		if *locks>>i&1 != 0 {
			names = append(names, name)
		}
	}
	write(w, &names)
}

func readCollider(r *reader, c *systems.Collider) {
	shaped := false
	r.object(reflect.ValueOf(c).Elem(), func(key string) bool { return r.shapeKey(key, &c.Shape, &shaped) }, shapeKeys...)
	if c.Shape.Kind() == physics.ShapeNone {
		r.Failf("a collider needs a shape: one of %s", strings.Join(shapeKeys, ", "))
	}
}

func writeCollider(w *writer, c *systems.Collider) {
	w.object(reflect.ValueOf(c).Elem(), func(m *members) { m.shape(c.Shape) })
}

// writeJoint brings the anchors up to date, for whoever reads the file. Loading it goes by the frames.
func writeJoint(w *writer, saved *systems.Joint) {
	j := *saved
	anchor := func(end ecs.Entity, frame geom.Pose) geom.Pose {
		if !w.world.Alive(end) {
			return frame
		}
		return systems.WorldTransform(w.world, end).Pose().Mul(frame)
	}
	if j.Frames != [2]geom.Pose{} {
		j.Anchor = anchor(j.A, j.Frames[0]).Position
		if j.Type == physics.DistanceJoint {
			j.OtherAnchor = anchor(j.B, j.Frames[1]).Position
		}
	}
	w.object(reflect.ValueOf(&j).Elem(), nil)
}

func readWheels(r *reader, wheels *[physics.MaxWheels]physics.WheelDef) {
	at := r.Position()
	var list []physics.WheelDef
	if read(r, &list); len(list) > len(wheels) {
		r.FailAt(at, "a vehicle has at most %d wheels, not %d", len(wheels), len(list))
	}
	clear(wheels[:])
	copy(wheels[:], list)
}

func writeWheels(w *writer, wheels *[physics.MaxWheels]physics.WheelDef) {
	list := wheels[:]
	for len(list) > 0 && list[len(list)-1] == (physics.WheelDef{}) {
		list = list[:len(list)-1]
	}
	write(w, &list)
}

// checkPhysics refuses what physics would, while the line is still known.
func checkPhysics(r *reader, p *parts) {
	if r.entities != nil {
		return
	}
	body, collider, t := part[systems.Body](p), part[systems.Collider](p), part[systems.Transform](p)
	dynamic := body != nil && body.Type == systems.DynamicBody
	if body != nil || collider != nil {
		def := physics.DefaultBody(physics.Static, t.Pose())
		if err := def.Validate(); err != nil {
			r.Failf("transform: %v", err)
		}
	}
	if collider != nil {
		def := physics.DefaultCollider(collider.Shape)
		def.Density, def.Sensor = collider.Density, collider.Sensor
		if _, err := r.scaled.Of(collider.Shape, t.Scale); err != nil && part[ecs.Parent](p) == nil {
			r.Failf("collider: %v", err)
		} else if err := def.Validate(physics.Dynamic); err != nil && dynamic {
			r.Failf("collider: %v", err)
		}
	}
	if j := part[systems.Joint](p); j != nil {
		if err := j.Check(part[systems.JointAxes](p)); err != nil {
			r.Failf("joint: %v", err)
		}
		for side, end := range [2]ecs.Entity{j.A, j.B} {
			if end != 0 && !r.hasKey(r.scene.entities[end-1], "body", "collider", "prefab") {
				r.Failf("joint: %c names an entity that has no body or collider", 'a'+side)
			}
		}
	}
	if part[systems.Character](p) != nil && (body != nil || collider != nil) {
		r.Failf("a character takes the place of a body and a collider: leave them out")
	}
	if part[systems.Vehicle](p) != nil && !dynamic {
		r.Failf(`a vehicle needs a dynamic body: add "body": {}`)
	}
}

// hasKey reports whether the object at a position has any of some keys.
func (r *reader) hasKey(at jsonc.Position, keys ...string) bool {
	other := r.From(at)
	for key := range other.Object() {
		if slices.ContainsFunc(keys, func(wanted string) bool { return jsonc.Is(key, wanted) }) {
			return true
		}
		other.Skip()
	}
	return other.Err != nil // Its own check will say what is wrong with it.
}
