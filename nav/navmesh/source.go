package navmesh

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/internal/bake"
	"github.com/takt3d/takt/physics"
)

// A Solid is a piece of the level: ground to walk on, and walls. A mesh or a height field is walked on from its front.
type Solid struct {
	Shape physics.Shape
	Pose  geom.Pose
	Area  uint8 // of the ground on it
}

// A Volume changes the ground within a shape, which may be of any kind but a mesh or a height field.
type Volume struct {
	Shape physics.Shape
	Pose  geom.Pose
	// Carve takes the ground away, with the agents' radius around it, as an obstacle or a shut door does.
	Carve bool
	// Area is what the ground becomes otherwise. Where volumes overlap, the highest number wins.
	Area uint8
}

// A Link is a way between two points that is not walked, such as a jump or a ladder.
type Link struct {
	From, To geom.Vec3
	// OneWay forbids going from To to From.
	OneWay bool
	Area   uint8
	// Cost is added to its length, in metres, when routes are compared.
	Cost float64
	// Arc is how far an agent rises above the straight line, in metres, at the middle.
	Arc float64
}

// Validate reports a field that is out of range.
func (l Link) Validate() error {
	return cmp.Or(checkPoint("from", l.From), checkPoint("to", l.To), checkArea(l.Area), inRange("cost", l.Cost, 0, 1e9), inRange("arc", l.Arc, 0, 1000))
}

type role uint8

const (
	ground role = iota
	carving
	painting
)

// A source is a solid or a volume, ready to be shared out among tiles.
type source struct {
	role   role
	area   uint8
	digest uint64
	// It has either hulls or triangles, whose vertices are in the grid's units.
	hulls     []hull
	vertices  []geom.Vec3
	triangles [][3]uint32
	// work is how many times one of those lies over a tile.
	work    int
	entries []*entry // nil until it is shared out
	waiting int      // 1 + its index in Builder.waiting
}

type hull struct {
	shape physics.Shape
	pose  geom.Pose
}

// An entry is the part of a source that a tile needs.
type entry struct {
	source *source
	parts  []int32 // hulls or triangles
	digest uint64
	bin    *bin
	index  int // in the bin
}

// A bin is all that a tile is baked from. Its digest is the sum of its entries', so their order does not matter.
type bin struct {
	key     tileKey
	entries []*entry
	grounds int
	digest  uint64
}

func mixPose(h uint64, p geom.Pose) uint64 {
	q := p.Rotation
	return mix(mixPoint(mixPoint(h, p.Position), geom.V(q.X, q.Y, q.Z)), math.Float64bits(q.W))
}

func (b *Builder) newSource(role role, shape physics.Shape, pose geom.Pose, area uint8) (*source, error) {
	if err := cmp.Or(shape.Validate(), checkPoint("position", pose.Position), checkArea(area)); err != nil {
		return nil, err
	}
	if !pose.Rotation.IsFinite() {
		return nil, fmt.Errorf("rotation is %v, but must be finite", pose.Rotation)
	}
	pose.Rotation = pose.Rotation.Normalize()
	bounds, highest := shape.Bounds(pose), b.config.Unit*bake.MaxHeight
	if b.settings.Bounds == (geom.AABB{}) && (bounds.Max.Y > highest || bounds.Max.Y < -highest) {
		return nil, fmt.Errorf("its top is at a height of %.0f m, and a cellHeight of %v reaches %.0f m", bounds.Max.Y, b.settings.CellHeight, highest)
	}
	s := &source{role: role, area: area}
	switch shape.Kind() {
	case physics.ShapeMesh, physics.ShapeHeightField:
		if role != ground {
			return nil, errors.New("a mesh or a height field has no inside: use a box, a hull or a compound")
		}
		s.vertices, s.triangles = trianglesOf(shape)
		for i, p := range s.vertices {
			s.vertices[i] = b.config.ToGrid(pose.Apply(p))
		}
	case physics.ShapeCompound:
		for _, child := range shape.Children() {
			s.hulls = append(s.hulls, hull{child.Shape, pose.Mul(geom.Pose{Position: child.Position, Rotation: child.Rotation})})
		}
	default:
		s.hulls = []hull{{shape, pose}}
	}
	for part := range s.parts() {
		low, high := b.tilesOf(s, part)
		tiles := max(0, int(high.x)-int(low.x)+1) * max(0, int(high.z)-int(low.z)+1)
		if tiles > b.maxTiles() {
			size := bounds.Size()
			return nil, fmt.Errorf("it is %.0f by %.0f m, which at a cellSize of %v is %d tiles, and the most is %d: %s",
				size.X, size.Z, b.settings.CellSize, tiles, b.maxTiles(), smallerAdvice)
		}
		s.work += tiles
	}
	return s, nil
}

func trianglesOf(shape physics.Shape) (vertices []geom.Vec3, triangles [][3]uint32) {
	if shape.Kind() == physics.ShapeMesh {
		def := shape.MeshDef()
		return def.Vertices, def.Triangles
	}
	// A height field's neighbouring triangles come close together, so a small table finds most shared vertices.
	var recent [4096]uint32
	index := func(p geom.Vec3) uint32 {
		slot := &recent[mixPoint(0, p)%uint64(len(recent))]
		if int(*slot) >= len(vertices) || vertices[*slot] != p {
			*slot, vertices = uint32(len(vertices)), append(vertices, p)
		}
		return *slot
	}
	shape.EachTriangle(func(a, b, c geom.Vec3) { triangles = append(triangles, [3]uint32{index(a), index(b), index(c)}) })
	return vertices, triangles
}

