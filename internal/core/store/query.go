package store

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"
)

// MaxTerms is how many components a query can hand to its callback.
const MaxTerms = 8

// Access is how a query uses a type.
type Access uint8

// The kinds of access. Write and Optional combine; With and Without stand alone.
const (
	Write Access = 1 << iota
	Optional
	With
	Without
)

// Term is one type in a query.
type Term struct {
	Type   *Type
	Access Access
}

func (t Term) required() bool { return t.Access&(Optional|Without) == 0 }

// Query describes a set of entities. It belongs to no world.
type Query struct {
	id       int
	terms    []Term // those that yield values come first
	yields   int
	visual   *Type // some presentation term, if there is one
	readOnly *Query
}

var queries struct {
	sync.Mutex
	byTerms map[string]*Query
}

// NewQuery returns the query for some terms; the same one each time.
func NewQuery(terms []Term) *Query {
	queries.Lock()
	defer queries.Unlock()
	return newQuery(terms)
}

func newQuery(terms []Term) *Query {
	key := make([]byte, 0, 64)
	for _, t := range terms {
		key = append(binary.AppendUvarint(key, uint64(t.Type.ID)), byte(t.Access))
	}
	if q := queries.byTerms[string(key)]; q != nil {
		return q
	}
	q := &Query{id: len(queries.byTerms), terms: slices.Clone(terms)}
	for i, t := range q.terms {
		t.Type.MustBeState()
		if slices.ContainsFunc(terms[:i], func(other Term) bool { return other.Type == t.Type }) {
			panic("ecs: " + t.Type.Name + " is in a query twice; name each type once")
		}
		if t.Access&Write != 0 {
			t.Type.mustBeWritable()
		}
		if t.Access&(With|Without) == 0 {
			q.yields++
		}
		if t.Type.Visual {
			q.visual = t.Type
		}
	}
	if queries.byTerms == nil {
		queries.byTerms = map[string]*Query{}
	}
	queries.byTerms[string(key)] = q
	reads := slices.Clone(terms)
	for i := range reads {
		reads[i].Access &^= Write
	}
	q.readOnly = newQuery(reads)
	return q
}

// ReadOnly returns the query with the same terms, none of them written.
func (q *Query) ReadOnly() *Query {
	if q == nil {
		return nil
	}
	return q.readOnly
}

func (q *Query) writes(typ *Type) bool {
	return slices.ContainsFunc(q.terms, func(t Term) bool { return t.Type == typ && t.Access&Write != 0 })
}

func (q *Query) accepts(t *Table) bool {
	for _, term := range q.terms {
		if has := t.Column(term.Type) != nil; !term.Type.Visual && (term.required() && !has || term.Access == Without && has) {
			return false
		}
	}
	return true
}

// match caches the tables that a query accepts in one world.
type match struct {
	tables    []*Table
	simulated int // how many of them are not visual
	seen      int // tables in the world at the time
}

func (m *match) learn(q *Query, created []*Table) {
	var accepted []*Table
	for _, t := range created[m.seen:] {
		if q.accepts(t) {
			accepted = append(accepted, t)
			if !t.Visual {
				m.simulated++
			}
		}
	}
	m.seen = len(created)
	if len(accepted) > 0 {
		m.tables = withTables(m.tables, accepted)
	}
}

// Matching returns the tables that q accepts, ignoring its presentation terms.
func (w *World) Matching(q *Query) []*Table {
	m := at(w.matches, q.id)
	if m == nil {
		m = new(match)
		*slot(&w.matches, q.id) = m
	}
	if m.seen < len(w.created) {
		m.learn(q, w.created)
	}
	if w.Phase == Tick {
		return m.tables[:m.simulated]
	}
	return m.tables
}

// Run is a stretch of rows that a query yields. An absent optional term has a
// nil pointer and no stride.
type Run struct {
	Entities []Entity
	Data     [MaxTerms]unsafe.Pointer
	Stride   [MaxTerms]uintptr
}

// Slice returns a term of a run as a slice; nil if it is absent.
func Slice[T any](r *Run, term int) []T {
	if r.Data[term] == nil {
		return nil
	}
	return unsafe.Slice((*T)(r.Data[term]), len(r.Entities))
}

// Cursor walks a query: for c.Start(w, q); c.Next(); { ... }. A run is a whole
// table, or one entity when presentation terms are involved.
type Cursor struct {
	Run
	// Dry, set before Start, stamps nothing.
	Dry bool

	world      *World
	query      *Query
	tables     []*Table
	candidates []Entity // to test one by one
}

// Start begins the walk and locks the world.
func (c *Cursor) Start(w *World, q *Query) {
	w.mustAllow(q)
	c.world, c.query, c.tables = w, q, w.Matching(q)
	w.Lock()
	driven := false
	for i := 0; q.visual != nil && i < len(q.terms); i++ {
		if term := q.terms[i]; term.Type.Visual && term.required() {
			if entities := w.sideTable(term.Type).entities; !driven || len(entities) < len(c.candidates) {
				c.tables, c.candidates, driven = nil, entities, true
			}
		}
	}
}

func (w *World) mustAllow(q *Query) {
	if q == nil {
		w.Fail("the query is a zero value; make it with ecs.NewQuery1 to NewQuery8")
	}
	w.MustBeSerial("another query")
	if q.visual != nil && w.Phase == Tick {
		w.failLeak(q.visual)
	}
}

// Seek loads the terms of one entity, in place of a walk, and reports whether the query has it.
func (c *Cursor) Seek(w *World, q *Query, e Entity) bool {
	w.mustAllow(q)
	c.world, c.query = w, q
	return w.Alive(e) && (!e.Visual() || w.Phase != Tick) && c.loadEntity(e)
}

// Next moves to the next run. At the end it unlocks the world.
func (c *Cursor) Next() bool {
	for {
		for len(c.candidates) > 0 {
			one := c.candidates[:1]
			c.candidates = c.candidates[1:]
			if c.loadEntity(one[0]) {
				c.Entities = one
				return true
			}
		}
		if len(c.tables) == 0 {
			c.world.Unlock()
			return false
		}
		t := c.tables[0]
		c.tables = c.tables[1:]
		if c.query.visual != nil {
			c.candidates = t.Entities()
		} else if t.Len() > 0 {
			c.Entities = t.Entities()
			for i, term := range c.query.terms[:c.query.yields] {
				c.load(i, t.Column(term.Type), 0, t.Len())
			}
			return true
		}
	}
}

func (c *Cursor) load(term int, column *Column, row, n int) {
	if column == nil || row < 0 {
		c.Data[term], c.Stride[term] = nil, 0
		return
	}
	c.Data[term], c.Stride[term] = column.At(row), column.size
	if c.query.terms[term].Access&Write != 0 && !c.Dry {
		column.touchRange(row, row+n, c.world.now)
	}
}

func (c *Cursor) loadEntity(e Entity) bool {
	w := c.world
	t, tableRow := w.Locate(e)
	var columns [MaxTerms]*Column
	var rows [MaxTerms]int
	for i, term := range c.query.terms {
		column, row := t.Column(term.Type), tableRow
		if l := at(w.sideTables, term.Type.ID); l != nil {
			column, row = &l.values, l.row(e)
		}
		if has := column != nil && row >= 0; term.required() && !has || term.Access == Without && has {
			return false
		}
		if i < c.query.yields {
			columns[i], rows[i] = column, row
		}
	}
	for i := range c.query.yields {
		c.load(i, columns[i], rows[i], 1)
	}
	return true
}
