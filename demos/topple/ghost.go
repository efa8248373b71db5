package topple

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/demos/topple/rules"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

// ghostLayer is what the camera sees of a replay online, in place of the live world.
const ghostLayer draw.Layers = 1 << 1

var (
	placed             = ecs.NewQuery(ecs.With[systems.Transform]())
	ballMesh, paneMesh = assets.Sphere(rules.BallRadius, 16), assets.Box(rules.PaneSize.X, rules.PaneSize.Y, rules.PaneSize.Z)
)

// twins shows a replay during a match, whose world cannot stop for it. The replay runs in a
// second world, and each of that world's entities has a visual twin in this one.
type twins map[ecs.Entity]ecs.Entity

func (t twins) mirror(w, ghost *ecs.World) {
	animateHeroes(ghost)
	for e, twin := range t {
		if !ghost.Alive(e) {
			w.Despawn(twin)
			delete(t, e)
		}
	}
	for e := range placed.Entities(ghost) {
		if t[e] == 0 {
			t[e] = spawnTwin(w, ghost, e)
		}
		ecs.Set(w, t[e], systems.WorldTransform(ghost, e))
		copyIfAny[systems.Animator](w, t[e], ghost, e)
	}
}

func spawnTwin(w, ghost *ecs.World, e ecs.Entity) ecs.Entity {
	twin := w.SpawnVisual(systems.WorldTransform(ghost, e), systems.Visibility{Layers: ghostLayer})
	copyIfAny[systems.Model](w, twin, ghost, e)
	copyIfAny[systems.Tint](w, twin, ghost, e)
	copyIfAny[systems.Material](w, twin, ghost, e)
	if f, fragile := ecs.Try[rules.Fragile](ghost, e); fragile && !f.Keg {
		ecs.Set(w, twin, systems.Mesh{Asset: paneMesh})
	} else if ecs.Has[rules.Ball](ghost, e) {
		ecs.Set(w, twin, systems.Mesh{Asset: ballMesh})
	}
	return twin
}

func copyIfAny[T any](w *ecs.World, twin ecs.Entity, ghost *ecs.World, e ecs.Entity) {
	if component, ok := ecs.Try[T](ghost, e); ok {
		ecs.Set(w, twin, component)
	}
}
