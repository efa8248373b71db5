package navmesh

import (
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
)

// A level is a builder that numbers what it is given.
type level struct {
	*Builder
	t    testing.TB
	last uint64
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newLevel(t testing.TB, settings Settings) *level {
	b, err := NewBuilder(settings)
	must(t, err)
	return &level{Builder: b, t: t}
}

// flatLevel returns a level with a floor at height 0, around the origin.
func flatLevel(t testing.TB, width, depth float64) *level {
	l := newLevel(t, DefaultSettings())
	l.box(geom.V(0, -0.5, 0), width, 1, depth)
	return l
}

func (l *level) solid(shape physics.Shape, pose geom.Pose) uint64 {
	l.last++
	must(l.t, l.SetSolid(l.last, Solid{Shape: shape, Pose: pose}))
	return l.last
}

func (l *level) box(centre geom.Vec3, x, y, z float64) uint64 {
	return l.solid(physics.Box(x, y, z), geom.PoseAt(centre))
}

func (l *level) wall(x, z, width, depth float64) uint64 {
	return l.box(geom.V(x, 1.5, z), width, 3, depth)
}

func (l *level) mesh() Mesh {
	m, err := l.Build(Mesh{})
	must(l.t, err)
	return m
}

func pathOn(t testing.TB, q *Query, from, to geom.Vec3) *Path {
	t.Helper()
	var p Path
	must(t, q.Path(from, to, &p))
	return &p
}

// An item is a random piece of a level.
type item struct {
	shape physics.Shape
	pose  geom.Pose
	role  role
	area  uint8
}

// randomItem is a wall, a ramp, a platform, a round thing, a hole or an area, within 15 m of a centre.
func randomItem(r *geom.Rand, centre geom.Vec3) item {
	it := item{pose: geom.Pose{Position: centre.Add(geom.V(r.Range(-15, 15), r.Range(-0.5, 1), r.Range(-15, 15))), Rotation: geom.Euler(r.Range(0, 7), 0, 0)}}
	it.shape = physics.Box(r.Range(0.1, 8), r.Range(0.1, 3), r.Range(0.1, 3))
	switch r.IntN(8) {
	case 0:
		it.shape, it.pose.Rotation = physics.Box(r.Range(2, 5), 0.2, r.Range(6, 16)), geom.Euler(r.Range(0, 7), r.Range(0.1, 0.8), 0)
	case 1:
		it.shape, it.pose.Position.Y = physics.Box(r.Range(3, 12), 0.3, r.Range(3, 12)), centre.Y+r.Range(1.5, 5)
	case 2:
		it.shape, it.pose.Rotation = [...]physics.Shape{physics.Sphere(r.Range(0.1, 3)), physics.Capsule(0.5, 4), physics.Cylinder(1, 3)}[r.IntN(3)], r.Rotation()
	case 3:
		it.role = carving
	case 4, 5:
		it.role, it.area = painting, uint8(r.IntN(4))
	}
	return it
}

func (l *level) put(id uint64, it item) {
	l.RemoveSolid(id)
	l.RemoveVolume(id)
	if it.role == ground {
		must(l.t, l.SetSolid(id, Solid{it.shape, it.pose, it.area}))
	} else {
		must(l.t, l.SetVolume(id, Volume{it.shape, it.pose, it.role == carving, it.area}))
	}
}

// randomItems starts with hills or a floor, which may be far from the origin.
func randomItems(t testing.TB, r *geom.Rand) (items []item, centre geom.Vec3, settings Settings) {
	centre = geom.V(r.Range(-1, 1), r.Range(-0.01, 0.01), r.Range(-1, 1)).Scale([...]float64{0, 10, 1e5}[r.IntN(3)])
	floor := item{shape: physics.Box(34, 0.2, 34), pose: geom.PoseAt(centre)}
	if r.IntN(2) == 0 {
		def := physics.HeightFieldDef{Columns: 18, CellX: 2, CellZ: 2}
		for range 18 * 18 {
			def.Heights = append(def.Heights, r.Range(-0.8, 0.8))
		}
		var err error
		floor.shape, err = physics.HeightField(def)
		must(t, err)
	}
	items = []item{floor}
	for range 5 + r.IntN(60) {
		items = append(items, randomItem(r, centre))
	}
	settings = DefaultSettings()
	settings.Radius, settings.CellSize, settings.StepHeight = r.Range(0, 0.7), r.Range(0.15, 0.5), r.Range(0, 0.9)
	return items, centre, settings
}

func levelOf(t testing.TB, settings Settings, items []item) *level {
	l := newLevel(t, settings)
	for id, it := range items {
		l.put(uint64(id), it)
	}
	return l
}
