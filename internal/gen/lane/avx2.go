package lane

import (
	"fmt"
	"slices"
	"strings"
)

type listing struct{ strings.Builder }

func (l *listing) line(format string, args ...any) { fmt.Fprintf(l, "\t"+format+"\n", args...) }

// avx2Source returns Go assembly for amd64 that defines each program as NAMEVector.
func avx2Source(programs []*Program) string {
	var out listing
	t := &avx2{}
	for _, p := range programs {
		t.Reset()
		spill := allocate(lower(p, true), t)
		fmt.Fprintf(&out, "\nTEXT ·%sVector(SB), 0, $%d-64\n", p.name, spill+laneBytes)
		out.line("MOVQ a+0(FP), AX")
		out.line("MOVQ links_base+8(FP), BX")
		out.line("MOVQ lanes_base+32(FP), CX")
		out.line("MOVQ SP, R14")
		out.line("ADDQ $31, R14")
		out.line("ANDQ $-32, R14")
		out.WriteString("batch:\n" + t.String())
		out.line("ADDQ $%d, BX", p.pkg.Links.Size())
		out.line("ADDQ $%d, CX", p.fields.Len()*laneBytes)
		out.line("SUBQ $8, n+56(FP)")
		out.line("JG batch")
		out.line("VZEROUPPER")
		out.line("RET")
	}
	if len(t.constants) == 0 {
		return out.String()
	}
	out.WriteString("\n")
	for i, bits := range t.constants {
		for at := 0; at < laneBytes; at += 8 {
			fmt.Fprintf(&out, "DATA constants<>+%d(SB)/8, $0x%08x%08x\n", i*laneBytes+at, bits, bits)
		}
	}
	fmt.Fprintf(&out, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", len(t.constants)*laneBytes)
	return out.String()
}

// avx2 keeps the arguments in AX, BX and CX, the spill area in R14, the current
// table in DX and each item's offset into it in itemRegisters.
type avx2 struct {
	listing
	constants []int
}

var itemRegisters = [8]string{"SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}

var avx2Binary = map[op]string{
	opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMin: "VMINPS", opMax: "VMAXPS", opLess: "VCMPPS $0x11,",
	opZipLow32: "VPUNPCKLDQ", opZipHigh32: "VPUNPCKHDQ", opZipLow64: "VPUNPCKLQDQ", opZipHigh64: "VPUNPCKHQDQ",
}

func (*avx2) registers() int { return 16 }

func (*avx2) readsMemory(o op, from placeKind) bool {
	return from != inUniforms && (o == opSelect || avx2Binary[o] != "")
}

func (t *avx2) operand(p place) string {
	switch p.kind {
	case inRegister:
		return fmt.Sprintf("Y%d", p.at)
	case inConst:
		if !slices.Contains(t.constants, p.at) {
			t.constants = append(t.constants, p.at)
		}
		return fmt.Sprintf("constants<>+%d(SB)", slices.Index(t.constants, p.at)*laneBytes)
	case inLanes:
		return fmt.Sprintf("%d(CX)", p.at)
	}
	return fmt.Sprintf("%d(R14)", p.at)
}

func (t *avx2) load(register int, from place) {
	if from.kind == inUniforms {
		t.line("VBROADCASTSS %d(AX), Y%d", from.at, register)
		return
	}
	t.line("VMOVUPS %s, Y%d", t.operand(from), register)
}

func (t *avx2) store(register int, to place) { t.line("VMOVUPS Y%d, %s", register, t.operand(to)) }

func (t *avx2) emit(n node, result int, args []place) {
	row := func(item int) string { return fmt.Sprintf("%d(DX)(%s*1)", n.offset, itemRegisters[item]) }
	switch n.op {
	case opAddress:
		t.line("MOVQ %d(AX), DX // %s", n.source.tableAt, n.source.table)
		for i, register := range itemRegisters {
			t.line("IMUL3L $%d, %d(BX), %s", n.source.element.Size(), n.source.indexAt+4*i, register)
		}
	case opRow:
		t.line("VMOVUPS %s, X%d", row(n.item), result)
		t.line("VINSERTF128 $1, %s, Y%d, Y%[2]d", row(n.item+4), result)
	case opPutRow:
		t.line("VMOVUPS X%d, %s", args[0].at, row(n.item))
		t.line("VEXTRACTF128 $1, Y%d, %s", args[0].at, row(n.item+4))
	case opSqrt:
		t.line("VSQRTPS Y%d, Y%d", args[0].at, result)
	case opNeg:
		t.line("VXORPS %s, Y%d, Y%d", t.operand(place{inConst, 0x80000000}), args[0].at, result)
	case opAbs:
		t.line("VANDPS %s, Y%d, Y%d", t.operand(place{inConst, 0x7fffffff}), args[0].at, result)
	case opSelect:
		t.line("VBLENDVPS Y%d, %s, Y%d, Y%d", args[0].at, t.operand(args[1]), args[2].at, result)
	default:
		t.line("%s %s, Y%d, Y%d", avx2Binary[n.op], t.operand(args[1]), args[0].at, result)
	}
}
