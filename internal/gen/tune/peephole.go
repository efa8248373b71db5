package tune

import (
	"slices"

	"github.com/takt3d/takt/internal/gen/wasm"
)

// rewrite replaces the function's code, a sequence at a time. step appends to out, and says how much of code it took.
func (t *tuner) rewrite(step func(out, code []wasm.Instruction) ([]wasm.Instruction, int)) {
	out := t.spare[:0]
	for code := t.body.Code; len(code) > 0; {
		var taken int
		out, taken = step(out, code)
		code = code[taken:]
	}
	t.body.Code, t.spare = out, t.body.Code
}

var (
	// The address of something in the frame, by way of 64 bits.
	frameAddress = []wasm.Instruction{
		wasm.LocalGet.I(localSP), wasm.I64ExtendI32U.Bare(), wasm.I64Const.I(anything), wasm.I64Add.Bare(), wasm.I32WrapI64.Bare(),
	}
	// A direct call: it pushes where to come back to, and leaves if the goroutine does.
	directCall = slices.Concat([]wasm.Instruction{
		wasm.LocalGet.I(localSP), wasm.I32Const.I(8), wasm.I32Sub.Bare(), wasm.LocalTee.I(localSP), wasm.GlobalSet.I(globalSP),
		wasm.LocalGet.I(localSP), wasm.I64Const.I(anything), wasm.I64Store.I(0), wasm.I32Const.I(0), wasm.Call.I(anything),
	}, reloadSP, []wasm.Instruction{wasm.BrIf.I(anything)})
	calleeAt = slices.IndexFunc(directCall, func(in wasm.Instruction) bool { return in.Op == wasm.Call })
	// An indirect call borrows the local that says where to resume.
	borrowedPC = []wasm.Instruction{wasm.LocalSet.I(localPC), wasm.I32Const.I(0), wasm.LocalGet.I(localPC), wasm.CallIndirect.I(anything)}
)

func (t *tuner) shorten(out, code []wasm.Instruction) ([]wasm.Instruction, int) {
	switch first := code[0]; first.Op {
	case wasm.LocalGet:
		if first.A != localSP {
			break
		}
		if matches(code, directCall...) {
			return t.call(out, code)
		}
		if matches(code, frameAddress...) && code[2].A >= 0 {
			return foldOffset(append(out, first), code[2].A, code[len(frameAddress):]), len(frameAddress)
		}
	case wasm.I64ExtendI32U:
		if matches(code[1:], wasm.I32WrapI64.Bare()) {
			return out, 2
		}
		if matches(code[1:], wasm.I64Eqz.Bare()) {
			return append(out, wasm.I32Eqz.Bare()), 2
		}
	case wasm.I32Const:
		if matches(code[1:], wasm.MemoryCopy.Bare()) && isSmall(first.A) {
			return t.copyMemory(out, int(first.A)), 2
		}
		if matches(code, wasm.I32Const.I(0), wasm.I32Const.I(anything), wasm.MemoryFill.Bare()) && isSmall(code[1].A) {
			return t.clearMemory(out, int(code[1].A)), 3
		}
	case wasm.LocalSet:
		if matches(code, borrowedPC...) {
			scratch := t.scratchLocals()
			return append(out, wasm.LocalSet.I(scratch), code[1], wasm.LocalGet.I(scratch), code[3]), len(borrowedPC)
		}
	}
	return append(out, code[0]), 1
}

// call replaces a call that one instruction can do, and drops what follows one that never returns.
func (t *tuner) call(out, code []wasm.Instruction) ([]wasm.Instruction, int) {
	switch c := t.callees[code[calleeAt].A]; {
	case c.neverReturns:
		return append(append(out, code[:calleeAt+1]...), wasm.Return.Bare()), len(directCall)
	case c.instruction != 0:
		load, store, size, result := wasm.F64Load, wasm.F64Store, 8, 16
		if c.instruction == wasm.F32Min || c.instruction == wasm.F32Max {
			load, store, size, result = wasm.F32Load, wasm.F32Store, 4, 8
		}
		sp := wasm.LocalGet.I(localSP)
		return append(out, sp, sp, load.I(0), sp, load.I(size), c.instruction.Bare(), store.I(result)), len(directCall)
	}
	return append(out, code[:len(directCall)]...), len(directCall)
}

