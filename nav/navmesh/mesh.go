package navmesh

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/geom"
)

// A Mesh is where agents of one size can walk. It never changes, so copies share it, and any number of threads may read
// it. The zero value has no ground.
type Mesh struct{ m *mesh }

type mesh struct {
	settings      Settings
	perCell, unit float64 // cells in a metre, and metres in a unit of height
	climb         float64 // units
	hash          uint64
	polygons      int

	tiles   []tile  // in the order of their keys
	slots   []int32 // 1 + the slot of each key, hashed
	islands sets    // by part: two polygons on different islands have no way between them
	links   []linkDef
	jumps   []jump
	loose   []uint64 // links with an end off the mesh
}

// A ref names a polygon by its tile's slot and its index there, or else a jump.
type ref uint32

const (
	noPoly    ref = math.MaxUint32
	firstJump ref = MaxTiles << 16
)

func refOf(slot, index int) ref { return ref(slot<<16 | index) }
func (r ref) slot() int         { return int(r >> 16) }
func (r ref) index() int        { return int(r & 0xffff) }
func (r ref) isJump() bool      { return r >= firstJump }

// A place is a point on a polygon.
type place struct {
	poly ref
	at   geom.Vec3
}

var nowhere = place{poly: noPoly}

type linkDef struct {
	id uint64
	Link
}

// A jump is one direction of a link, with its ends on the mesh.
type jump struct {
	from, to place
	*linkDef
}

func hashOf(settings Settings, tiles []*baked, links []linkDef) uint64 {
	h := xxh3.Hash(appendLinks(appendSettings(nil, settings), links))
	for _, t := range tiles {
		h = mix(h, t.hash)
	}
	return h | 1
}

// assemble joins tiles into a mesh. It takes from old, which may be nil, those that are unchanged with their neighbours.
func assemble(settings Settings, tiles []*baked, links []linkDef, old *mesh) *mesh {
	config := settings.config()
	m := &mesh{
		settings: settings, perCell: 1 / settings.CellSize, unit: config.Unit, climb: float64(config.Climb), links: links,
		hash: hashOf(settings, tiles, links), tiles: make([]tile, len(tiles)), slots: make([]int32, 2<<bits.Len(uint(len(tiles)))),
	}
	parts := 0
	for slot, t := range tiles {
		m.tiles[slot] = tile{baked: t, firstPoly: int32(m.polygons), firstPart: int32(parts), origin: vec{float64(t.key.x), float64(t.key.z)}.scale(TileCells)}
		m.polygons, parts = m.polygons+len(t.Polys), parts+t.parts
		i := m.probe(t.key)
		m.slots[i] = int32(slot + 1)
	}
	stale := m.staleSince(old)
	m.islands = newSets(parts)
	for slot := range m.tiles {
		t := &m.tiles[slot]
		if !stale[slot] {
			t.polys, t.edges, t.joins = old.tiles[slot].polys, old.tiles[slot].edges, old.tiles[slot].joins
		} else if len(t.Polys) > 0 {
			m.link(slot)
		}
		for _, j := range t.joins {
			m.islands.join(t.firstPart+int32(j.part), m.tiles[j.other].firstPart+int32(j.otherPart))
		}
	}
	m.addJumps()
	for i := range m.islands {
		m.islands[i] = m.islands[m.islands[i]] // a member's parent comes before it
	}
	return m
}

// staleSince returns which tiles need linking. When the slots have moved, all do.
func (m *mesh) staleSince(old *mesh) []bool {
	if old == nil || !slices.EqualFunc(m.tiles, old.tiles, func(a, b tile) bool { return a.key == b.key }) {
		return slices.Repeat([]bool{true}, len(m.tiles))
	}
	stale := make([]bool, len(m.tiles))
	for slot := range m.tiles {
		if m.tiles[slot].hash == old.tiles[slot].hash {
			continue
		}
		stale[slot] = true
		for side := range 4 {
			if beside := m.slotAt(m.tiles[slot].key.beside(side)); beside >= 0 {
				stale[beside] = true
			}
		}
	}
	return stale
}

func (m *mesh) addJumps() {
	for i := range m.links {
		l := &m.links[i]
		from, to := m.nearest(l.From, m.reach(), nil), m.nearest(l.To, m.reach(), nil)
		if from.poly == noPoly || to.poly == noPoly {
			m.loose = append(m.loose, l.id)
			continue
		}
		m.islands.join(m.partOf(from.poly), m.partOf(to.poly))
		m.addJump(jump{from, to, l})
		if !l.OneWay {
			m.addJump(jump{to, from, l})
		}
	}
}

func (m *mesh) addJump(j jump) {
	from, to := &m.tiles[j.from.poly.slot()], &m.tiles[j.to.poly.slot()]
	from.jumps = append(from.jumps, int32(len(m.jumps)))
	if to != from {
		to.jumps = append(to.jumps, int32(len(m.jumps)))
	}
	m.jumps = append(m.jumps, j)
}

