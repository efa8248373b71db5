package scene

import (
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/systems"
)

// levelOrigin is on a Level's entity, and says what its file gave. With it, a save can tell what play has changed from
// what a later version of the file has.
type levelOrigin struct {
	Place systems.Transform // where the level stood
	Tick  uint64            // on which it was spawned
	Given given
}

// given holds a digest of each field that a file gave. It is a [value.Immutable], so snapshots share it. It is saved with
// the digests of presentation, and hashed without.
type given struct {
	known   bool // false for a level that an earlier release, or a scene file, saved
	layouts []layout
	items   []item // the file's resources, and then its entities
	// words holds, for each component of each item, its layout's index and then a digest for each of the layout's fields.
	words []uint32
	hash  uint64
}

// A layout names a type's fields, so that their digests outlive a change to the type.
type layout struct {
	name   string
	fields []string
	visual bool
	typ    *store.Type // nil if this program has none of the name
}

type item struct {
	entity ecs.Entity // 0 for the resources
	name   uint32     // a digest; 0 for none
	end    uint32     // in words
}

// components yields the layout and the digests of each of an item's components.
func (g *given) components(i int) func(yield func(*layout, []uint32) bool) {
	return func(yield func(*layout, []uint32) bool) {
		words := g.words[:g.items[i].end]
		if i > 0 {
			words = words[g.items[i-1].end:]
		}
		for len(words) > 0 {
			l := &g.layouts[words[0]]
			if !yield(l, words[1:1+len(l.fields)]) {
				return
			}
			words = words[1+len(l.fields):]
		}
	}
}

// find returns what an item was given of a type; a nil layout if nothing.
func (g *given) find(i int, typ *store.Type) (*layout, []uint32) {
	for l, digests := range g.components(i) {
		if l.typ == typ {
			return l, digests
		}
	}
	return nil, nil
}

// signature digests an item's components, less those that skip is true of.
func (g *given) signature(i int, skip func(*layout) bool) (sum uint64) {
	for l, digests := range g.components(i) {
		if skip(l) {
			continue
		}
		hash := xxh3.HashString(l.name)
		for _, digest := range digests {
			hash = value.Mix(hash, uint64(digest))
		}
		sum += hash // the order of an entity's keys means nothing
	}
	return sum
}

func (g *given) seal() {
	g.known, g.hash = true, 1
	for i, it := range g.items {
		g.hash = value.Mix(value.Mix(g.hash, uint64(it.entity)), g.signature(i, func(l *layout) bool { return l.visual }))
	}
}

// ContentHash implements value.Immutable.
func (g given) ContentHash() uint64 { return g.hash }

// MarshalBinary implements value.Immutable. docs/formats.md gives the layout.
func (g given) MarshalBinary() ([]byte, error) {
	if !g.known {
		return nil, nil
	}
	var e value.Encoder
	e.Uint(uint64(len(g.layouts)))
	for _, l := range g.layouts {
		e.Text(l.name)
		e.Value(boolPlan, unsafe.Pointer(&l.visual))
		e.Uint(uint64(len(l.fields)))
		for _, name := range l.fields {
			e.Text(name)
		}
	}
	e.Uint(uint64(len(g.items)))
	start := uint32(0)
	for _, it := range g.items {
		e.Uint(uint64(it.entity))
		e.Uint(uint64(it.name))
		e.Uint(uint64(it.end - start))
		for _, word := range g.words[start:it.end] {
			e.Bytes = binary.LittleEndian.AppendUint32(e.Bytes, word)
		}
		start = it.end
	}
	return e.Bytes, nil
}

var boolPlan = value.For[bool]()

