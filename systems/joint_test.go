package systems_test

import (
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

func TestAJointGoesWithTheChildColliderThatItNames(t *testing.T) {
	for name, change := range map[string]func(l *lab, hook ecs.Entity){
		"despawned":  func(l *lab, e ecs.Entity) { l.Despawn(e) },
		"removed":    func(l *lab, e ecs.Entity) { ecs.Remove[systems.Collider](l.World, e) },
		"reparented": func(l *lab, e ecs.Entity) { ecs.Set(l.World, e, ecs.ChildOf(l.crate(20, 5, 0))) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			var crates, hooks [2]ecs.Entity
			for i := range crates {
				crates[i] = l.crate(float64(5*i), 5, 0)
				hooks[i] = l.Spawn(systems.At(0, 1, 0), systems.Sphere(0.1), ecs.ChildOf(crates[i]))
			}
			byHook, byBody := l.Spawn(systems.BallJoint(0, hooks[0], geom.V(0, 6, 0))), l.Spawn(systems.BallJoint(0, crates[1], geom.V(5, 6, 0)))
			l.run(5)
			l.once(func() {
				change(l, hooks[0])
				l.Despawn(hooks[1])
			})
			l.run(59)
			l.expect("fall in a second", 5-l.position(crates[0]).Y, 4.905, 0.03)
			l.expect("fall of the crate that is held by its body", 5-l.position(crates[1]).Y, 0, 0.001)
			if ecs.Has[systems.Joint](l.World, byHook) || !ecs.Has[systems.Joint](l.World, byBody) || len(l.warnings) != 0 {
				t.Errorf("the wrong joints are left, with warnings %q", l.warnings)
			}
		})
	}
}
