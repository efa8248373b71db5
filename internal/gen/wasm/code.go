// Package wasm reads and writes WebAssembly's binary format: as much of it as Go's linker and the kernel generator use.
// See https://webassembly.github.io/spec/core/binary.
package wasm

import (
	"encoding/binary"
	"fmt"
)

// Op is an opcode. One with a prefix has that in its high byte.
type Op uint16

// The opcodes that are named anywhere.
const (
	Unreachable  Op = 0x00
	Block        Op = 0x02
	Loop         Op = 0x03
	If           Op = 0x04
	Else         Op = 0x05
	End          Op = 0x0B
	Br           Op = 0x0C
	BrIf         Op = 0x0D
	BrTable      Op = 0x0E
	Return       Op = 0x0F
	Call         Op = 0x10
	CallIndirect Op = 0x11
	Drop         Op = 0x1A
	Select       Op = 0x1B
	LocalGet     Op = 0x20
	LocalSet     Op = 0x21
	LocalTee     Op = 0x22
	GlobalGet    Op = 0x23
	GlobalSet    Op = 0x24

	I32Load    Op = 0x28
	I64Load    Op = 0x29
	F32Load    Op = 0x2A
	F64Load    Op = 0x2B
	I64Load8U  Op = 0x31
	I64Load32U Op = 0x35
	I32Store   Op = 0x36
	I64Store   Op = 0x37
	F32Store   Op = 0x38
	F64Store   Op = 0x39
	I64Store8  Op = 0x3C
	I64Store32 Op = 0x3E
	MemorySize Op = 0x3F
	MemoryGrow Op = 0x40

	I32Const Op = 0x41
	I64Const Op = 0x42
	F32Const Op = 0x43
	F64Const Op = 0x44

	I32Eqz        Op = 0x45
	I32LtS        Op = 0x48
	I32LtU        Op = 0x49
	I32GtS        Op = 0x4A
	I64Eqz        Op = 0x50
	I32Ctz        Op = 0x68
	I32Add        Op = 0x6A
	I32Sub        Op = 0x6B
	I32Mul        Op = 0x6C
	I32And        Op = 0x71
	I32Or         Op = 0x72
	I32Xor        Op = 0x73
	I32Shl        Op = 0x74
	I64Add        Op = 0x7C
	I64Or         Op = 0x84
	I64Shl        Op = 0x86
	F32Min        Op = 0x96
	F32Max        Op = 0x97
	F64Min        Op = 0xA4
	F64Max        Op = 0xA5
	I32WrapI64    Op = 0xA7
	I64ExtendI32U Op = 0xAD

	MemoryCopy Op = 0xFC0A
	MemoryFill Op = 0xFC0B

	V128Load        Op = 0xFD00
	V128Load32Splat Op = 0xFD09
	V128Store       Op = 0xFD0B
	I8x16Shuffle    Op = 0xFD0D // its A holds the four 32-bit lanes that it picks, a byte each
	I32x4Splat      Op = 0xFD11
	I64x2Splat      Op = 0xFD12
	F64x2Splat      Op = 0xFD14
	I32x4Extract    Op = 0xFD1B
	F32x4Lt         Op = 0xFD43
	F32x4Le         Op = 0xFD45
	F64x2Lt         Op = 0xFD49
	V128And         Op = 0xFD4E
	V128Or          Op = 0xFD50
	V128Bitselect   Op = 0xFD52
	I32x4Bitmask    Op = 0xFDA4
	I64x2Bitmask    Op = 0xFDC4
	F32x4Abs        Op = 0xFDE0
	F32x4Neg        Op = 0xFDE1
	F32x4Sqrt       Op = 0xFDE3
	F32x4Add        Op = 0xFDE4
	F32x4Sub        Op = 0xFDE5
	F32x4Mul        Op = 0xFDE6
	F32x4Div        Op = 0xFDE7
	F32x4Pmin       Op = 0xFDEA // b < a ? b : a
	F32x4Pmax       Op = 0xFDEB // a < b ? b : a
	F64x2Add        Op = 0xFDF0
	F64x2Mul        Op = 0xFDF2
	F64x2Pmin       Op = 0xFDF6
)

// Type is a value's type.
type Type byte