// UnmarshalBinary implements value.Immutable.
func (g *given) UnmarshalBinary(data []byte) error {
	*g = (given{})
	if len(data) == 0 {
		return nil
	}
	d := value.Decoder{Bytes: data}
	for n := d.Count(3); n > 0 && d.Err == nil; n-- {
		l := layout{name: d.Text()}
		d.Value(boolPlan, unsafe.Pointer(&l.visual))
		for fields := d.Count(1); fields > 0; fields-- {
			l.fields = append(l.fields, d.Text())
		}
		l.typ = store.Named(l.name)
		g.layouts = append(g.layouts, l)
	}
	for n := d.Count(3); n > 0 && d.Err == nil; n-- {
		it, at := item{entity: ecs.Entity(d.Uint()), name: uint32(d.Uint())}, len(g.words)
		for word := range slices.Chunk(d.Take(4*d.Count(4)), 4) {
			g.words = append(g.words, binary.LittleEndian.Uint32(word))
		}
		for at < len(g.words) && g.words[at] < uint32(len(g.layouts)) {
			at += 1 + len(g.layouts[g.words[at]].fields)
		}
		if at != len(g.words) || it.entity.IsVisual() {
			d.Fail(value.ErrMalformed)
		}
		it.end = uint32(at)
		g.items = append(g.items, it)
	}
	if len(g.items) == 0 {
		d.Fail(value.ErrMalformed)
	}
	if d.Err == nil {
		g.seal()
	}
	return d.Err
}

// A leaf is a field that follows the file, or stays as play left it, as a whole.
type leaf struct {
	path   string
	offset uintptr
	plan   *value.Plan
}

// wholes are structs whose fields make sense only together.
var wholes = []reflect.Type{
	reflect.TypeFor[geom.Vec2](), reflect.TypeFor[geom.Vec3](), reflect.TypeFor[geom.Quat](), reflect.TypeFor[ecs.Timer](),
}

func appendLeaves(leaves []leaf, of leaf) []leaf {
	switch {
	case of.plan.Kind == value.Opaque:
	case of.plan.Kind != value.Struct || slices.Contains(wholes, of.plan.Type):
		leaves = append(leaves, of)
	default:
		for _, f := range of.plan.Fields {
			leaves = appendLeaves(leaves, leaf{of.path + "." + f.Name, of.offset + f.Offset, f.Plan})
		}
	}
	return leaves
}

// digester takes the digests of fields.
type digester struct {
	leaves map[*store.Type][]leaf
	hasher value.Hasher
}

func (d *digester) leavesOf(typ *store.Type) []leaf {
	leaves, ok := d.leaves[typ]
	if !ok {
		if d.leaves == nil {
			d.leaves = map[*store.Type][]leaf{}
		}
		leaves = appendLeaves(nil, leaf{plan: typ.Plan})
		d.leaves[typ] = leaves
	}
	return leaves
}

// digest has 32 bits, so one change in four thousand million goes unnoticed.
func (d *digester) digest(f leaf, component unsafe.Pointer) uint32 {
	return uint32(d.hasher.Hash(f.plan, unsafe.Add(component, f.offset), 1))
}

// recorder builds a given, an item at a time.
type recorder struct {
	digester
	given given
}

var nameType = store.TypeOf[ecs.Name]()

func (r *recorder) add(e ecs.Entity, components []store.Component) {
	g, it := &r.given, item{entity: e}
	for _, c := range components {
		if c.Type == inLevelType {
			continue
		}
		leaves := r.leavesOf(c.Type)
		index := slices.IndexFunc(g.layouts, func(l layout) bool { return l.typ == c.Type })
		if index < 0 {
			l := layout{name: c.Type.Name, visual: c.Type.Visual, typ: c.Type}
			for _, f := range leaves {
				l.fields = append(l.fields, f.path)
			}
			index, g.layouts = len(g.layouts), append(g.layouts, l)
		}
		g.words = append(g.words, uint32(index))
		for _, f := range leaves {
			g.words = append(g.words, r.digest(f, c.Value))
		}
		if c.Type == nameType {
			it.name = g.words[len(g.words)-1] | 1
		}
	}
	it.end = uint32(len(g.words))
	g.items = append(g.items, it)
}

func (r *recorder) finish() given {
	r.given.seal()
	return r.given
}
