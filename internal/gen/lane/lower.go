package lane

import (
	"math"
	"slices"
)

// lower rewrites gathers and scatters as row moves and 4x4 transposes, and
// replaces the operations that the target lacks.
func lower(p *Program, hasMinMax bool) []node {
	type rowKey struct {
		source source
		offset int
	}
	out := make([]node, 1)
	emit := func(n node) int {
		out = append(out, n)
		return len(out) - 1
	}
	binary := func(o op, a, b int) int { return emit(node{op: o, args: [4]int{a, b}}) }
	transpose := func(r [4]int) [4]int {
		a, b := binary(opZipLow32, r[0], r[1]), binary(opZipLow32, r[2], r[3])
		c, d := binary(opZipHigh32, r[0], r[1]), binary(opZipHigh32, r[2], r[3])
		return [4]int{binary(opZipLow64, a, b), binary(opZipHigh64, a, b), binary(opZipLow64, c, d), binary(opZipHigh64, c, d)}
	}
	var addressed source
	address := func(s source) {
		if s != addressed {
			addressed = s
			emit(node{op: opAddress, source: s})
		}
	}
	rows := map[rowKey][4]int{}
	renamed := make([]int, len(p.nodes))
	for id, needed := range live(p.nodes) {
		if !needed {
			continue
		}
		n := p.nodes[id]
		for i, arg := range n.args {
			n.args[i] = renamed[arg]
		}
		switch {
		case n.op == opGather:
			key := rowKey{n.source, n.offset &^ (rowBytes - 1)}
			if _, ok := rows[key]; !ok {
				address(n.source)
				var items [4]int
				for i := range items {
					items[i] = emit(node{op: opRow, offset: key.offset, item: i})
				}
				rows[key] = transpose(items)
			}
			renamed[id] = rows[key][n.offset%rowBytes/4]
		case n.op == opScatter:
			address(n.source)
			for i, row := range transpose(n.args) {
				emit(node{op: opPutRow, args: [4]int{row}, offset: n.offset, item: i})
			}
		case n.op == opMin && !hasMinMax:
			renamed[id] = emit(node{op: opSelect, args: [4]int{binary(opLess, n.args[0], n.args[1]), n.args[0], n.args[1]}})
		case n.op == opMax && !hasMinMax:
			renamed[id] = emit(node{op: opSelect, args: [4]int{binary(opLess, n.args[1], n.args[0]), n.args[0], n.args[1]}})
		default:
			renamed[id] = emit(n)
		}
	}
	return out
}

// A place is where a value is: a register, or memory that it can be reloaded from.
type place struct {
	kind placeKind
	at   int // register number, byte offset or a constant's bits
}

type placeKind uint8

const (
	nowhere placeKind = iota
	inRegister
	inConst
	inUniforms
	inLanes
	inSpill
)

// A target writes one CPU's instructions.
type target interface {
	registers() int
	// readsMemory reports whether o can take its second operand from such a place.
	readsMemory(o op, from placeKind) bool
	load(register int, from place)
	store(register int, to place)
	emit(n node, result int, args []place)
}

// allocator assigns registers in one pass. When it runs out it evicts the value
// whose next use is farthest off (Belady's rule), and spills it only if memory
// holds no copy.
type allocator struct {
	target
	uses      [][]int // of each value, still to come
	home      []place
	holder    []int // the value in each register
	freeSpill []int
	spillSize int
}

// allocate emits nodes and returns the bytes of spill space they need.
func allocate(nodes []node, t target) int {
	a := allocator{target: t, uses: make([][]int, len(nodes)), home: make([]place, len(nodes)), holder: make([]int, t.registers())}
	needed := live(nodes)
	for id, n := range nodes {
		for _, arg := range n.args {
			if arg != 0 && needed[id] {
				a.uses[arg] = append(a.uses[arg], id)
			}
		}
	}
	for id, n := range nodes {
		switch {
		case !needed[id]:
		case n.op == opConst:
			a.home[id] = place{inConst, int(n.bits)}
		case n.op == opUniform:
			a.home[id] = place{inUniforms, n.offset}
		case n.op == opLoad:
			a.home[id] = place{inLanes, n.offset}
		case n.op == opStore:
			a.storeLane(n.args[0], place{inLanes, n.offset})
		default:
			a.compute(id, n)
		}
	}
	return a.spillSize
}

func (a *allocator) storeLane(value int, to place) {
	if old := slices.Index(a.home, to); old >= 0 {
		if len(a.uses[old]) > 0 {
			a.fetch(old, nil)
		}
		a.home[old] = place{}
	}
	a.store(a.fetch(value, nil), to)
	if a.home[value].kind == nowhere {
		a.home[value] = to
	}
	a.used(value)
}

func (a *allocator) compute(id int, n node) {
	values := slices.DeleteFunc(slices.Clone(n.args[:]), func(v int) bool { return v == 0 })
	if (n.op == opAdd || n.op == opMul) && !slices.Contains(a.holder, values[0]) {
		values[0], values[1] = values[1], values[0]
	}
	const soon = 16 // nodes: a value wanted again within this many is worth a register
	args := make([]place, len(values))
	for i, v := range values {
		wantedSoon := len(a.uses[v]) > 1 && a.uses[v][1]-id < soon
		if i == 1 && !slices.Contains(a.holder, v) && !wantedSoon && a.readsMemory(n.op, a.home[v].kind) {
			args[i] = a.home[v]
		} else {
			args[i] = place{inRegister, a.fetch(v, values)}
		}
	}
	for _, v := range values {
		a.used(v)
	}
	result := -1
	if len(a.uses[id]) > 0 {
		// Evicting can spill, so it must not take a slot that an operand has only just left.
		spare := a.freeSpill
		a.freeSpill = slices.DeleteFunc(slices.Clone(spare), func(at int) bool { return slices.Contains(args, place{inSpill, at}) })
		held := slices.DeleteFunc(spare, func(at int) bool { return slices.Contains(a.freeSpill, at) })
		result = a.take(id, nil)
		a.freeSpill = append(a.freeSpill, held...)
	}
	a.emit(n, result, args)
}

// fetch returns a register that holds value, leaving those of keep alone.
func (a *allocator) fetch(value int, keep []int) int {
	register := slices.Index(a.holder, value)
	if register < 0 {
		register = a.take(value, keep)
		a.load(register, a.home[value])
	}
	return register
}

func (a *allocator) take(value int, keep []int) int {
	best, farthest := 0, -1
	for register, v := range a.holder {
		next := math.MaxInt
		if v != 0 {
			next = a.uses[v][0]
		}
		if next > farthest && !slices.Contains(keep, v) {
			best, farthest = register, next
		}
	}
	if evicted := a.holder[best]; evicted != 0 && a.home[evicted].kind == nowhere {
		if len(a.freeSpill) == 0 {
			a.freeSpill = append(a.freeSpill, a.spillSize)
			a.spillSize += laneBytes
		}
		a.home[evicted], a.freeSpill = place{inSpill, a.freeSpill[0]}, a.freeSpill[1:]
		a.store(best, a.home[evicted])
	}
	a.holder[best] = value
	return best
}

// used retires one use of value, and frees its places after the last.
func (a *allocator) used(value int) {
	a.uses[value] = a.uses[value][1:]
	if len(a.uses[value]) > 0 {
		return
	}
	if register := slices.Index(a.holder, value); register >= 0 {
		a.holder[register] = 0
	}
	if a.home[value].kind == inSpill {
		a.freeSpill = append(a.freeSpill, a.home[value].at)
	}
	a.home[value] = place{}
}
