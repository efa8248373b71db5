// Package tune rewrites what Go's linker writes for WebAssembly, so that a browser runs it faster. No result changes.
//
// Go sends every jump through one table at the top of its function, so that a goroutine can be resumed after any call.
// That leaves a browser's compiler nothing to work with. flow.go gives functions their real loops and branches back,
// and peephole.go replaces short sequences. A function that is not of the expected form is left as it is.
package tune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/takt3d/takt/internal/gen/wasm"
)

// Program tunes a module that has its functions' names. Imports from a module that libraries has are linked in.
func Program(m *wasm.Module, libraries map[string]*wasm.Module) error {
	moved, err := link(m, libraries)
	if err != nil {
		return err
	}
	t := tuner{callees: make([]callee, len(m.Functions))}
	for i, f := range m.Functions {
		t.callees[i] = calleeNamed(f.Name)
		if f.Name == frameEventFunction {
			t.newFrameEvent = i
		}
	}
	for i := range m.Functions {
		f := &m.Functions[i]
		if f.Module != "" {
			continue
		}
		if err := t.body.Decode(f.Body); err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
		for k := range t.body.Code {
			if in := &t.body.Code[k]; in.Op == wasm.Call {
				in.A = int64(moved[in.A])
			}
		}
		if f.Signature == goSignature && matches(t.body.Code, reloadSP...) {
			t.function(f.Name)
		}
		f.Body = t.body.Encode()
	}
	return nil
}

// link defines the imports that libraries export, and returns where each function has moved to.
func link(m *wasm.Module, libraries map[string]*wasm.Module) (moved []int, err error) {
	for i, f := range m.Functions {
		library := libraries[f.Module]
		if library == nil {
			continue
		}
		at := slices.IndexFunc(library.Functions, func(g wasm.Function) bool { return g.Export == f.Name && g.Signature == f.Signature })
		if at < 0 {
			return nil, fmt.Errorf("%s has no %s of the type that Go imports; run go generate", f.Module, f.Name)
		}
		m.Functions[i] = wasm.Function{Name: f.Module + "." + f.Name, Signature: f.Signature, Body: library.Functions[at].Body}
	}
	moved = make([]int, len(m.Functions))
	var ordered []wasm.Function
	for _, imported := range []bool{true, false} {
		for i, f := range m.Functions {
			if (f.Module != "") == imported {
				moved[i], ordered = len(ordered), append(ordered, f)
			}
		}
	}
	m.Functions = ordered
	for i, function := range m.Table {
		m.Table[i] = moved[function]
	}
	return moved, nil
}

// Go's convention, from cmd/internal/obj/wasm. A function takes the point to resume at, which is 0 for
// a call, and returns 1 if the goroutine is leaving the CPU. Arguments are on a stack in memory, and
// no local holds anything across a call, except a copy of that stack's pointer.
const (
	localPC  = 0
	localSP  = 1
	globalSP = 0
)

var (
	goSignature = wasm.Signature([]wasm.Type{wasm.I32}, []wasm.Type{wasm.I32})
	reloadSP    = []wasm.Instruction{wasm.GlobalGet.I(globalSP), wasm.LocalSet.I(localSP)}
)

// callee is what is known of a function that is called.
type callee struct {
	neverReturns bool
	recoveredAt  bool    // a recovered panic resumes just before the call
	allocates    bool    // it is new(T)
	instruction  wasm.Op // if not 0, what it does to its two arguments
}

var (
	neverReturn = strings.Fields(`gopanic throw fatal sigpanic panicBounds panicdivide panicshift panicwrap panicrangestate
		panicdottypeE panicdottypeI panicnildottype panicmakeslicelen panicmakeslicecap panicunsafeslicelen
		panicunsafeslicenilptr panicunsafestringlen panicunsafestringnilptr panicmem panicoverflow`)
	instructions = map[string]wasm.Op{"fmin32": wasm.F32Min, "fmax32": wasm.F32Max, "fmin64": wasm.F64Min, "fmax64": wasm.F64Max}
)

func calleeNamed(name string) callee {
	name, ok := strings.CutPrefix(name, "runtime.")
	if !ok {
		return callee{}
	}
	return callee{
		neverReturns: slices.Contains(neverReturn, name) || strings.HasPrefix(name, "goPanic"),
		recoveredAt:  name == "deferreturn", allocates: name == "newobject", instruction: instructions[name],
	}
}

// frameEventFunction stands in for the one allocation that Go's runtime makes each time a browser calls it. See package wakeup.
const frameEventFunction = "github.com_takt3d_takt_internal_base_wakeup.newEvent"

// tuner holds the function being tuned.
type tuner struct {
	callees       []callee
	newFrameEvent int
	body          wasm.Body
	spare         []wasm.Instruction
	scratch       int // the first of two 32-bit locals, or 0 until they are wanted
}

func (t *tuner) function(name string) {
	t.scratch = 0
	if name == "runtime.handleEvent" && t.newFrameEvent != 0 {
		for i := range t.body.Code {
			if in := &t.body.Code[i]; in.Op == wasm.Call && t.callees[in.A].allocates {
				in.A = int64(t.newFrameEvent)
			}
		}
	}
	t.rewrite(t.shorten)
	t.restructure()
}

// scratchLocals returns the first of two locals that hold nothing between rewritten sequences.
func (t *tuner) scratchLocals() int {
	if t.scratch == 0 {
		t.scratch = 1 + len(t.body.Locals)
		t.body.Locals = append(t.body.Locals, wasm.I32, wasm.I32)
	}
	return t.scratch
}

// anything is an immediate that matches any.
const anything = -1 << 62

// matches reports whether code starts with a pattern.
func matches(code []wasm.Instruction, pattern ...wasm.Instruction) bool {
	if len(code) < len(pattern) {
		return false
	}
	for i := range pattern {
		if p := &pattern[i]; code[i].Op != p.Op || p.A != anything && p.A != code[i].A {
			return false
		}
	}
	return true
}
