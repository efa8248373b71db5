package store

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

// Loaded says how well a file fitted this program.
type Loaded struct {
	// Exact is true if play continues bit for bit as it would have where the file was written.
	Exact bool
	// Dropped lists the fields, such as "main.Ship.Fuel", that the program no longer has a place for.
	Dropped []string
}

// maxTickRate repeats ecs.MaxTickRate, which imports this package.
const maxTickRate = 1000

var errEntities = errors.New("its entities are inconsistent")

// Load replaces the simulation by an encoded one. After an error the world is untouched.
func (w *World) Load(from *Encoded) (Loaded, error) {
	w.MustBeIdle("loading")
	s, dropped, err := w.snapshotOf(from)
	if err != nil {
		return Loaded{}, err
	}
	size := len(from.Values) + len(from.Exact)
	Collect(size) // the loader's world
	w.jump.loaded = true
	w.Jump(func() { w.Restore(s) })
	Collect(size) // what the restore replaced
	return Loaded{w.Hash() == from.Hash, dropped}, nil
}

// Collect runs the collector after work that has left so many bytes of garbage, if that is much. Left to itself
// it waits until the heap has doubled, so the copies that a large state goes through would all be in memory at once.
func Collect(bytes int) {
	const large = 8 << 20 // decoding this much takes far longer than a collection
	if bytes >= large {
		runtime.GC()
	}
}

func (w *World) snapshotOf(from *Encoded) (s *Snapshot, dropped []string, err error) {
	Collect(len(from.Values) + len(from.Exact)) // what reading the file left
	l := loader{target: w, dropped: map[string]bool{}, Decoder: value.Decoder{Bytes: from.Values}}
	l.Init()
	l.Spend(0, 0)
	l.Tick = from.Tick
	l.values()
	if l.Err == nil && from.Revision == Revision && !l.converted {
		l.Decoder = value.Decoder{Bytes: from.Exact}
		l.Spend(0, 0)
		l.exact()
	}
	if l.Err != nil {
		return nil, nil, l.Err
	}
	l.keepNewResources()
	s = new(Snapshot)
	l.Save(s)
	return s, slices.Sorted(maps.Keys(l.dropped)), nil
}

// loader builds a world of its own, which no hook observes.
type loader struct {
	World
	value.Decoder
	target    *World
	dropped   map[string]bool
	converted bool // a simulation type has changed, so caches made from it are void
}

func (l *loader) more() bool { return l.Uint() == listItem && l.Err == nil }

func (l *loader) fail(err error) { l.Decoder.Fail(err) }

func readEntities(d *value.Decoder) []Entity {
	list := make([]Entity, d.Count(8))
	d.Values(entityType.Plan, unsafe.Pointer(unsafe.SliceData(list)), len(list))
	return list
}

// storedType is a type in a file, and the program's type of that name if it has one.
type storedType struct {
	name   string
	schema *value.Schema
	typ    *Type
	same   bool
}

// storedType reads the name and schema of a component or an event, or, if durable is set, of a resource.
func (l *loader) storedType(visual, durable bool) storedType {
	s := storedType{name: l.Text(), schema: l.Schema()}
	s.typ = l.lookUp(s.name, s.schema)
	switch {
	case l.Err != nil:
		s.typ = nil
	case s.typ == nil && !visual && !isRetired(s.name):
		l.fail(fmt.Errorf("it holds the type %.100q, which this program does not know; call ecs.Register for it,"+
			" with that as a former name if it was renamed, or ecs.Retire if it is gone", s.name))
	case s.typ != nil && durable && s.typ.isDurable():
	case s.typ == nil || s.typ.Visual != visual || !visual && !s.typ.Storable():
		s.typ, l.dropped[s.name], l.converted = nil, true, l.converted || !visual
	default:
		s.same = s.schema.Describes(s.typ.Plan)
		l.converted = l.converted || !s.same && !visual
	}
	return s
}

func (l *loader) lookUp(name string, schema *value.Schema) *Type {
	typ, err := l.target.typeInFile(name, schema)
	if err != nil {
		l.fail(err)
	}
	return typ
}

