package pack

import (
	"slices"

	"github.com/takt3d/takt/internal/gen/wasm"
)

// An operand goes to the stream of its opcode and its class. That of opcode 0 has the instructions themselves, which
// repeat far more often without their operands.
const (
	plain    = iota
	special  // an offset from Go's stack pointer, or a constant of three bytes or more
	resuming // a constant that is near the last of this class, as the address at which Go resumes after a call is
	classes
)

const (
	// fixedLocals are Go's block number and stack pointer, which are so common that they stay with their instructions.
	fixedLocals = 2
	// addressSize is the bytes of a resuming address: a function's number from 0x1000 on, over 16 bits for its block.
	addressSize = 5
)

// splitOperands reads code a byte at a time, and takes for an opcode whatever looks like one. A wrong guess costs only size.
func splitOperands(code []byte) [][]byte {
	streams := make([][]byte, 256*classes)
	note := func(b byte) { streams[0] = append(streams[0], b) }
	move := func(op wasm.Op, class int) {
		size, to := numberSize(code), &streams[class<<8|int(op)]
		*to, code = append(*to, code[:size]...), code[size:]
	}
	last := []byte{0x80, 0x80, 0x80, 0x80, 0x01}
	for afterFixed := false; len(code) > 0; {
		op, offsetClass := wasm.Op(code[0]), plain
		note(code[0])
		code = code[1:]
		if afterFixed {
			offsetClass = special
		}
		afterFixed = false
		switch {
		case len(code) == 0:
		case op == wasm.Br, op == wasm.BrIf, op == wasm.Call, op == wasm.I32Const:
			move(op, plain)
		case op.IsLoad(), op.IsStore():
			move(wasm.MemorySize, plain) // the alignment, to a stream that is otherwise unused
			move(op, offsetClass)
		case op >= wasm.LocalGet && op <= wasm.LocalTee:
			note(min(code[0], fixedLocals))
			if code[0] >= fixedLocals {
				move(wasm.LocalGet, plain)
			} else {
				afterFixed, code = true, code[1:]
			}
		case op == wasm.I64Const:
			class := constantClass(code, last)
			note(byte(class))
			if class != resuming {
				move(op, class)
				continue
			}
			to := &streams[resuming<<8|int(op)]
			for i, b := range code[:addressSize] {
				*to = append(*to, b-last[i])
			}
			last, code = code[:addressSize], code[addressSize:]
		}
	}
	return streams
}

// numberSize is the length of the LEB128 number at the start of code, or of all that there is of it.
func numberSize(code []byte) int {
	if end := slices.IndexFunc(code, func(b byte) bool { return b < 0x80 }); end >= 0 {
		return end + 1
	}
	return len(code)
}

func constantClass(code, last []byte) int {
	const farthest = 8 // in steps of 32 functions, since few in a row make no call
	group := func(address []byte) int { return int(address[4])<<7 | int(address[3]&0x7F) }
	switch size := numberSize(code); {
	case size == addressSize && uint(group(code)-group(last)) <= farthest:
		return resuming
	case size >= 3:
		return special
	}
	return plain
}
