package lane

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

type op uint8

const (
	opConst op = iota
	opUniform
	opLoad
	opGather
	opAdd
	opSub
	opMul
	opDiv
	opMin // a < b ? a : b
	opMax // a > b ? a : b
	opLess
	opSqrt
	opNeg
	opAbs
	opSelect
	opStore
	opScatter

	// Lowering adds these.
	opAddress // point at the records of a table
	opRow     // load 16 bytes of item i (and, on AVX2, of item i+4)
	opPutRow
	opZipLow32
	opZipHigh32
	opZipLow64
	opZipHigh64
)

// A node is one operation. It is comparable, so that repeats can be shared.
type node struct {
	op     op
	args   [4]int // node numbers; 0 is none
	bits   uint32 // opConst
	offset int    // bytes into the uniforms, lanes or record
	item   int    // opRow, opPutRow
	source source
	paths  [4]string // Go selectors of the fields read or written
}

// A source is a table of the arguments and the array of the links that indexes it.
type source struct {
	table, index     string
	element          reflect.Type
	tableAt, indexAt int // byte offsets
}

// Fields numbers the lanes that a family of kernels keeps between calls.
type Fields struct{ index map[string]int }

// Len is the number of lanes in a batch.
func (f *Fields) Len() int { return len(f.index) }

// A Program is a kernel under construction.
type Program struct {
	pkg    *Package
	name   string
	fields *Fields
	nodes  []node
	known  map[node]int
	stored map[string]F
}

// New adds a kernel to the package. Kernels that are given the same fields share their lanes.
func (pkg *Package) New(name string, fields *Fields) *Program {
	if fields.index == nil {
		fields.index = map[string]int{}
	}
	p := &Program{pkg, name, fields, make([]node, 1), map[node]int{}, map[string]F{}}
	pkg.programs = append(pkg.programs, p)
	return p
}

// Name is the name given to New.
func (p *Program) Name() string { return p.name }

func (p *Program) value(n node) F {
	id, ok := p.known[n]
	if !ok {
		id = len(p.nodes)
		p.nodes = append(p.nodes, n)
		p.known[n] = id
	}
	return F{p, id}
}

// Const is c in every lane.
func (p *Program) Const(c float32) F {
	return p.value(node{op: opConst, bits: math.Float32bits(c)})
}

// Uniform is a field of the arguments, such as "Gravity[1]", in every lane.
func (p *Program) Uniform(path string) F {
	return p.value(node{op: opUniform, offset: offsetOf(p.pkg.Args, path), paths: [4]string{path}})
}

// Load reads a lane that this kernel or an earlier one of its family stored.
func (p *Program) Load(name string) F {
	if v, ok := p.stored[name]; ok {
		return v
	}
	field, ok := p.fields.index[name]
	if !ok {
		panic(fmt.Sprintf("lane: %s loads %q, which no earlier kernel stores", p.name, name))
	}
	return p.value(node{op: opLoad, offset: field * laneBytes})
}

// Store keeps v for later kernels of the family.
func (p *Program) Store(name string, v F) {
	field, ok := p.fields.index[name]
	if !ok {
		field = p.fields.Len()
		p.fields.index[name] = field
	}
	p.stored[name] = v
	p.nodes = append(p.nodes, node{op: opStore, args: [4]int{v.id}, offset: field * laneBytes})
}

// A Record is, for each item, one element of a table.
type Record struct {
	p       *Program
	source  source
	pending map[int]node // scatters by offset
}

// Record selects the elements of a slice of the arguments that an array of the links names.
func (p *Program) Record(table, index string) *Record {
	return &Record{p, p.pkg.source(table, index), map[int]node{}}
}

// Get reads a field, such as "Points[2].Anchor[0]", as it was before any Flush.
func (r *Record) Get(path string) F {
	offset := offsetOf(r.source.element, path)
	return r.p.value(node{op: opGather, offset: offset, source: r.source, paths: [4]string{path}})
}

// Set changes a field at the next Flush.
func (r *Record) Set(path string, v F) {
	offset := offsetOf(r.source.element, path)
	row := r.pending[offset&^(rowBytes-1)]
	row.args[offset%rowBytes/4], row.paths[offset%rowBytes/4] = v.id, path
	r.pending[offset&^(rowBytes-1)] = row
}

// Flush writes the changed fields to the elements that index names.
func (r *Record) Flush(index string) {
	for offset := 0; offset < int(r.source.element.Size()); offset += rowBytes {
		row, ok := r.pending[offset]
		if !ok {
			continue
		}
		for i, arg := range row.args {
			if arg == 0 { // rows are written whole, so carry the field over
				row.args[i] = r.p.value(node{op: opGather, offset: offset + 4*i, source: r.source}).id
			}
		}
		row.op, row.offset, row.source = opScatter, offset, r.p.pkg.source(r.source.table, index)
		r.p.nodes = append(r.p.nodes, row)
	}
	clear(r.pending)
}

// Width is the number of items in a batch.
const Width = 8

const (
	laneBytes = 4 * Width
	rowBytes  = 16
)

func (pkg *Package) source(table, index string) source {
	field, ok := pkg.Args.FieldByName(table)
	if !ok || field.Type.Kind() != reflect.Slice || field.Type.Elem().Size()%rowBytes != 0 {
		panic("lane: " + table + " is not a slice of records whose size is a multiple of 16 bytes")
	}
	if link, ok := pkg.Links.FieldByName(index); !ok || link.Type != reflect.TypeFor[[Width]int32]() {
		panic("lane: the links have no field " + index + " of type [8]int32")
	}
	return source{table, index, field.Type.Elem(), offsetOf(pkg.Args, table), offsetOf(pkg.Links, index)}
}

// offsetOf resolves a Go selector to a byte offset.
func offsetOf(t reflect.Type, path string) int {
	offset := 0
	for _, part := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		if i, err := strconv.Atoi(part); err == nil {
			t = t.Elem()
			offset += i * int(t.Size())
			continue
		}
		field, ok := t.FieldByName(part)
		if !ok {
			panic(fmt.Sprintf("lane: %v has no field %s", t, part))
		}
		for _, i := range field.Index {
			offset += int(t.Field(i).Offset)
			t = t.Field(i).Type
		}
	}
	return offset
}

// live marks the nodes that some store or scatter depends on.
func live(nodes []node) []bool {
	needed := make([]bool, len(nodes))
	for id := len(nodes) - 1; id > 0; id-- {
		switch nodes[id].op {
		case opStore, opScatter, opPutRow, opAddress:
			needed[id] = true
		}
		for _, arg := range nodes[id].args {
			needed[arg] = needed[arg] || needed[id] && arg != 0
		}
	}
	return needed
}