// The types.
const (
	I32  Type = 0x7F
	I64  Type = 0x7E
	F32  Type = 0x7D
	F64  Type = 0x7C
	V128 Type = 0x7B
)

// Instruction is an opcode with its immediate.
type Instruction struct {
	Op Op
	// A is an index, a depth, an offset in memory, a constant's bits, or a block's result [Type], with 0 for none.
	A int64
	// Depths are those of a BrTable, with the default last.
	Depths []uint32
}

// I returns an instruction with an immediate.
func (op Op) I(a int) Instruction { return Instruction{Op: op, A: int64(a)} }

// Bare returns an instruction with no immediate.
func (op Op) Bare() Instruction { return Instruction{Op: op} }

// IsLoad reports whether it loads a number.
func (op Op) IsLoad() bool { return op >= I32Load && op <= I64Load32U }

// IsStore reports whether it stores a number.
func (op Op) IsStore() bool { return op >= I32Store && op <= I64Store32 }

// Opens reports whether it is closed by an End.
func (op Op) Opens() bool { return op >= Block && op <= If }

// Effect returns how many values an instruction takes and gives. It is false for control, calls and vectors.
func (op Op) Effect() (takes, gives int, ok bool) {
	within := func(low, high Op) bool { return op >= low && op <= high }
	switch {
	case op == LocalGet, op == GlobalGet, within(I32Const, F64Const):
		return 0, 1, true
	case op == LocalSet, op == GlobalSet, op == Drop:
		return 1, 0, true
	case op.IsStore():
		return 2, 0, true
	case op == Select:
		return 3, 1, true
	case op == LocalTee, op.IsLoad(), op == I32Eqz, op == I64Eqz, within(0x67, 0x69), within(0x79, 0x7B), // counts of bits
		within(0x8B, 0x91), within(0x99, 0x9F), within(I32WrapI64, 0xC4), within(0xFC00, 0xFC07): // roundings and conversions
		return 1, 1, true
	}
	return 2, 1, within(I32Eqz, I32WrapI64)
}

type immediate uint8

const (
	none immediate = iota
	unsigned
	signed
	blockType
	memoryOffset
	fourBytes
	eightBytes
	depths
	lanes
	typeAndTable
	oneMemory
	twoMemories
)

func (op Op) immediate() immediate {
	switch op {
	case Block, Loop, If:
		return blockType
	case Br, BrIf, Call, LocalGet, LocalSet, LocalTee, GlobalGet, GlobalSet, I32x4Extract:
		return unsigned
	case I32Const, I64Const:
		return signed
	case F32Const:
		return fourBytes
	case F64Const:
		return eightBytes
	case BrTable:
		return depths
	case I8x16Shuffle:
		return lanes
	case CallIndirect:
		return typeAndTable
	case MemorySize, MemoryGrow, MemoryFill:
		return oneMemory
	case MemoryCopy:
		return twoMemories
	}
	if op.IsLoad() || op.IsStore() || op >= V128Load && op <= V128Store {
		return memoryOffset
	}
	return none
}

const emptyBlock = 0x40

func appendUnsigned[N int | int64 | uint32](out []byte, n N) []byte {
	return binary.AppendUvarint(out, uint64(n))
}

func appendSigned(out []byte, n int64) []byte {
	for ; n < -64 || n >= 64; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)&0x7F)
}

func (in *Instruction) append(out []byte) []byte {
	if in.Op > 0xFF {
		out = appendUnsigned(append(out, byte(in.Op>>8)), int(in.Op&0xFF))
	} else {
		out = append(out, byte(in.Op))
	}
	switch in.Op.immediate() {
	case unsigned:
		return appendUnsigned(out, in.A)
	case signed:
		return appendSigned(out, in.A)
	case blockType:
		return append(out, max(byte(in.A), emptyBlock))
	case memoryOffset:
		return appendUnsigned(append(out, 0), in.A) // alignment is only a hint
	case fourBytes:
		return binary.LittleEndian.AppendUint32(out, uint32(in.A))
	case eightBytes:
		return binary.LittleEndian.AppendUint64(out, uint64(in.A))
	case depths:
		out = appendUnsigned(out, len(in.Depths)-1)
		for _, depth := range in.Depths {
			out = appendUnsigned(out, depth)
		}
	case lanes:
		for i := range 16 {
			out = append(out, 4*byte(in.A>>(i/4*8))+byte(i%4))
		}
	case typeAndTable:
		return append(appendUnsigned(out, in.A), 0)
	case oneMemory:
		return append(out, 0)
	case twoMemories:
		return append(out, 0, 0)
	}
	return out
}

