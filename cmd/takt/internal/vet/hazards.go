package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// exactMath are the functions of package math whose results IEEE 754 fixes.
var exactMath = strings.Fields(`Abs Ceil Copysign Dim FMA Float32bits Float32frombits Float64bits Float64frombits
	Floor Frexp Ilogb Inf IsInf IsNaN Ldexp Logb Max Min Mod Modf NaN Nextafter Nextafter32 Pow10 Remainder Round
	RoundToEven Signbit Sqrt Trunc`)

var (
	geomMath = strings.Fields("Acos Asin Atan Atan2 Cos Exp Log Pow Sin Sincos Tan")
	clocks   = strings.Fields("After AfterFunc NewTicker NewTimer Now Since Sleep Tick Until")
	// inPlace are the functions that write their first argument.
	inPlace = strings.Fields(`maps.Copy maps.DeleteFunc maps.Insert
		slices.Compact slices.CompactFunc slices.Delete slices.DeleteFunc slices.Insert slices.Replace slices.Reverse
		slices.Sort slices.SortFunc slices.SortStableFunc
		sort.Float64s sort.Ints sort.Slice sort.SliceStable sort.Sort sort.Stable sort.Strings`)
)

const (
	mapOrder   = "a map is ranged over in a random order; range over slices.Sorted(maps.Keys(m)), or use a slice"
	goroutines = "goroutines run in no fixed order; use a query's Parallel form"
	complexOps = "complex multiplication and division differ between CPUs; write out the parts, and round each product with float64(...)"
)

func (s *scanner) hazards(f *Function, n ast.Node, stack []ast.Node) {
	message := ""
	switch n := n.(type) {
	case *ast.RangeStmt:
		if _, isMap := s.info.TypeOf(n.X).Underlying().(*types.Map); isMap && n.Key != nil {
			s.report(f, n.X, Hazard{Message: mapOrder})
		}
	case *ast.GoStmt:
		message = goroutines
	case *ast.SelectStmt:
		message = "select chooses at random; pass values through the input frame"
	case *ast.SelectorExpr:
		if callee, ok := s.info.Uses[n.Sel].(*types.Func); ok && callee.Pkg() != nil {
			message = s.functionHazard(callee, n, stack)
		}
	case *ast.BinaryExpr:
		if s.info.Types[n].Value == nil && s.roundsAsComplex(n.X, n.Op, n.Y) {
			message = complexOps
		}
	case *ast.AssignStmt:
		for _, target := range n.Lhs {
			// Giving an alias another value writes nothing else.
			if name, ok := ast.Unparen(target).(*ast.Ident); !ok || s.aliases[s.object(name)] == nil {
				s.globalWrite(f, target)
			}
		}
		if s.roundsAsComplex(n.Lhs[0], n.Tok, n.Rhs[0]) {
			message = complexOps
		}
	case *ast.IncDecStmt:
		s.globalWrite(f, n.X)
	case *ast.CallExpr:
		if builtin, ok := typeutil.Callee(s.info, n).(*types.Builtin); ok && slices.Contains([]string{"clear", "copy", "delete"}, builtin.Name()) {
			s.globalWrite(f, n.Args[0])
		} else if callee := s.namedFunction(n.Fun); callee != nil && slices.Contains(inPlace, callee.FullName()) {
			s.globalWrite(f, n.Args[0])
		}
	}
	if message != "" {
		s.report(f, n, Hazard{Message: message})
	}
}

func (s *scanner) functionHazard(callee *types.Func, mention *ast.SelectorExpr, stack []ast.Node) string {
	path, name, isMethod := callee.Pkg().Path(), callee.Name(), callee.Signature().Recv() != nil
	isRandom := path == "math/rand" || path == "math/rand/v2"
	full := callee.Pkg().Name() + "." + name
	switch {
	case path == "math" && slices.Contains(geomMath, name):
		return full + " differs between CPUs; use geom." + name
	case path == "math" && !slices.Contains(exactMath, name), path == "math/cmplx",
		isRandom && (name == "NormFloat64" || name == "ExpFloat64"):
		return full + " differs between CPUs; build it from package geom's functions and math.Sqrt"
	case path == "time" && !isMethod && slices.Contains(clocks, name):
		return full + " reads the wall clock; use w.Tick(), w.Time() or an ecs.Timer"
	case isRandom && !isMethod && !strings.HasPrefix(name, "New"), path == "crypto/rand", full == "maphash.MakeSeed":
		return full + " is not seeded by the world; use w.Rand()"
	case path == "maps" && (name == "Keys" || name == "Values" || name == "All") && !s.isSorted(stack),
		full == "sync.Range", full == "reflect.MapRange", full == "reflect.MapKeys":
		return mapOrder
	case isMethod && name == "Go" && (path == "sync" || strings.HasSuffix(path, "/errgroup")):
		return goroutines
	case isMethod && (isRandom || path == "sync/atomic" && name != "Load" || strings.HasPrefix(callee.FullName(), "(*"+enginePath+"/geom.Rand)")):
		return s.globalMessage(mention.X)
	}
	return ""
}

// isSorted reports whether the call being scanned is the argument of slices.Sorted or its kin.
func (s *scanner) isSorted(stack []ast.Node) bool {
	if len(stack) < 2 {
		return false
	}
	outer, ok := stack[len(stack)-2].(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := typeutil.StaticCallee(s.info, outer)
	return callee != nil && strings.HasPrefix(callee.FullName(), "slices.Sorted")
}

func (s *scanner) globalWrite(f *Function, target ast.Expr) {
	if message := s.globalMessage(target); message != "" {
		s.report(f, target, Hazard{Message: message})
	}
}

// globalMessage describes a write to target, if it is or is part of a package-level variable.
func (s *scanner) globalMessage(target ast.Expr) string {
	if v := s.global(target); v != nil {
		return "the package-level variable " + v.Name() + " is written, and snapshots do not hold it; use a resource"
	}
	return ""
}

// roundsAsComplex reports whether x op y is complex arithmetic with sums of products in it. With a
// constant that is only real or only imaginary, one product of each sum is zero.
func (s *scanner) roundsAsComplex(x ast.Expr, op token.Token, y ast.Expr) bool {
	onAxis := func(e ast.Expr) bool {
		value := s.info.Types[e].Value
		return value != nil && (constant.Sign(constant.Real(value)) == 0 || constant.Sign(constant.Imag(value)) == 0)
	}
	multiplies, divides := op == token.MUL || op == token.MUL_ASSIGN, op == token.QUO || op == token.QUO_ASSIGN
	if !multiplies && !divides {
		return false
	}
	basic, ok := s.info.TypeOf(x).Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsComplex != 0 && !onAxis(y) && (divides || !onAxis(x))
}
