package lane

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// goHelpers is what the portable kernels call.
const goHelpers = `
func choose(condition bool, yes, no float32) float32 {
	if condition {
		return yes
	}
	return no
}

func lesser(a, b float32) float32  { return choose(a < b, a, b) }
func greater(a, b float32) float32 { return choose(a > b, a, b) }
func sqrt(a float32) float32       { return float32(math.Sqrt(float64(a))) }
func abs(a float32) float32        { return math.Float32frombits(math.Float32bits(a) &^ (1 << 31)) }
`

var goFormats = map[op]string{
	opAdd: "(%s + %s)", opSub: "(%s - %s)", opMul: "float32(%s * %s)", opDiv: "float32(%s / %s)", opLess: "(%s < %s)",
	opMin: "lesser(%s, %s)", opMax: "greater(%s, %s)", opSqrt: "sqrt(%s)", opNeg: "(-%s)", opAbs: "abs(%s)", opSelect: "choose(%s, %s, %s)",
}

// portableSource returns Go source that defines each program as NAMEPortable.
func portableSource(programs []*Program) string {
	var out listing
	for _, p := range programs {
		fmt.Fprintf(&out, "\nfunc %sPortable%s {\n", p.name, p.pkg.signature())
		out.line("for item := range n {")
		out.line("batch, i := item/%d, item&%d", Width, Width-1)
		if slices.ContainsFunc(p.nodes, func(n node) bool { return n.op == opLoad || n.op == opStore }) {
			out.line("f := (*[%d][%d]float32)(lanes[batch*%[1]d:])", p.fields.Len(), Width)
		}
		portableBody(&out, p.nodes, p.pkg.Scrap)
		out.WriteString("}\n}\n")
	}
	return out.String()
}

func portableBody(out *listing, all []node, scrap int) {
	nodes := append([]node(nil), all...)
	for id := range nodes {
		for i, path := range nodes[id].paths {
			if nodes[id].op == opScatter && path == "" {
				nodes[id].args[i] = 0 // single fields can be written, so none is carried over
			}
		}
	}
	needed, uses := live(nodes), make([]int, len(nodes))
	for id, n := range nodes {
		for _, arg := range n.args {
			if needed[id] {
				uses[arg]++
			}
		}
	}
	declared := map[source]bool{}
	record := func(s source) string {
		name := strings.ToLower(s.table) + s.index
		if !declared[s] {
			declared[s] = true
			out.line("%s := &a.%s[links[batch].%s[i]]", name, s.table, s.index)
		}
		return name
	}
	text := make([]string, len(nodes))
	for id, n := range nodes {
		if !needed[id] {
			continue
		}
		inline := false
		switch n.op {
		case opConst:
			text[id], inline = "("+strconv.FormatFloat(float64(math.Float32frombits(n.bits)), 'g', -1, 32)+")", true
		case opUniform:
			text[id], inline = "a."+n.paths[0], true
		case opLoad:
			text[id] = fmt.Sprintf("f[%d][i]", n.offset/laneBytes)
		case opGather:
			text[id] = record(n.source) + "." + n.paths[0]
		case opStore:
			out.line("f[%d][i] = %s", n.offset/laneBytes, text[n.args[0]])
			continue
		case opScatter:
			portableScatter(out, n, record(n.source), text, scrap)
			continue
		default:
			var args []any
			for _, arg := range n.args {
				if arg != 0 {
					args = append(args, text[arg])
				}
			}
			text[id] = fmt.Sprintf(goFormats[n.op], args...)
			inline = uses[id] == 1 && len(text[id]) < 100
		}
		if !inline {
			out.line("v%d := %s", id, text[id])
			text[id] = fmt.Sprintf("v%d", id)
		}
	}
}

func portableScatter(out *listing, n node, record string, text []string, scrap int) {
	if scrap > 0 && strings.HasPrefix(n.source.index, "Write") {
		// Vector code lets threads race on the scrap slots; Go code may not.
		out.line("if links[batch].%s[i] >= %d {", n.source.index, scrap)
		defer out.line("}")
	}
	for i, path := range n.paths {
		if path != "" {
			out.line("%s.%s = %s", record, path, text[n.args[i]])
		}
	}
}
