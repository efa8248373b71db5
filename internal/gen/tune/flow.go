package tune

import (
	"slices"

	"github.com/takt3d/takt/internal/gen/wasm"
)

// A function as Go writes it is
//
//	block                  ; left when the goroutine leaves the CPU; only if it makes calls
//	  loop                 ; a jump sets the PC, and goes round this; only if it has jumps
//	    block ... block
//	      br_table PC
//	    end  segment 0
//	    end  segment 1 ...
//
// This file finds the loops among the segments, orders the segments so that each loop is in one piece, and
// writes each jump as one branch. Only a resumed goroutine then uses a table: one at the top of the function,
// and one at the top of each loop on its way in.

// In a segment's code, a Br or BrIf with a negative A is a jump out of it.
const leave = -1 // the goroutine leaves the CPU

func jumpTo(segment int) int { return -2 - segment }

type segment struct {
	code      []wasm.Instruction
	next      []int // the segments that it jumps to
	from      []int
	resumable bool
	rank      int     // in reverse postorder, from 1; 0 if it cannot be reached
	region    *region // the innermost that holds it
}

// region is the function, or a loop. Its first item is its header.
type region struct {
	parent    *region
	header    int
	items     []item
	resumable bool
}

// item is a segment, or the loop that the segment is the header of.
type item struct {
	segment int
	loop    *region
}

type flow struct {
	segments []segment
	byPC     []uint32 // the segment of each point that can be resumed at
	out      []wasm.Instruction
	labels   []label // the blocks and loops that are open
}

// label is where a branch goes: to a segment, or with repeat, round its loop.
type label struct {
	segment int
	repeat  bool
}

func (t *tuner) restructure() {
	var f flow
	if !f.split(t.body.Code[len(reloadSP):], t.callees) {
		return
	}
	top, ok := f.findLoops(f.order())
	if !ok {
		return
	}
	f.out = append(append(t.spare[:0], reloadSP...), wasm.Block.Bare())
	f.labels = []label{{segment: leave}}
	f.write(top)
	t.body.Code, t.spare = append(f.out, wasm.End.Bare(), wasm.I32Const.I(1)), t.body.Code
}

// split finds the segments, and reports whether the code has the form above.
func (f *flow) split(code []wasm.Instruction, callees []callee) bool {
	open := 0
	for open < len(code) && (code[open].Op == wasm.Block || code[open].Op == wasm.Loop) {
		open++
	}
	if !matches(code[open:], wasm.LocalGet.I(localPC), wasm.BrTable.Bare(), wasm.End.Bare()) {
		return false
	}
	f.byPC = code[open+1].Depths
	count := int(f.byPC[len(f.byPC)-1]) + 1
	if count > open || open-count > 2 {
		return false
	}
	outer := code[:open-count]
	code = code[open+3:]
	f.segments = make([]segment, count)
	f.segments[0].resumable = true
	for i := range f.segments {
		end := 0
		for depth := 0; end < len(code) && (depth > 0 || code[end].Op != wasm.End); end++ {
			if code[end].Op.Opens() {
				depth++
			} else if code[end].Op == wasm.End {
				depth--
			}
		}
		if !f.read(i, code[:end], outer, callees) {
			return false
		}
		code = code[min(end+1, len(code)):]
	}
	return true
}

var jump = []wasm.Instruction{wasm.I32Const.I(anything), wasm.LocalSet.I(localPC), wasm.Br.I(anything)}

