package randomgames

import (
	"math"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems"
)

func init() {
	join(feature{
		name: "bodies",
		setup: func(t turn) {
			t.w.Spawn(systems.At(0, -1, 0), systems.Box(100, 1, 100))
			hills := physics.HeightFieldDef{Columns: 9, CellX: 2, CellZ: 2, Heights: make([]float64, 81)}
			for i := range hills.Heights {
				hills.Heights[i] = t.Range(-0.6, 0)
			}
			if shape, err := physics.HeightField(hills); err == nil && t.oneIn(2) {
				t.w.Spawn(systems.At(-8, 0, -8), systems.Solid(shape))
			}
		},
		spawns: []func(turn){
			func(t turn) { t.spawn(t.collider(), systems.Dynamic()) },
			func(t turn) { t.spawn(t.collider(), t.body()) },
			func(t turn) { t.spawn(t.collider(), t.body(), systems.Lifetime{Seconds: t.Range(0, 1)}) },
			func(t turn) { t.spawn(t.collider()) },
			func(t turn) { t.spawn(systems.Sphere(2).AsSensor()) },
			func(t turn) {
				t.spawn(systems.Box(2, 0.1, 0.1).AsSensor(), systems.Kinematic().Moving(t.Direction().Scale(60)))
			},
			func(t turn) {
				t.w.Spawn(systems.At(t.Range(-16, 0), 0, t.Range(-16, 0)), systems.Sculpt{Radius: t.Range(1, 6), Rise: t.Range(-1, 2), Seconds: oneOf(t, 0, 0.1)})
			},
			func(t turn) { // enough on one spot to be tangled
				for at, left := t.point(), oneOf(t, 0, 0, 0, 9); left > 0; left-- {
					t.w.Spawn(piece{}, systems.AtPoint(at), t.collider(), systems.Dynamic(), systems.Lifetime{Seconds: t.Range(0, 2)})
				}
			},
		},
		edits: []func(turn){
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, t.collider()) }),
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, t.body()) }),
			on(pieces, func(t turn, e ecs.Entity) { ecs.Set(t.w, e, systems.Balance{CenterOfMass: t.Direction().Scale(0.2)}) }),
			change(func(t turn, b *systems.Body) { b.Type = systems.BodyType(t.IntN(3)) }),
			change(func(t turn, b *systems.Body) { b.Locks, b.Mass = physics.Locks(t.IntN(64)), oneOf(t, 0, 0.1, 500) }),
			change(func(t turn, b *systems.Body) { b.Velocity = t.Direction().Scale(oneOf(t, 0.0, 3, 80)) }),
			change(func(t turn, c *systems.Collider) { c.Sensor, c.Mask = t.oneIn(2), uint32(t.IntN(4)) }),
			change(func(t turn, c *systems.Collider) { c.Friction, c.Restitution = t.Range(0, 1), t.Range(0, 1) }),
			change(func(t turn, c *systems.Collider) {
				c.Offset, c.Rotation = t.Direction().Scale(0.5), oneOf(t, geom.Quat{}, t.Rotation())
			}),
			change(func(t turn, c *systems.Collider) {
				c.SurfaceVelocity, c.Group = t.Direction().Scale(2), uint32(t.IntN(3))
			}),
			change(func(t turn, c *systems.Collider) { c.OneWay = oneOf(t, geom.Vec3{}, geom.V(0, 1, 0), t.Direction()) }),
			remove[systems.Body](), remove[systems.Collider](), remove[systems.Balance](),
			func(t turn) { systems.SyncPhysics(t.w) },
			func(t turn) { ecs.Resource[systems.PhysicsSettings](t.w).Substeps = 1 + t.IntN(4) },
		},
		observe: observeBodies,
	})
}

func (t turn) body() systems.Body {
	b := systems.Dynamic().Moving(t.Direction())
	b.Type, b.Bullet = oneOf(t, systems.DynamicBody, systems.DynamicBody, systems.KinematicBody, systems.StaticBody), t.oneIn(6)
	return b
}

func (t turn) collider() systems.Collider {
	size := t.Range(0.3, 0.9)
	c := oneOf(t, systems.Box(1, size, 2*size), systems.Sphere(size), systems.Capsule(0.3, 1+size), systems.Cylinder(size, 1))
	if t.oneIn(5) {
		if hull, err := physics.Hull([]geom.Vec3{t.Direction(), t.Direction(), t.Direction(), t.Direction(), t.Direction()}); err == nil {
			c.Shape = hull
		}
	}
	c.Events, c.Layer = t.oneIn(2), oneOf[uint32](t, 1, 1, 2)
	return c
}

func observeBodies(t turn) {
	for event := range ecs.Events[systems.PhysicsEvent](t.w) {
		t.note(event.EffectKey())
	}
	for _, hit := range systems.RayCastAll(t.w, geom.Ray{Origin: t.point(), Direction: t.Direction()}, 15, systems.Filter{Sensors: true}, nil) {
		t.note(uint64(hit.Entity) ^ math.Float64bits(hit.Distance))
	}
	for _, touch := range systems.Overlap(t.w, physics.Sphere(2), geom.PoseAt(t.point()), systems.Filter{}, nil) {
		t.note(uint64(touch.Entity))
	}
	batch := systems.QueryBatch{Casts: []systems.CastQuery{{Shape: physics.Sphere(0.3), From: geom.PoseAt(t.point()), Translation: geom.V(0, -9, 0)}}}
	batch.Run(t.w)
	t.note(math.Float64bits(batch.Casts[0].Hit.Distance))
	if e := t.any(pieces); e != 0 {
		t.note(math.Float64bits(systems.MassOf(t.w, e).Mass))
		for hit := range systems.Contacts(t.w, e) {
			t.note(uint64(hit.Entity))
		}
		for touch := range systems.Sensed(t.w, e) {
			t.note(uint64(touch.Entity))
		}
	}
}
