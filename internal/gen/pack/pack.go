// Package pack compresses a WebAssembly module for download, as a static host cannot be relied on to.
//
// The one codec that every browser offers a page is gzip, which sees 32 KB at a time and knows nothing of code. So the
// module is first rearranged, in three steps that unpack.js undoes: operands are parted from their instructions, tables
// are turned into columns, and distant repeats are taken out. That makes the result over a quarter smaller.
package pack

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/binary"
	"slices"

	"github.com/takt3d/takt/internal/gen/wasm"
)

// Script defines the JavaScript function unpack, which takes the bytes of a module, packed or not, and promises the module.
//
//go:embed unpack.js
var Script string

// Module packs a module. Other bytes come back whole too, but shrink less.
func Module(module []byte) []byte {
	before, code, after := wasm.CutCode(module)
	parts := slices.Concat(columns(before), columns(after), splitOperands(code))
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestCompression) // the level is valid
	_, _ = w.Write(join(removeRepeats(join(parts))))        // memory takes it all
	_ = w.Close()
	return out.Bytes()
}

// join gives the count of the parts, the length of each, and then their bytes.
func join(parts [][]byte) []byte {
	out := binary.AppendUvarint(nil, uint64(len(parts)))
	for _, part := range parts {
		out = binary.AppendUvarint(out, uint64(len(part)))
	}
	for _, part := range parts {
		out = append(out, part...)
	}
	return out
}
