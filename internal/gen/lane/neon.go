package lane

import "fmt"

// neonSource returns Go assembly for arm64 that defines each program as NAMEVector.
// It runs a batch as two halves, and skips a half that holds only repeats.
func neonSource(programs []*Program) string {
	var out listing
	for _, p := range programs {
		t := &neon{}
		spill := allocate(lower(p, false), t)
		fmt.Fprintf(&out, "\nTEXT ·%sVector(SB), 0, $%d-64\n", p.name, spill/2+2*rowBytes)
		out.line("MOVD a+0(FP), R0")
		out.line("MOVD links_base+8(FP), R1")
		out.line("MOVD lanes_base+32(FP), R2")
		out.line("MOVD n+56(FP), R3")
		out.line("MOVD $0, R4")
		out.line("ADD $16, RSP, R5")
		out.WriteString("half:\n" + t.String())
		out.line("ADD $16, R1")
		out.line("ADD $16, R2")
		out.line("EOR $1, R4")
		out.line("CBNZ R4, next")
		out.line("ADD $%d, R1", p.pkg.Links.Size()-laneBytes)
		out.line("ADD $%d, R2", (p.fields.Len()-1)*laneBytes)
		out.WriteString("next:\n")
		out.line("SUBS $4, R3")
		out.line("BGT half")
		out.line("RET")
	}
	return out.String()
}

// neon keeps the arguments in R0 to R3, the half in R4, the spill area in R5 and
// the items' records in R8 to R11. R6 and R7 are temporaries.
type neon struct{ listing }

type encoding struct {
	name string
	bits int
}

// Go's assembler has no vector floating point, so these are written as words.
var neonFloat = map[op]encoding{
	opAdd: {"fadd", 0x4e20d400}, opSub: {"fsub", 0x4ea0d400}, opMul: {"fmul", 0x6e20dc00}, opDiv: {"fdiv", 0x6e20fc00},
	opLess: {"fcmgt", 0x6ea0e400}, opSqrt: {"fsqrt", 0x6ea1f800}, opNeg: {"fneg", 0x6ea0f800}, opAbs: {"fabs", 0x4ea0f800},
}

var neonZip = map[op][2]string{
	opZipLow32: {"VZIP1", "S4"}, opZipHigh32: {"VZIP2", "S4"}, opZipLow64: {"VZIP1", "D2"}, opZipHigh64: {"VZIP2", "D2"},
}

func (*neon) registers() int { return 32 }

func (*neon) readsMemory(op, placeKind) bool { return false }

func (*neon) memory(p place) string {
	if p.kind == inLanes {
		return fmt.Sprintf("%d(R2)", p.at)
	}
	return fmt.Sprintf("%d(R5)", p.at/2)
}

func (t *neon) load(register int, from place) {
	switch from.kind {
	case inConst:
		t.line("MOVD $0x%08x, R6", from.at)
		t.line("VDUP R6, V%d.S4", register)
	case inUniforms:
		t.line("ADD $%d, R0, R6", from.at)
		t.line("VLD1R (R6), [V%d.S4]", register)
	default:
		t.line("FMOVQ %s, F%d", t.memory(from), register)
	}
}

func (t *neon) store(register int, to place) { t.line("FMOVQ F%d, %s", register, t.memory(to)) }

func (t *neon) emit(n node, result int, args []place) {
	switch n.op {
	case opAddress:
		t.line("MOVD %d(R0), R6 // %s", n.source.tableAt, n.source.table)
		t.line("MOVD $%d, R7", n.source.element.Size())
		for i := range 4 {
			t.line("MOVWU %d(R1), R%d", n.source.indexAt+4*i, 8+i)
			t.line("MADD R7, R6, R%d, R%[1]d", 8+i)
		}
	case opRow:
		t.line("FMOVQ %d(R%d), F%d", n.offset, 8+n.item, result)
	case opPutRow:
		t.line("FMOVQ F%d, %d(R%d)", args[0].at, n.offset, 8+n.item)
	case opSelect:
		t.choose(result, args[0].at, args[1].at, args[2].at)
	case opZipLow32, opZipHigh32, opZipLow64, opZipHigh64:
		t.line("%[1]s V%[3]d.%[2]s, V%[4]d.%[2]s, V%[5]d.%[2]s", neonZip[n.op][0], neonZip[n.op][1], args[1].at, args[0].at, result)
	case opSqrt, opNeg, opAbs:
		e := neonFloat[n.op]
		t.line("WORD $0x%08x // %s v%d, v%d", e.bits|args[0].at<<5|result, e.name, result, args[0].at)
	default:
		e, x, y := neonFloat[n.op], args[0].at, args[1].at
		if n.op == opLess {
			x, y = y, x
		}
		t.line("WORD $0x%08x // %s v%d, v%d, v%d", e.bits|y<<16|x<<5|result, e.name, result, x, y)
	}
}

// choose emits a select. Each of NEON's three forms overwrites one operand.
func (t *neon) choose(result, mask, yes, no int) {
	switch result {
	case no:
		t.line("VBIT V%d.B16, V%d.B16, V%d.B16", mask, yes, result)
	case yes:
		t.line("VBIF V%d.B16, V%d.B16, V%d.B16", mask, no, result)
	default:
		if result != mask {
			t.line("VMOV V%d.B16, V%d.B16", mask, result)
		}
		t.line("VBSL V%d.B16, V%d.B16, V%d.B16", no, yes, result)
	}
}