// read fills in a segment. outer is what is open around the blocks of all segments.
func (f *flow) read(index int, code, outer []wasm.Instruction, callees []callee) bool {
	s, later := &f.segments[index], len(f.segments)-1-index
	s.code = make([]wasm.Instruction, 0, len(code)+1)
	depth := 0
	// target returns what a branch leaves for, or 0 if it stays in the segment.
	target := func(in wasm.Instruction) wasm.Op {
		if at := len(outer) - 1 - (int(in.A) - depth - later); at >= 0 && at < len(outer) {
			return outer[at].Op
		}
		return 0
	}
	for i := 0; i < len(code); i++ {
		in := code[i]
		switch {
		case in.Op == wasm.I32Const && matches(code[i:], jump...) && target(code[i+2]) == wasm.Loop:
			to := int(f.byPC[min(int(in.A), len(f.byPC)-1)])
			in, s.next = wasm.Br.I(jumpTo(to)), append(s.next, to)
			i += len(jump) - 1
			if last := len(s.code) - 1; last >= 0 && matches(s.code[last:], wasm.If.Bare()) && matches(code[i+1:], wasm.End.Bare()) {
				in.Op, s.code = wasm.BrIf, s.code[:last]
				i, depth = i+1, depth-1
			}
		case in.Op == wasm.BrIf && target(in) == wasm.Block:
			in.A = leave
			if depth == 0 && later > 0 {
				f.segments[index+1].resumable = true
			}
		case (in.Op == wasm.Br || in.Op == wasm.BrIf) && int(in.A) >= depth, in.Op == wasm.BrTable,
			in.Op >= wasm.LocalGet && in.Op <= wasm.LocalTee && in.A == localPC:
			return false
		case in.Op == wasm.Call:
			s.resumable = s.resumable || callees[in.A].recoveredAt
		case in.Op.Opens():
			depth++
		case in.Op == wasm.End:
			depth--
		}
		s.code = append(s.code, in)
	}
	switch last := len(s.code) - 1; {
	case last >= 0 && (s.code[last].Op == wasm.Br || s.code[last].Op == wasm.Return || s.code[last].Op == wasm.Unreachable):
	case later == 0:
		s.code = append(s.code, wasm.Unreachable.Bare())
	default:
		s.code, s.next = append(s.code, wasm.Br.I(jumpTo(index+1))), append(s.next, index+1)
	}
	return true
}

// order ranks the segments that can be reached, and returns them in that order, with the first segment first.
func (f *flow) order() (ranked []int) {
	var visit func(i int)
	visit = func(i int) {
		s := &f.segments[i]
		s.rank = 1
		for _, next := range s.next {
			f.segments[next].from = append(f.segments[next].from, i)
			if f.segments[next].rank == 0 {
				visit(next)
			}
		}
		ranked = append(ranked, i)
	}
	// Only a recovered panic reaches some. They come before what they may jump to.
	for i := range f.segments {
		if s := &f.segments[i]; s.resumable && s.rank == 0 {
			visit(i)
		}
	}
	slices.Reverse(ranked)
	for rank, i := range ranked {
		f.segments[i].rank = rank + 1
	}
	return ranked
}

// findLoops nests the segments in regions. It fails for a loop with two ways in, as a goto can make.
func (f *flow) findLoops(ranked []int) (top *region, ok bool) {
	top = &region{header: ranked[0]}
	loops := map[int]*region{}
	for _, header := range ranked { // outer loops first, so that inner ones overwrite them
		h := &f.segments[header]
		if h.region == nil {
			h.region = top
		}
		work := slices.DeleteFunc(slices.Clone(h.from), func(from int) bool { return f.segments[from].rank < h.rank })
		if len(work) == 0 {
			continue
		}
		loop := &region{parent: h.region, header: header}
		h.region, loops[header] = loop, loop
		for len(work) > 0 {
			s := &f.segments[work[len(work)-1]]
			work = work[:len(work)-1]
			if s.rank < h.rank {
				return nil, false
			}
			if s.region != loop {
				s.region, work = loop, append(work, s.from...)
			}
		}
	}
	for _, i := range ranked {
		s := &f.segments[i]
		if loop := loops[i]; loop != nil {
			loop.parent.items = append(loop.parent.items, item{i, loop})
		}
		s.region.items = append(s.region.items, item{segment: i})
		for r := s.region; r != nil && s.resumable; r = r.parent {
			r.resumable = true
		}
	}
	return top, true
}

