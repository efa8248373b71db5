package lane

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Signature is the parameter list of every kernel. n, the number of items, is at least 1.
const Signature = "(a *layout.Args, links []layout.Links, lanes []layout.Lane, n int)"

var goFormats = map[op]string{
	opAdd: "(%s + %s)", opSub: "(%s - %s)", opMul: "float32(%s * %s)", opDiv: "float32(%s / %s)", opLess: "(%s < %s)",
	opMin: "lesser(%s, %s)", opMax: "greater(%s, %s)", opSqrt: "sqrt(%s)", opNeg: "(-%s)", opAbs: "abs(%s)", opSelect: "choose(%s, %s, %s)",
}

// Portable returns Go source that defines each program as NAMEPortable. It calls
// lesser, greater, sqrt, abs and choose, which its package must supply.
func Portable(programs []*Program) string {
	var out listing
	for _, p := range programs {
		fmt.Fprintf(&out, "\nfunc %sPortable%s {\n", p.name, Signature)
		out.line("for item := range n {")
		out.line("batch, i := item/layout.Width, item&(layout.Width-1)")
		if slices.ContainsFunc(p.nodes, func(n node) bool { return n.op == opLoad || n.op == opStore }) {
			out.line("f := (*[%d]layout.Lane)(lanes[batch*%[1]d:])", p.fields.Len())
		}
		portableBody(&out, p.nodes)
		out.WriteString("}\n}\n")
	}
	return out.String()
}

func portableBody(out *listing, all []node) {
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
			portableScatter(out, n, record(n.source), text)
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

func portableScatter(out *listing, n node, record string, text []string) {
	if strings.HasPrefix(n.source.index, "Write") {
		// Vector code lets threads race on the scrap slots; Go code may not.
		out.line("if links[batch].%s[i] >= layout.Scrap {", n.source.index)
		defer out.line("}")
	}
	for i, path := range n.paths {
		if path != "" {
			out.line("%s.%s = %s", record, path, text[n.args[i]])
		}
	}
}