func (s *source) corners(part int) (p, q, r *geom.Vec3) {
	t := &s.triangles[part]
	return &s.vertices[t[0]], &s.vertices[t[1]], &s.vertices[t[2]]
}

const smallerAdvice = "use larger cells, or set bounds"

func (s *source) parts() int { return len(s.hulls) + len(s.triangles) }

// tilesOf returns the first and last of the tiles that a part may affect.
func (b *Builder) tilesOf(s *source, part int) (low, high tileKey) {
	var x0, x1, z0, z1 int
	cell := func(x float64) int { return int(math.Floor(x)) } // a pose and a shape are far within an int's range
	if len(s.hulls) > 0 {
		bounds := s.hulls[part].shape.Bounds(s.hulls[part].pose)
		from, to := b.config.ToGrid(bounds.Min), b.config.ToGrid(bounds.Max)
		x0, x1, z0, z1 = cell(from.X), cell(to.X), cell(from.Z), cell(to.Z)
	} else {
		p, q, r := s.corners(part)
		px, qx, rx, pz, qz, rz := cell(p.X), cell(q.X), cell(r.X), cell(p.Z), cell(q.Z), cell(r.Z)
		x0, x1, z0, z1 = min(px, qx, rx), max(px, qx, rx), min(pz, qz, rz), max(pz, qz, rz)
	}
	c := &b.config
	x0, x1, z0, z1 = max(x0, c.Low.X), min(x1, c.High.X), max(z0, c.Low.Z), min(z1, c.High.Z)
	if x0 > x1 || z0 > z1 {
		return tileKey{1, 1}, tileKey{}
	}
	return keyOfCell(x0-c.Border(), z0-c.Border()), keyOfCell(x1+c.Border(), z1+c.Border())
}

func (s *source) digestOf(part int) uint64 {
	h := uint64(s.role)<<8 | uint64(s.area)
	if len(s.hulls) > 0 {
		return mixPose(mix(h, s.hulls[part].shape.ContentHash()), s.hulls[part].pose)
	}
	p, q, r := s.corners(part)
	return mix(mix(mixPoint(h, *p), mixPoint(1, *q)), mixPoint(2, *r))
}

// share puts a source in the bins of its tiles. It stops, and reports false, if they become too many.
func (b *Builder) share(s *source) bool {
	var last *bin
	for part := range s.parts() {
		low, high := b.tilesOf(s, part)
		digest := s.digestOf(part)
		for z := low.z; z <= high.z; z++ {
			for x := low.x; x <= high.x; x++ {
				if key := (tileKey{x, z}); last == nil || last.key != key {
					last = b.binAt(key)
				}
				e := last.entryOf(s)
				e.parts = append(e.parts, int32(part))
				e.digest += digest
				last.digest += digest
			}
		}
		if len(b.bins) > b.maxTiles() {
			b.withdraw(s)
			return false
		}
	}
	return true
}

func (b *Builder) binAt(key tileKey) *bin {
	found := b.bins[key]
	if found == nil {
		found = &bin{key: key}
		b.bins[key], b.sorted = found, nil
	}
	return found
}

// entryOf is for the source being shared out, whose entry is the last if it has one.
func (n *bin) entryOf(s *source) *entry {
	if last := len(n.entries) - 1; last >= 0 && n.entries[last].source == s {
		return n.entries[last]
	}
	e := &entry{source: s, bin: n, index: len(n.entries)}
	n.entries, s.entries = append(n.entries, e), append(s.entries, e)
	if s.role == ground {
		n.grounds++
	}
	return e
}

func (b *Builder) withdraw(s *source) {
	for _, e := range s.entries {
		n, last := e.bin, len(e.bin.entries)-1
		n.entries[e.index] = n.entries[last]
		n.entries[e.index].index = e.index
		n.entries[last] = nil
		n.entries, n.digest = n.entries[:last], n.digest-e.digest
		if s.role == ground {
			n.grounds--
		}
		if last == 0 {
			delete(b.bins, n.key)
			b.sorted = nil
		}
	}
	s.entries = nil
}

// bake makes a bin's tile.
func (n *bin) bake(baker *bake.Baker, config *bake.Config) bake.Tile {
	baker.Begin(config, int(n.key.x), int(n.key.z))
	for _, e := range n.entries {
		if e.source.role == ground {
			e.rasterise(baker)
		}
	}
	baker.Floors()
	for _, e := range n.entries {
		if e.source.role != ground {
			e.rasterise(baker)
		}
	}
	return baker.Finish()
}

func (e *entry) rasterise(baker *bake.Baker) {
	s := e.source
	for _, part := range e.parts {
		if len(s.hulls) == 0 {
			p, q, r := s.corners(int(part))
			baker.Triangle(*p, *q, *r, s.area)
			continue
		}
		h := &s.hulls[part]
		baker.BeginHull()
		h.shape.EachTriangle(func(p, q, r geom.Vec3) {
			baker.Triangle(baker.ToGrid(h.pose.Apply(p)), baker.ToGrid(h.pose.Apply(q)), baker.ToGrid(h.pose.Apply(r)), s.area)
		})
		switch s.role {
		case ground:
			baker.Solid()
		case carving:
			baker.Carve()
		case painting:
			baker.Paint(s.area)
		}
	}
}