// write writes a region. An item that is reached other than from the one before it follows the end of a block.
func (f *flow) write(r *region) {
	ways := f.waysIn(r)
	hasTable := slices.ContainsFunc(ways, func(to int) bool { return to != r.header })
	labelled := make([]bool, len(r.items))
	for i, it := range slices.Backward(r.items) {
		s := &f.segments[it.segment]
		if i == 0 {
			labelled[i] = hasTable
		} else {
			labelled[i] = s.resumable || it.loop != nil && it.loop.resumable || !f.onlyFollows(it.segment, r.items[i-1])
		}
		if labelled[i] {
			f.out, f.labels = append(f.out, wasm.Block.Bare()), append(f.labels, label{segment: it.segment})
		}
	}
	if hasTable {
		f.writeTable(r, ways)
	}
	for i, it := range r.items {
		if labelled[i] {
			f.close()
		}
		if it.loop != nil {
			f.out, f.labels = append(f.out, wasm.Loop.Bare()), append(f.labels, label{it.segment, true})
			f.write(it.loop)
			f.close()
			continue
		}
		following := leave
		if i+1 < len(r.items) {
			following = r.items[i+1].segment
		}
		f.writeSegment(it.segment, following)
	}
}

func (f *flow) close() {
	f.out, f.labels = append(f.out, wasm.End.Bare()), f.labels[:len(f.labels)-1]
}

// onlyFollows reports whether the one way forward to a segment is the last jump of the item before it.
func (f *flow) onlyFollows(index int, before item) bool {
	s, previous := &f.segments[index], &f.segments[before.segment]
	forward := 0
	for _, from := range s.from {
		if f.segments[from].rank < s.rank {
			forward++
		}
	}
	return forward == 1 && before.loop == nil && matches(previous.code[len(previous.code)-1:], wasm.Br.I(jumpTo(index)))
}

// waysIn returns, for each PC, the item of a region that leads to where it resumes; or the header, if none does.
func (f *flow) waysIn(r *region) []int {
	if !r.resumable {
		return nil
	}
	ways := make([]int, len(f.byPC))
	for pc, index := range f.byPC {
		s, way := &f.segments[index], int(index)
		in := s.region
		for ; in != nil && in != r; in = in.parent {
			way = in.header
		}
		if in == nil || !s.resumable {
			way = r.header
		}
		ways[pc] = way
	}
	return ways
}

func (f *flow) writeTable(r *region, ways []int) {
	first, end := 0, len(ways)
	for ways[first] == r.header {
		first++
	}
	for ways[end-1] == r.header {
		end--
	}
	// A call, or another turn of a loop, passes the table by with one test.
	header := f.depth(label{segment: r.header})
	if r.parent != nil || ways[0] == r.header {
		f.out = append(f.out, wasm.LocalGet.I(localPC), wasm.I32Eqz.Bare(), wasm.BrIf.I(header))
	}
	table := wasm.Instruction{Op: wasm.BrTable}
	for pc := first; pc < end; pc++ {
		if pc > first && ways[pc] == ways[pc-1] {
			table.Depths = append(table.Depths, table.Depths[len(table.Depths)-1])
		} else {
			table.Depths = append(table.Depths, uint32(f.depth(label{segment: ways[pc]})))
		}
	}
	table.Depths = append(table.Depths, uint32(header))
	f.out = append(f.out, wasm.LocalGet.I(localPC), wasm.I32Const.I(first), wasm.I32Sub.Bare(), table)
}

func (f *flow) depth(l label) int {
	for i, open := range slices.Backward(f.labels) {
		if open == l {
			return len(f.labels) - 1 - i
		}
	}
	panic("tune: a branch has no block to go to")
}

func (f *flow) writeSegment(index, following int) {
	s, depth := &f.segments[index], 0
	for i, in := range s.code {
		switch {
		case in.Op.Opens():
			depth++
		case in.Op == wasm.End:
			depth--
		case in.Op != wasm.Br && in.Op != wasm.BrIf || in.A >= 0:
		case in.A == leave:
			in.A = int64(depth + len(f.labels) - 1)
		default:
			to := jumpTo(int(in.A)) // which is its own inverse
			if to == following && i == len(s.code)-1 {
				continue
			}
			repeat := f.segments[to].rank <= s.rank
			// A PC from resuming in this loop must not steer its next turn. It means nothing to any other loop.
			if repeat && f.segments[to].region.resumable {
				f.out = append(f.out, wasm.I32Const.I(0), wasm.LocalSet.I(localPC))
			}
			in.A = int64(depth + f.depth(label{to, repeat}))
		}
		f.out = append(f.out, in)
	}
}