// foldOffset adds an offset to the address on top of the stack: in the load or store of rest that takes it, if that is near.
func foldOffset(out []wasm.Instruction, offset int64, rest []wasm.Instruction) []wasm.Instruction {
	const near = 32 // instructions
	above := 0
	for i := range rest[:min(len(rest), near)] {
		in := &rest[i]
		takes, gives, ok := in.Op.Effect()
		if above == 0 && in.Op.IsLoad() || above == 1 && in.Op.IsStore() {
			in.A += offset
			return out
		}
		if !ok || takes > above {
			break
		}
		above += gives - takes
	}
	return append(out, wasm.I32Const.I(int(offset)), wasm.I32Add.Bare())
}

// A browser calls a library function for memory.copy and memory.fill, and Go uses them for anything as large as a vector.
const (
	largestMove = 128 // bytes
	// A wide load of what was just stored in narrow parts waits for those stores, so small values move by words.
	largestByWords = 32
)

func isSmall(size int64) bool { return size > 0 && size <= largestMove && size%4 == 0 }

type move struct {
	load, store wasm.Op
	offset      int
}

func moves(size int) (all []move) {
	for at := 0; at < size; {
		switch left := size - at; {
		case left >= 16 && size > largestByWords:
			all, at = append(all, move{wasm.V128Load, wasm.V128Store, at}), at+16
		case left >= 8:
			all, at = append(all, move{wasm.I64Load, wasm.I64Store, at}), at+8
		default:
			all, at = append(all, move{wasm.I64Load32U, wasm.I64Store32, at}), at+4
		}
	}
	return all
}

// address is a local, and an offset from it.
type address struct{ local, offset int }

// popAddress takes the address on top of the stack. It needs the scratch local only if out does not end by reading another.
func popAddress(out []wasm.Instruction, scratch int) ([]wasm.Instruction, address) {
	if n := len(out) - 3; n >= 0 && matches(out[n:], wasm.LocalGet.I(localSP), wasm.I32Const.I(anything), wasm.I32Add.Bare()) && out[n+1].A >= 0 {
		return out[:n], address{localSP, int(out[n+1].A)}
	}
	if n := len(out) - 1; matches(out[n:], wasm.LocalGet.I(localSP)) {
		return out[:n], address{localSP, 0}
	}
	return append(out, wasm.LocalSet.I(scratch)), address{scratch, 0}
}

// copyMemory loads all before it stores any, as the two may overlap.
func (t *tuner) copyMemory(out []wasm.Instruction, size int) []wasm.Instruction {
	out, from := popAddress(out, t.scratchLocals())
	out, to := popAddress(out, t.scratchLocals()+1)
	all := moves(size)
	for _, m := range all {
		out = append(out, wasm.LocalGet.I(to.local), wasm.LocalGet.I(from.local), m.load.I(from.offset+m.offset))
	}
	for _, m := range slices.Backward(all) {
		out = append(out, m.store.I(to.offset+m.offset))
	}
	return out
}

func (t *tuner) clearMemory(out []wasm.Instruction, size int) []wasm.Instruction {
	out, to := popAddress(out, t.scratchLocals())
	for _, m := range moves(size) {
		out = append(out, wasm.LocalGet.I(to.local), wasm.I64Const.I(0))
		if m.store == wasm.V128Store {
			out = append(out, wasm.I64x2Splat.Bare())
		}
		out = append(out, m.store.I(to.offset+m.offset))
	}
	return out
}
