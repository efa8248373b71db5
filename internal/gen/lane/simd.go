package lane

import (
	"fmt"
	"strings"

	"github.com/takt3d/takt/internal/gen/wasm"
)

// simdModule returns a WebAssembly library that exports each program by its name. Like NEON's, its kernels
// run a batch as two halves. It uses no relaxed instruction, so every browser gives the same bits.
func simdModule(programs []*Program) []byte {
	var module wasm.Module
	for _, p := range programs {
		t := new(simd)
		t.Add(wasm.Loop.Bare())
		spill := allocate(lower(p, true), t)
		for range simdVectors - simdParameters {
			t.Locals = append(t.Locals, wasm.I32)
		}
		for range t.registers() + spill/laneBytes {
			t.Locals = append(t.Locals, wasm.V128)
		}
		// Each pointer goes to its batch's second half, or from there to the next batch.
		for local, batch := range []int{simdLinks: int(p.pkg.Links.Size()), simdLanes: p.fields.Len() * laneBytes} {
			if local >= simdLinks {
				t.Add(wasm.LocalGet.I(local), wasm.I32Const.I(batch-rowBytes), wasm.I32Const.I(rowBytes), wasm.LocalGet.I(simdHalf),
					wasm.Select.Bare(), wasm.I32Add.Bare(), wasm.LocalSet.I(local))
			}
		}
		t.Add(wasm.LocalGet.I(simdHalf), wasm.I32Eqz.Bare(), wasm.LocalSet.I(simdHalf))
		t.Add(wasm.LocalGet.I(simdCount), wasm.I32Const.I(Width/2), wasm.I32Sub.Bare(), wasm.LocalTee.I(simdCount),
			wasm.I32Const.I(0), wasm.I32GtS.Bare(), wasm.BrIf.I(0), wasm.End.Bare())
		module.Functions = append(module.Functions, wasm.Function{
			Export: p.name, Signature: wasm.Signature([]wasm.Type{wasm.I32, wasm.I32, wasm.I32, wasm.I32}, nil), Body: t.Encode(),
		})
	}
	return module.Encode(false)
}

// simdSource returns Go source that defines each program as NAMEVector, by importing it from simdModule.
func (pkg *Package) simdSource() string {
	var out strings.Builder
	for _, p := range pkg.programs {
		fmt.Fprintf(&out, "\nfunc %[1]sVector%[2]s {\n%[1]sSIMD(unsafe.Pointer(a), unsafe.Pointer(unsafe.SliceData(links)), unsafe.Pointer(unsafe.SliceData(lanes)), int32(n))\n}\n",
			p.name, pkg.signature())
		fmt.Fprintf(&out, "\n//go:wasmimport kernels/%s %s\n//go:noescape\nfunc %[2]sSIMD(a, links, lanes unsafe.Pointer, n int32)\n", pkg.Name, p.name)
	}
	return out.String()
}

// The locals of a kernel: its parameters, the half, the items' records, and then the registers and the spills.
const (
	simdArgs = iota
	simdLinks
	simdLanes
	simdCount
	simdHalf
	simdRecords
	simdVectors = simdRecords + Width/2

	simdParameters = simdHalf
)

type simd struct{ wasm.Body }

var simdOps = map[op]wasm.Instruction{
	opAdd: {Op: wasm.F32x4Add}, opSub: {Op: wasm.F32x4Sub}, opMul: {Op: wasm.F32x4Mul}, opDiv: {Op: wasm.F32x4Div},
	opMin: {Op: wasm.F32x4Pmin}, opMax: {Op: wasm.F32x4Pmax}, opLess: {Op: wasm.F32x4Lt},
	opSqrt: {Op: wasm.F32x4Sqrt}, opNeg: {Op: wasm.F32x4Neg}, opAbs: {Op: wasm.F32x4Abs}, opSelect: {Op: wasm.V128Bitselect},
	opZipLow32: wasm.Shuffle(0, 4, 1, 5), opZipHigh32: wasm.Shuffle(2, 6, 3, 7),
	opZipLow64: wasm.Shuffle(0, 1, 4, 5), opZipHigh64: wasm.Shuffle(2, 3, 6, 7),
}

// registers is what a browser has to give out on amd64. It allocates them again, but will not itself
// read a lane a second time in place of spilling it.
func (*simd) registers() int { return 14 }

func (*simd) readsMemory(op, placeKind) bool { return false }

func (t *simd) local(p place) int {
	if p.kind == inSpill {
		return simdVectors + t.registers() + p.at/laneBytes
	}
	return simdVectors + p.at
}

func (t *simd) load(register int, from place) {
	switch from.kind {
	case inConst:
		t.Add(wasm.I32Const.I(int(int32(from.at))), wasm.I32x4Splat.Bare())
	case inUniforms:
		t.Add(wasm.LocalGet.I(simdArgs), wasm.V128Load32Splat.I(from.at))
	case inLanes:
		t.Add(wasm.LocalGet.I(simdLanes), wasm.V128Load.I(from.at))
	default:
		t.Add(wasm.LocalGet.I(t.local(from)))
	}
	t.Add(wasm.LocalSet.I(simdVectors + register))
}

func (t *simd) store(register int, to place) {
	if to.kind == inLanes {
		t.Add(wasm.LocalGet.I(simdLanes), wasm.LocalGet.I(simdVectors+register), wasm.V128Store.I(to.at))
	} else {
		t.Add(wasm.LocalGet.I(simdVectors+register), wasm.LocalSet.I(t.local(to)))
	}
}

func (t *simd) emit(n node, result int, args []place) {
	switch n.op {
	case opAddress:
		for i := range Width / 2 {
			t.Add(wasm.LocalGet.I(simdArgs), wasm.I32Load.I(n.source.tableAt), wasm.LocalGet.I(simdLinks), wasm.I32Load.I(n.source.indexAt+4*i),
				wasm.I32Const.I(int(n.source.element.Size())), wasm.I32Mul.Bare(), wasm.I32Add.Bare(), wasm.LocalSet.I(simdRecords+i))
		}
		return
	case opPutRow:
		t.Add(wasm.LocalGet.I(simdRecords+n.item), wasm.LocalGet.I(t.local(args[0])), wasm.V128Store.I(n.offset))
		return
	case opRow:
		t.Add(wasm.LocalGet.I(simdRecords+n.item), wasm.V128Load.I(n.offset))
	default:
		if n.op == opMin || n.op == opMax || n.op == opSelect { // each takes its first operand last
			args = append(args[1:len(args):len(args)], args[0])
		}
		for _, arg := range args {
			t.Add(wasm.LocalGet.I(t.local(arg)))
		}
		t.Add(simdOps[n.op])
	}
	t.Add(wasm.LocalSet.I(simdVectors + result))
}
