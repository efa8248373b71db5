// Command cloudgen writes kernels.wasm for package collide: its searches of a cloud, in WebAssembly SIMD.
// They are reductions in float64, which package lane has no words for.
package main

import (
	"log"
	"os"

	"github.com/takt3d/takt/internal/gen/wasm"
)

// The offsets in a block, in bytes. Each field is two vectors long.
const (
	xAt, yAt, zAt, wAt, indexAt, blockSize = 0, 32, 64, 96, 128, 160
	halfSize                               = 16
)

// The parameters and locals of both functions. The last parameter is the limit, or the index's mask.
const (
	blocks = iota
	count
	x
	y
	z
	last
	vectorX
	vectorY
	vectorZ
	vectorLast
	result
	spare
)

// search returns a loop that leaves the values of each half block on the stack in turn, for a function to take in.
func search(b *wasm.Body, take func(half int)) {
	for i := range 3 {
		b.Add(wasm.LocalGet.I(x+i), wasm.F64x2Splat.Bare(), wasm.LocalSet.I(vectorX+i))
	}
	b.Add(wasm.Loop.Bare())
	for _, half := range []int{0, halfSize} {
		product := func(at, by int) {
			b.Add(wasm.LocalGet.I(blocks), wasm.V128Load.I(at+half), wasm.LocalGet.I(by), wasm.F64x2Mul.Bare())
		}
		product(xAt, vectorX)
		product(yAt, vectorY)
		b.Add(wasm.F64x2Add.Bare())
		product(zAt, vectorZ)
		b.Add(wasm.LocalGet.I(blocks), wasm.V128Load.I(wAt+half), wasm.F64x2Add.Bare(), wasm.F64x2Add.Bare())
		take(half)
	}
	b.Add(wasm.LocalGet.I(blocks), wasm.I32Const.I(blockSize), wasm.I32Add.Bare(), wasm.LocalSet.I(blocks),
		wasm.LocalGet.I(count), wasm.I32Const.I(1), wasm.I32Sub.Bare(), wasm.LocalTee.I(count), wasm.BrIf.I(0), wasm.End.Bare())
}

func least() wasm.Function {
	const infinity = 0x7ff0 << 48
	b := &wasm.Body{Locals: []wasm.Type{wasm.V128, wasm.V128, wasm.V128, wasm.V128, wasm.V128, wasm.V128}}
	b.Add(wasm.LocalGet.I(last), wasm.I64x2Splat.Bare(), wasm.LocalSet.I(vectorLast),
		wasm.Instruction{Op: wasm.I64Const, A: infinity}, wasm.I64x2Splat.Bare(), wasm.LocalSet.I(result))
	search(b, func(half int) {
		b.Add(wasm.LocalGet.I(vectorLast), wasm.V128And.Bare(), wasm.LocalGet.I(blocks), wasm.V128Load.I(indexAt+half), wasm.V128Or.Bare(),
			wasm.LocalSet.I(spare), wasm.LocalGet.I(result), wasm.LocalGet.I(spare), wasm.F64x2Pmin.Bare(), wasm.LocalSet.I(result))
	})
	b.Add(wasm.LocalGet.I(result), wasm.LocalGet.I(result), wasm.LocalGet.I(result), wasm.Shuffle(2, 3, 0, 1), wasm.F64x2Pmin.Bare(), wasm.I32x4Extract.I(0))
	return function("least", wasm.I64, wasm.I32, b)
}

func below() wasm.Function {
	b := &wasm.Body{Locals: []wasm.Type{wasm.V128, wasm.V128, wasm.V128, wasm.V128, wasm.I64, wasm.I64}}
	b.Add(wasm.LocalGet.I(last), wasm.F64x2Splat.Bare(), wasm.LocalSet.I(vectorLast))
	search(b, func(int) { // spare counts the entries so far
		b.Add(wasm.LocalGet.I(vectorLast), wasm.F64x2Lt.Bare(), wasm.I64x2Bitmask.Bare(), wasm.I64ExtendI32U.Bare(),
			wasm.LocalGet.I(spare), wasm.I64Shl.Bare(), wasm.LocalGet.I(result), wasm.I64Or.Bare(), wasm.LocalSet.I(result),
			wasm.LocalGet.I(spare), wasm.I64Const.I(2), wasm.I64Add.Bare(), wasm.LocalSet.I(spare))
	})
	b.Add(wasm.LocalGet.I(result))
	return function("below", wasm.F64, wasm.I64, b)
}

func function(name string, lastParameter, returns wasm.Type, b *wasm.Body) wasm.Function {
	parameters := []wasm.Type{wasm.I32, wasm.I32, wasm.F64, wasm.F64, wasm.F64, lastParameter}
	return wasm.Function{Export: name, Signature: wasm.Signature(parameters, []wasm.Type{returns}), Body: b.Encode()}
}

func main() {
	module := wasm.Module{Functions: []wasm.Function{least(), below()}}
	if err := os.WriteFile("kernels.wasm", module.Encode(false), 0o644); err != nil {
		log.Fatal(err)
	}
}