func (l *loader) read(s storedType, ptr unsafe.Pointer) {
	switch {
	case s.typ == nil:
		l.Walk(s.schema, "", nil)
	case s.same:
		l.Value(s.typ.Plan, ptr)
	default:
		s.typ.SetDefaults(ptr)
		l.Convert(s.schema, s.typ.Plan, ptr, s.name, func(path string) { l.dropped[path] = true })
	}
}

func (l *loader) values() {
	l.Rate = int(min(l.Uint(), maxTickRate+1))
	if l.Rate < 1 || l.Rate > maxTickRate {
		l.fail(value.ErrMalformed)
	}
	l.Value(randPlan, unsafe.Pointer(&l.Rand))
	r := &l.ranges[0]
	r.records.extend(min(l.Count(8), MaxEntities), l.now)
	taken := make([]bool, r.records.n)
	claim := func(e Entity) bool {
		if e.Visual() || e.Index() >= len(taken) || taken[e.Index()] || e.generation() == 0 || e.generation() > maxGeneration {
			l.fail(errEntities)
			return false
		}
		taken[e.Index()] = true
		return true
	}
	for _, e := range readEntities(&l.Decoder) {
		if claim(e) {
			*(*Entity)(r.free.push(l.now)) = e
		}
	}
	for l.more() {
		l.readTable(claim)
	}
	if slices.Contains(taken, false) {
		l.fail(errEntities)
	}
	for l.more() {
		l.readResource()
	}
	for l.more() {
		l.readSideTable()
	}
	if l.Err == nil {
		l.checkRelations()
	}
}

// maxColumns is the most components that an entity in a file may have.
const maxColumns = 1024

func (l *loader) readTable(claim func(Entity) bool) {
	entities := readEntities(&l.Decoder)
	var stored []storedType
	var types []*Type
	size := 0
	for n := l.Count(2); n > 0 && l.Err == nil; n-- {
		s := l.storedType(false, false)
		if len(stored) == maxColumns || slices.Contains(types, s.typ) {
			l.fail(value.ErrMalformed)
		}
		stored = append(stored, s)
		if s.typ != nil {
			types, size = append(types, s.typ), size+int(s.typ.Size)
		}
	}
	l.Spend(len(entities), size)
	if len(entities) == 0 {
		l.fail(errEntities)
	}
	if l.Err != nil {
		return
	}
	arch := tryArchetype(types)
	if arch == nil {
		l.fail(errArchetypes)
		return
	}
	t := l.table(arch, false)
	first := t.Len()
	t.reserve(first + len(entities))
	for _, e := range entities {
		if claim(e) {
			*l.ranges[0].record(e.Index()) = newRecord(e, t, t.addRow(e, l.now))
		}
	}
	for _, s := range stored {
		for row := first; row < t.Len() && l.Err == nil; row++ {
			var ptr unsafe.Pointer
			if s.typ != nil {
				ptr = t.Slot(s.typ, row)
			}
			l.read(s, ptr)
		}
	}
}

func (l *loader) readResource() {
	s := l.storedType(false, true)
	var ptr unsafe.Pointer
	if s.typ != nil {
		r := l.resource(s.typ, false)
		if old := at(l.target.resources, s.typ.ID); old != nil && old.visual {
			l.fail(fmt.Errorf("it holds %s as simulation state, which here is presentation", s.name))
		}
		ptr = r.ptr
	}
	if l.Uint() == 1 {
		if s.typ != nil && s.typ.custom {
			l.readDurable(s)
			return
		}
		l.read(s, ptr)
		if s.typ != nil {
			l.AddResource(s.typ, false)
		}
	}
}

func (l *loader) readDurable(s storedType) {
	l.AddResource(s.typ, false)
	if !s.schema.Describes(stringPlan) {
		l.fail(fmt.Errorf("it holds %s field by field, which here manages itself", s.name))
	}
	if data := l.Blob(); l.Err == nil {
		if err := l.resources[s.typ.ID].custom.(Durable).DecodeState(data); err != nil {
			l.fail(fmt.Errorf("%s: %w", s.name, err))
		}
	}
}

