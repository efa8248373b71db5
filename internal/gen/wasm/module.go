package wasm

import (
	"bytes"
	"slices"
)

// Function is imported if it has a Module, and otherwise has a Body.
type Function struct {
	Module, Name string
	Signature    string // as [Signature] gives it
	Body         []byte
	Export       string // its name outside, if it has one
}

// Signature encodes a function's type.
func Signature(parameters, results []Type) string {
	out := []byte{functionType}
	for _, types := range [][]Type{parameters, results} {
		out = appendUnsigned(out, len(types))
		for _, t := range types {
			out = append(out, byte(t))
		}
	}
	return string(out)
}

// Module is a program. Functions are named by their place in Functions, where imports come first.
// The zero value is a library: it imports its memory.
type Module struct {
	Functions []Function
	// Table lists the functions that are called indirectly, from tableStart.
	Table []int

	tableStart int64
	types      []string
	exports    [][]byte // other than functions
	others     map[byte][]byte
}

const (
	magic        = "\x00asm\x01\x00\x00\x00"
	functionType = 0x60
)

// The sections.
const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
)

// The kinds of import and export.
const (
	functionKind = 0
	memoryKind   = 2
)

const functionNames = 1 // a part of the custom section "name"

// Decode reads a module. Of its custom sections it keeps only the functions' names.
func Decode(data []byte) (m *Module, err error) {
	defer catch(&err)
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		refuse("it does not start as one")
	}
	m = &Module{others: map[byte][]byte{}}
	for file := (reader{data}); len(file.data) > 0; {
		id, r := file.byte(), reader{file.sized()}
		switch id {
		case customSection:
			m.readNames(&r)
		case tableSection, memorySection, globalSection, dataSection:
			m.others[id] = r.data
		default:
			for i, count := 0, r.unsigned(); i < count; i++ {
				m.readEntry(id, &r, count-i)
			}
		}
	}
	return m, nil
}

// readEntry reads one entry of a section, of which so many are left.
func (m *Module) readEntry(section byte, r *reader, left int) {
	switch section {
	case typeSection:
		start := r.data
		_, _, _ = r.byte(), r.sized(), r.sized()
		m.types = append(m.types, string(start[:len(start)-len(r.data)]))
	case importSection:
		module, name := string(r.sized()), string(r.sized())
		if r.byte() == memoryKind {
			r.bytes(2)
		} else {
			m.Functions = append(m.Functions, Function{Module: module, Name: name, Signature: m.types[r.unsigned()]})
		}
	case functionSection:
		m.Functions = append(m.Functions, Function{Signature: m.types[r.unsigned()]})
	case exportSection:
		start := r.data
		name, kind, index := string(r.sized()), r.byte(), r.unsigned()
		if kind == functionKind {
			m.Functions[index].Export = name
		} else {
			m.exports = append(m.exports, start[:len(start)-len(r.data)])
		}
	case elementSection:
		if r.byte() != 0 || m.Table != nil {
			refuse("it has a table in several parts")
		}
		m.tableStart = r.instruction().A
		r.byte()
		for range r.unsigned() {
			m.Table = append(m.Table, r.unsigned())
		}
	case codeSection:
		m.Functions[len(m.Functions)-left].Body = r.sized()
	default:
		refuse("it has a section %d", section)
	}
}

func (m *Module) readNames(r *reader) {
	if string(r.sized()) != "name" {
		return
	}
	for len(r.data) > 0 {
		if id, part := r.byte(), (reader{r.sized()}); id == functionNames {
			for range part.unsigned() {
				m.Functions[part.unsigned()].Name = string(part.sized())
			}
		}
	}
}

// list is a section's entries.
type list struct {
	count int
	data  []byte
}

func (l *list) add(parts ...[]byte) {
	l.count++
	for _, part := range parts {
		l.data = append(l.data, part...)
	}
}

func (l *list) encode() []byte {
	if l.count == 0 {
		return nil
	}
	return append(number(l.count), l.data...)
}

func number(n int) []byte { return appendUnsigned(nil, n) }

func sized[T string | []byte](data T) []byte { return append(number(len(data)), data...) }

// Encode writes the module, with the names of its functions if a browser's profiler is to show them.
func (m *Module) Encode(withNames bool) []byte {
	var sections [dataSection + 1]list
	var names list
	types := slices.Clone(m.types) // in their order, since indirect calls number them
	for i, f := range m.Functions {
		if !slices.Contains(types, f.Signature) {
			types = append(types, f.Signature)
		}
		signature := number(slices.Index(types, f.Signature))
		if f.Module != "" {
			sections[importSection].add(sized(f.Module), sized(f.Name), []byte{functionKind}, signature)
			continue
		}
		sections[functionSection].add(signature)
		sections[codeSection].add(number(len(f.Body)), f.Body)
		names.add(number(i), sized(f.Name))
		if f.Export != "" {
			sections[exportSection].add(sized(f.Export), []byte{functionKind}, number(i))
		}
	}
	for _, t := range types {
		sections[typeSection].add([]byte(t))
	}
	for _, export := range m.exports {
		sections[exportSection].add(export)
	}
	if m.others[memorySection] == nil {
		sections[importSection].add(sized("go"), sized("mem"), []byte{memoryKind, 0, 0})
	}
	if len(m.Table) > 0 {
		var table list
		for _, function := range m.Table {
			table.add(number(function))
		}
		sections[elementSection].add(appendSigned([]byte{0, byte(I32Const)}, m.tableStart), []byte{byte(End)}, table.encode())
	}
	out := []byte(magic)
	for id := range byte(len(sections)) {
		if data := append(sections[id].encode(), m.others[id]...); len(data) > 0 {
			out = append(appendUnsigned(append(out, id), len(data)), data...)
		}
	}
	if withNames {
		out = append(append(out, customSection), sized(slices.Concat(sized("name"), []byte{functionNames}, sized(names.encode())))...)
	}
	return out
}
