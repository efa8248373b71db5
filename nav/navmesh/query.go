package navmesh

import (
	"cmp"
	"errors"
	"math"

	"github.com/takt3d/takt/geom"
)

// A Query asks questions of a mesh. Keep it and use it again, and it does not allocate. It serves one thread at a time.
// Its fields may change between calls.
type Query struct {
	Mesh   Mesh
	Filter Filter
	// Reach is how far from the mesh a point may be, in metres, and still count as on it. Zero means the agents' height,
	// or a little over their width if that is more.
	Reach float64

	searcher searcher
}

// The errors of a query.
var (
	ErrNoGround  = errors.New("the navigation mesh has no ground")
	ErrOffMesh   = errors.New("the point is not on or near the navigation mesh")
	ErrNotFinite = errors.New("a point or a distance is NaN, infinite or absurdly large")
)

func (q *Query) reach() float64 { return cmp.Or(q.Reach, q.Mesh.m.reach()) }

// start readies the searcher, and finds where a query begins.
func (q *Query) start(from, other geom.Vec3, only *restriction) (place, error) {
	if q.Mesh.Polygons() == 0 {
		return nowhere, ErrNoGround
	}
	if !inWorld(from) || !inWorld(other) || math.IsNaN(q.Reach) {
		return nowhere, ErrNotFinite
	}
	if err := q.Filter.Validate(); err != nil {
		return nowhere, err
	}
	q.searcher.m, q.searcher.filter = q.Mesh.m, &q.Filter
	found := q.Mesh.m.nearest(from, q.reach(), only)
	if found.poly == noPoly {
		return found, ErrOffMesh
	}
	return found, nil
}

// Nearest returns the point of the mesh that is nearest to p, within Reach and in an area that the filter allows.
func (q *Query) Nearest(p geom.Vec3) (geom.Vec3, error) {
	found, err := q.start(p, p, &restriction{-1, q.Filter.Exclude})
	return found.at, err
}

// A Path is a way over a mesh. Use one again, and its memory is too.
type Path struct {
	// Corners run from the start to the end. In plan, the lines between them stay on the mesh, or are links.
	Corners []Corner
	// Reached is false if there is no way to the target, so that the path ends as near to it as can be.
	Reached bool
}

// A Corner is a point of a [Path].
type Corner struct {
	Position geom.Vec3
	// OnLink says that the way to the next corner is a link, and Link is its id.
	OnLink bool
	Link   uint64
}

// Length returns the sum of the distances between the corners.
func (p *Path) Length() (length float64) {
	for i := 1; i < len(p.Corners); i++ {
		length += p.Corners[i].Position.Dist(p.Corners[i-1].Position)
	}
	return length
}

// Path finds a short way from one point to another, and straightens it. After an error the path is empty.
func (q *Query) Path(from, to geom.Vec3, path *Path) error {
	path.Corners, path.Reached = path.Corners[:0], false
	start, err := q.start(from, to, nil)
	if err != nil {
		return err
	}
	s := &q.searcher
	goal, exact := s.destination(start, s.m.nearest(to, q.reach(), nil), to)
	end := s.route(start, goal, to)
	s.pull(start.at, end.at, math.MaxInt)
	path.Corners, path.Reached = append(path.Corners, Corner{Position: start.at}), exact && end == goal
	for _, c := range s.corners {
		next := Corner{Position: c.at}
		if c.kind == takeOff {
			next.OnLink, next.Link = true, s.m.jumps[s.corridor[c.index].index()].id
		}
		path.Corners = append(path.Corners, next)
	}
	return nil
}

// A Hit is what a ray or a search for a wall came to.
type Hit struct {
	// Wall is false if it met none.
	Wall bool
	// Position is on the wall, or else where the ray ended or the search began. Normal points away from the wall.
	Position, Normal geom.Vec3
	// Distance is from the start to the wall in plan, or else the whole distance that was asked for.
	Distance float64
}

// RayCast walks in a straight line, in plan, until it comes to the target or to a wall. It follows the ground, so it may
// end above or below the target. The edge of the mesh is a wall, and so is that of an excluded area.
func (q *Query) RayCast(from, to geom.Vec3) (Hit, error) {
	start, err := q.start(from, to, nil)
	if err != nil {
		return Hit{}, err
	}
	end, normal := q.searcher.ray(start, plan(to))
	return Hit{normal != vec{}, end.at, normal.at(0), plan(end.at).sub(plan(start.at)).len()}, nil
}

// NearestWall finds the nearest wall within a distance of a point. The mesh already keeps the agents' radius from the level.
func (q *Query) NearestWall(p geom.Vec3, within float64) (Hit, error) {
	start, err := q.start(p, p, nil)
	if err != nil {
		return Hit{}, err
	}
	if math.IsNaN(within) {
		return Hit{}, ErrNotFinite
	}
	s, from := &q.searcher, plan(start.at)
	hit := Hit{Position: start.at, Distance: max(within, 0)}
	s.spread(start, &hit.Distance, false, func(r ref, a, b vec) {
		at := from.closest(a, b)
		away := from.sub(at)
		if away.lenSq() < 1e-12 {
			away = b.sub(a).right()
		}
		hit = Hit{true, s.m.ground(r, at), away.unit().at(0), from.sub(at).len()}
	})
	return hit, nil
}

// RandomPoint returns a point that can be reached from another without leaving a radius of it, which may be infinite.
// All such ground is equally likely. Where there is next to none, it may return the start.
func (q *Query) RandomPoint(from geom.Vec3, radius float64, random *geom.Rand) (geom.Vec3, error) {
	start, err := q.start(from, from, nil)
	if err != nil {
		return geom.Vec3{}, err
	}
	if math.IsNaN(radius) {
		return geom.Vec3{}, ErrNotFinite
	}
	s, centre := &q.searcher, plan(start.at)
	radius = clamp(radius, 0, 4*maxCoordinate)
	s.spread(start, &radius, true, func(ref, vec, vec) {})
	// A point is drawn from the polygons' boxes, cut down to the circle's, until it is in both polygon and circle.
	total := 0.0
	for _, r := range s.settled {
		low, high := s.m.boxWithin(r, centre, radius)
		total += float64((high.x - low.x) * (high.z - low.z))
		s.node(r).total = total
	}
	const tries = 256
	for range tries {
		r := s.settledAt(random.Range(0, total))
		low, high := s.m.boxWithin(r, centre, radius)
		p := vec{random.Range(low.x, high.x), random.Range(low.z, high.z)}
		if holds(s.m.outline(r), p) && p.sub(centre).len() <= radius {
			return s.m.ground(r, p), nil
		}
	}
	return start.at, nil
}
