package wasm

import (
	"bytes"
	"cmp"
	"slices"
)

// CutCode cuts a module around the contents of its section of code. If there is none, all is before.
func CutCode(module []byte) (before, code, after []byte) {
	var err error
	defer catch(&err)
	before = module
	rest, isModule := bytes.CutPrefix(module, []byte(magic))
	for r := (reader{rest}); isModule && len(r.data) > 0; {
		if id, contents := r.byte(), r.sized(); id == codeSection {
			return module[:len(module)-len(r.data)-len(contents)], contents, r.data
		}
	}
	return module, nil, nil
}

// JoinData makes one segment of those that are near each other. Go's linker starts another at each run of eight zeros,
// and their addresses compress much worse than the zeros do.
func (m *Module) JoinData() (err error) {
	defer catch(&err)
	const widestGap = 4096 // bytes
	type segment struct {
		address int
		data    []byte
	}
	r := reader{m.others[dataSection]}
	segments := make([]segment, r.unsigned())
	for i := range segments {
		if r.byte() != 0 {
			refuse("it has data with no address")
		}
		segments[i].address = int(r.instruction().A)
		r.byte()
		segments[i].data = r.sized()
	}
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.address, b.address) })
	var joined list
	for len(segments) > 0 {
		start, data := segments[0].address, []byte(nil)
		for ; len(segments) > 0 && segments[0].address <= start+len(data)+widestGap; segments = segments[1:] {
			gap := segments[0].address - start - len(data)
			if gap < 0 {
				refuse("its data overlaps")
			}
			data = append(append(data, make([]byte, gap)...), segments[0].data...)
		}
		joined.add(appendSigned([]byte{0, byte(I32Const)}, int64(start)), []byte{byte(End)}, sized(data))
	}
	m.others[dataSection] = joined.encode()
	return nil
}
