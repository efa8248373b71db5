package value

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Schema describes how a stored value was encoded, so that it can be read after
// its Go type has changed, or with no type at all.
type Schema struct {
	Kind      Kind
	Size      int // bytes of a number; elements of an array
	Fields    []SchemaField
	Key, Elem *Schema

	minSize int // of an encoded value; one with none holds nothing
}

// SchemaField is a field of a stored struct.
type SchemaField struct {
	Name   string
	Schema *Schema
}

// Limits on a stored schema.
const (
	maxSchemaDepth = 64
	maxSchemaNodes = 1 << 14
	maxValueSize   = 1 << 30
)

var errSchema = errors.New("the description of a type is malformed or too large")

// Schema appends the description of a plan. A type within itself is written as 0
// and how many levels up it is.
func (e *Encoder) Schema(p *Plan) {
	p.schema.once.Do(func() {
		var own Encoder
		own.schema(p, nil)
		// The reader is the judge of its own limits.
		reader := Decoder{Bytes: own.Bytes}
		reader.Schema()
		p.schema.bytes, p.schema.readable = own.Bytes, reader.Err == nil
	})
	if !p.schema.readable {
		e.Fail(fmt.Errorf("%s has over %d fields, nests over %d types or takes over %d bytes; split it",
			p.Type, maxSchemaNodes, maxSchemaDepth, maxValueSize))
	}
	e.Bytes = append(e.Bytes, p.schema.bytes...)
}

// encodedSchema is what [Encoder.Schema] writes for a plan.
type encodedSchema struct {
	once     sync.Once
	bytes    []byte
	readable bool
}

// Holds reports whether a value may have a part of some kind.
func (s *Schema) Holds(kind Kind) bool { return s.holds(kind, map[*Schema]bool{}) }

func (s *Schema) holds(kind Kind, seen map[*Schema]bool) bool {
	if s == nil || seen[s] {
		return false
	}
	seen[s] = true
	return s.Kind == kind || s.Key.holds(kind, seen) || s.Elem.holds(kind, seen) ||
		slices.ContainsFunc(s.Fields, func(f SchemaField) bool { return f.Schema.holds(kind, seen) })
}

// Schema returns the description that a file would have of the type.
func (p *Plan) Schema() *Schema {
	var e Encoder
	e.Schema(p)
	return (&Decoder{Bytes: e.Bytes}).Schema()
}

func (e *Encoder) schema(p *Plan, outer []*Plan) {
	if i := slices.Index(outer, p); i >= 0 {
		e.Uint(0)
		e.Uint(uint64(len(outer) - i))
		return
	}
	e.Uint(uint64(p.Kind))
	outer = append(outer, p)
	switch p.Kind {
	case Int, Uint, Float:
		e.Uint(uint64(p.Size))
	case Struct:
		e.Uint(uint64(len(p.Fields)))
		for _, f := range p.Fields {
			e.Text(f.Name)
			e.schema(f.Plan, outer)
		}
	case Array:
		e.Uint(uint64(p.Len))
	case Map:
		e.schema(p.Key, outer)
	}
	if p.Elem != nil {
		e.schema(p.Elem, outer)
	}
}

// Schema reads what [Encoder.Schema] wrote.
func (d *Decoder) Schema() *Schema {
	r := schemaReader{Decoder: d}
	s := r.read()
	r.measure(s, map[*Schema]bool{})
	for _, node := range r.all {
		r.measure(node, map[*Schema]bool{})
	}
	if d.Err != nil {
		return &Schema{Kind: Opaque}
	}
	return s
}

type schemaReader struct {
	*Decoder
	outer, all []*Schema
	measured   map[*Schema]bool
}

func (r *schemaReader) read() *Schema {
	s := &Schema{Kind: Kind(min(r.Uint(), uint64(Opaque)+1))}
	if s.Kind == 0 {
		if up := r.Uint(); up >= 1 && up <= uint64(len(r.outer)) {
			return r.outer[len(r.outer)-int(up)]
		}
	}
	if s.Kind == 0 || s.Kind > Opaque || len(r.outer) == maxSchemaDepth || len(r.all) == maxSchemaNodes {
		r.Fail(errSchema)
		return &Schema{Kind: Opaque}
	}
	r.outer, r.all = append(r.outer, s), append(r.all, s)
	switch s.Kind {
	case Bool:
		s.Size = 1
	case Int, Uint, Float:
		s.Size = int(min(r.Uint(), 9))
		if s.Size != 8 && s.Size != 4 && (s.Kind == Float || s.Size != 2 && s.Size != 1) {
			r.Fail(errSchema)
		}
	case Struct:
		for n := r.Count(2); n > 0 && r.Err == nil; n-- {
			s.Fields = append(s.Fields, SchemaField{r.Text(), r.read()})
		}
	case Array:
		s.Size, s.Elem = int(min(r.Uint(), maxValueSize)), r.read()
	case Slice:
		s.Elem = r.read()
	case Map:
		s.Key, s.Elem = r.read(), r.read()
	}
	r.outer = r.outer[:len(r.outer)-1]
	return s
}

// measure finds minSize, and refuses a type that holds itself other than through a slice or a map.
func (r *schemaReader) measure(s *Schema, open map[*Schema]bool) int {
	if open[s] {
		r.Fail(errSchema)
	}
	if r.Err != nil || r.measured[s] {
		return s.minSize
	}
	open[s] = true
	switch s.Kind {
	case Bool, Int, Uint, Float:
		s.minSize = s.Size
	case Struct:
		for _, f := range s.Fields {
			s.minSize += r.measure(f.Schema, open)
		}
	case Array:
		s.minSize = s.Size * r.measure(s.Elem, open)
	case String, Slice, Map, Shared:
		s.minSize = 1
	}
	if s.minSize > maxValueSize {
		r.Fail(errSchema)
	}
	delete(open, s)
	if r.measured == nil {
		r.measured = map[*Schema]bool{}
	}
	r.measured[s] = true
	return s.minSize
}

// MinEncodedSize returns the fewest bytes that a value takes.
func (s *Schema) MinEncodedSize() int { return s.minSize }

// Describes reports whether a plan encodes its values exactly as s says.
func (s *Schema) Describes(p *Plan) bool { return s.describes(p, map[*Schema]*Plan{}) }

func (s *Schema) describes(p *Plan, assumed map[*Schema]*Plan) bool {
	if known := assumed[s]; known != nil {
		return known == p
	}
	assumed[s] = p
	switch {
	case s.Kind != p.Kind:
		return false
	case s.Kind <= Float:
		return s.Size == int(p.Size)
	case s.Kind == Struct:
		return slices.EqualFunc(s.Fields, p.Fields, func(a SchemaField, b Field) bool {
			return a.Name == b.Name && a.Schema.describes(b.Plan, assumed)
		})
	case s.Kind == Array && s.Size != p.Len, s.Kind == Map && !s.Key.describes(p.Key, assumed):
		return false
	}
	return s.Elem == nil || s.Elem.describes(p.Elem, assumed)
}