// probe returns where a key is in slots, or where it would go.
func (m *mesh) probe(key tileKey) int {
	mask := len(m.slots) - 1
	i := int(key.word()*0x9e3779b97f4a7c15>>44) & mask
	for m.slots[i] != 0 && m.tiles[m.slots[i]-1].key != key {
		i = (i + 1) & mask
	}
	return i
}

// slotAt returns -1 if there is no such tile.
func (m *mesh) slotAt(key tileKey) int {
	if m == nil {
		return -1
	}
	return int(m.slots[m.probe(key)]) - 1
}

// reach is how far a point may be from the mesh and still count as on it: against a wall, or at the height of a head.
func (m *mesh) reach() float64 {
	return max(m.settings.Height, float64(2*m.settings.Radius)+float64(3*m.settings.CellSize))
}

func (m *mesh) has(r ref) bool {
	return r.slot() < len(m.tiles) && r.index() < len(m.tiles[r.slot()].polys)
}

func (m *mesh) partOf(r ref) int32 {
	t := &m.tiles[r.slot()]
	return t.firstPart + int32(t.facts[r.index()].part)
}

func (m *mesh) islandOf(r ref) int32 { return m.islands[m.partOf(r)] }

func (m *mesh) areaOf(r ref) uint8 { return m.tiles[r.slot()].polys[r.index()].area }

// outline returns a polygon's edges, and then its first again.
func (m *mesh) outline(r ref) []edge {
	t := &m.tiles[r.slot()]
	p := t.polys[r.index()]
	return t.edges[p.first : p.first+uint32(p.count)+1]
}

// Settings returns what the mesh was baked with.
func (m Mesh) Settings() Settings {
	if m.m == nil {
		return Settings{}
	}
	return m.m.settings
}

// Polygons returns the number of polygons, which is 0 if there is no ground to walk on.
func (m Mesh) Polygons() int {
	if m.m == nil {
		return 0
	}
	return m.m.polygons
}

// ContentHash is equal for equal meshes, on every CPU, and costs nothing.
func (m Mesh) ContentHash() uint64 {
	if m.m == nil {
		return 0
	}
	return m.m.hash
}

// LooseLinks yields the ids of the links that are unused, because an end is not near the mesh.
func (m Mesh) LooseLinks() iter.Seq[uint64] {
	if m.m == nil {
		return slices.Values([]uint64(nil))
	}
	return slices.Values(m.m.loose)
}

// A Line is a piece of a drawing of a mesh.
type Line struct {
	From, To geom.Vec3
	Kind     LineKind
	Area     uint8
}

// LineKind says what a [Line] shows.
type LineKind uint8

// The kinds of line.
const (
	// LineWall is an edge of the mesh.
	LineWall LineKind = iota
	// LineInner is between two polygons. Both draw it if their areas differ.
	LineInner
	// LineLink is a link.
	LineLink
)

// Lines calls draw for a wire drawing of the tiles that a region touches in plan. It does not allocate.
func (m Mesh) Lines(region geom.AABB, draw func(Line)) {
	if m.m == nil {
		return
	}
	low, high := plan(region.Min).scale(m.m.perCell), plan(region.Max).scale(m.m.perCell)
	for slot := range m.m.tiles {
		t := &m.m.tiles[slot]
		if t.origin.x > high.x || t.origin.z > high.z || t.origin.x+TileCells < low.x || t.origin.z+TileCells < low.z {
			continue
		}
		for i := range t.polys {
			m.m.drawPoly(refOf(slot, i), draw)
		}
	}
	for _, j := range m.m.jumps {
		if region.Contains(j.from.at) || region.Contains(j.to.at) {
			draw(Line{j.from.at, j.to.at, LineLink, j.Area})
		}
	}
}

func (m *mesh) drawPoly(r ref, draw func(Line)) {
	const cellsInPiece = 3 // of an edge that follows uneven ground
	t, edges, area := &m.tiles[r.slot()], m.outline(r), m.areaOf(r)
	for i, e := range edges[:len(edges)-1] {
		line := Line{To: e.from.at(e.y), Kind: LineInner, Area: area}
		if e.to == noPoly {
			line.Kind = LineWall
		} else if e.to < r && e.area == area {
			continue
		}
		along, pieces := edges[i+1].from.sub(e.from), 1
		if len(t.Floors[t.Polys[r.index()].Floor].Heights) > 0 {
			pieces += int(along.len() * m.perCell / cellsInPiece)
		}
		for piece := range pieces {
			line.From, line.To = line.To, m.ground(r, e.from.add(along.scale(float64(piece+1)/float64(pieces))))
			draw(line)
		}
	}
}