// readSideTable reads each value over the target's own, if it has one, since pointers are not stored.
func (l *loader) readSideTable() {
	entities, s := readEntities(&l.Decoder), l.storedType(true, false)
	if s.typ != nil {
		l.Spend(l.Slots(0)+len(entities), int(s.typ.Size))
	}
	for _, e := range entities {
		if e.Visual() || !l.Alive(e) {
			l.fail(errEntities)
		}
		if l.Err != nil {
			return
		}
		if s.typ == nil {
			l.read(s, nil)
			continue
		}
		ptr, _ := l.sideSlot(e, s.typ)
		if old := l.target.Raw(e, s.typ); old != nil && !s.typ.Storable() {
			s.typ.Copy(ptr, old, 1)
		}
		l.read(s, ptr)
		l.author(l.sideTables[s.typ.ID], e)
	}
}

// checkRelations refuses dead targets, and loops of parents.
func (l *loader) checkRelations() {
	const visiting, rooted = 1, 2
	state := make([]uint8, l.Slots(0))
	var chain []Entity
	l.eachIndexed(func(t *Table, i int) {
		c := &t.Columns[i]
		for row := 0; c.Type.Relation && row < c.n && l.Err == nil; row++ {
			if target := Entity(c.Type.Key(c.At(row))); target.Visual() || !l.Alive(target) {
				l.fail(errEntities)
			}
		}
	})
	l.eachIndexed(func(t *Table, i int) {
		typ := t.Columns[i].Type
		for row := 0; typ.Cascade && row < t.Len() && l.Err == nil; row++ {
			e := t.Entities()[row]
			for chain = chain[:0]; state[e.Index()] == 0 && l.Raw(e, typ) != nil; e = Entity(typ.Key(l.Raw(e, typ))) {
				state[e.Index()], chain = visiting, append(chain, e)
			}
			if state[e.Index()] == visiting {
				l.fail(errEntities)
			}
			for _, link := range chain {
				state[link.Index()] = rooted
			}
		}
	})
}

func (l *loader) exact() {
	for l.more() {
		typ, data := l.lookUp(l.Text(), nil), l.Blob()
		if typ != nil && typ.custom && !typ.isDurable() && l.Err == nil {
			l.AddResource(typ, false)
			if err := l.resources[typ.ID].custom.(Derived).DecodeExact(data); err != nil {
				l.fail(err)
			}
		}
	}
	for l.more() {
		l.readEvents()
	}
}

func (l *loader) readEvents() {
	name, topic := l.Text(), Topic(min(l.Uint(), uint64(topics)))
	start := l.Bytes
	s := storedType{name: name, schema: l.Schema()}
	typ := l.lookUp(name, s.schema)
	var q *Queue
	switch {
	case l.Err != nil:
		return
	case typ != nil && typ.Storable() && !typ.Visual && topic < topics:
		q = &l.channel(typ, topic).ticks
		s.typ, s.same = q.Values.Type, s.schema.Describes(q.Values.Type.Plan)
	case typ == nil && topic == Sent && !isRetired(name) && canStandIn(s.schema) && len(l.events.waiting) < maxStandIns:
		q = &l.standInChannel(newStandIn(name, s.schema, start[:len(start)-len(l.Bytes)])).ticks
	default:
		l.dropped["events of "+name] = true
	}
	for n := l.Count(2); n > 0 && l.Err == nil; n-- {
		var ptr unsafe.Pointer
		if when := (stamp{pass: l.Uint(), position: int32(l.Uint())}); q != nil {
			l.Spend(1, int(q.Values.size))
			ptr = q.push(when)
		}
		start = l.Bytes
		l.read(s, ptr)
		if q != nil && s.typ == nil {
			*(*string)(ptr) = string(start[:len(start)-len(l.Bytes)])
		}
	}
	if q != nil && !slices.IsSortedFunc(q.stamps, stamp.compare) {
		l.fail(value.ErrMalformed)
	}
}

// keepNewResources keeps what setup made and the file knows nothing of. A
// [Custom] one starts afresh, to be rebuilt from the components.
func (l *loader) keepNewResources() {
	for _, r := range l.target.stateful {
		if r.founding && r.present && at(l.resources, r.typ.ID) == nil {
			if ptr := l.AddResource(r.typ, false); r.custom == nil {
				r.typ.Copy(ptr, r.ptr, 1)
			}
		}
	}
}