// Shuffle picks four 32-bit lanes from two vectors, whose lanes are numbered 0 to 7.
func Shuffle(a, b, c, d int) Instruction { return I8x16Shuffle.I(a | b<<8 | c<<16 | d<<24) }

// reader panics with a malformed at the end of its bytes.
type reader struct{ data []byte }

type malformed struct{ error }

func refuse(format string, args ...any) { panic(malformed{fmt.Errorf(format, args...)}) }

func (r *reader) bytes(n int) []byte {
	if n < 0 || n > len(r.data) {
		refuse("it is cut short")
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) byte() byte { return r.bytes(1)[0] }

func (r *reader) unsigned() int {
	n, size := binary.Uvarint(r.data)
	if size <= 0 {
		refuse("a number is cut short")
	}
	r.data = r.data[size:]
	return int(n)
}

func (r *reader) signed() (n int64) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		n |= int64(b&0x7F) << shift
		if b < 0x80 {
			spare := max(64-shift-7, 0)
			return n << spare >> spare
		}
	}
}

func (r *reader) sized() []byte { return r.bytes(r.unsigned()) }

func (r *reader) instruction() (in Instruction) {
	in.Op = Op(r.byte())
	if in.Op >= 0xFC {
		in.Op = in.Op<<8 | Op(r.unsigned())
	}
	switch in.Op.immediate() {
	case unsigned:
		in.A = int64(r.unsigned())
	case signed:
		in.A = r.signed()
	case blockType:
		if t := r.byte(); t != emptyBlock {
			in.A = int64(t)
		}
	case memoryOffset:
		r.unsigned()
		in.A = int64(r.unsigned())
	case fourBytes:
		in.A = int64(binary.LittleEndian.Uint32(r.bytes(4)))
	case eightBytes:
		in.A = int64(binary.LittleEndian.Uint64(r.bytes(8)))
	case depths:
		for range r.unsigned() + 1 {
			in.Depths = append(in.Depths, uint32(r.unsigned()))
		}
	case lanes:
		picked := r.bytes(16)
		in = Shuffle(int(picked[0]/4), int(picked[4]/4), int(picked[8]/4), int(picked[12]/4))
	case typeAndTable:
		in.A = int64(r.unsigned())
		r.byte()
	case oneMemory:
		r.byte()
	case twoMemories:
		r.bytes(2)
	}
	return in
}

// Body is a function's locals, after its parameters, and its instructions, without the last End.
type Body struct {
	Locals []Type
	Code   []Instruction
}

// Add appends instructions.
func (b *Body) Add(code ...Instruction) { b.Code = append(b.Code, code...) }

// Decode reads a function's body into b, reusing its memory.
func (b *Body) Decode(data []byte) (err error) {
	defer catch(&err)
	r := reader{data}
	b.Locals, b.Code = b.Locals[:0], b.Code[:0]
	for range r.unsigned() {
		count, t := r.unsigned(), Type(r.byte())
		for range count {
			b.Locals = append(b.Locals, t)
		}
	}
	for len(r.data) > 1 {
		b.Code = append(b.Code, r.instruction())
	}
	return nil
}

// Encode is the reverse of Decode.
func (b *Body) Encode() []byte {
	var runs []byte
	count := 0
	for first, end := 0, 0; first < len(b.Locals); first = end {
		for end < len(b.Locals) && b.Locals[end] == b.Locals[first] {
			end++
		}
		runs, count = append(appendUnsigned(runs, end-first), byte(b.Locals[first])), count+1
	}
	out := append(appendUnsigned(make([]byte, 0, 3*len(b.Code)), count), runs...)
	for i := range b.Code {
		out = b.Code[i].append(out)
	}
	return append(out, byte(End))
}

func catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case malformed:
		*err = fmt.Errorf("not a WebAssembly module as Go writes it: %w", failure.error)
	default:
		panic(failure)
	}
}
