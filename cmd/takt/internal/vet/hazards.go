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
			s.report(f, n.X, Hazard{Message: mapOrder, OnlyOnTicks: s.onlyFillsMaps(n.Body)})
		}
	case *ast.GoStmt:
		message = goroutines
	case *ast.SelectStmt:
		message = "select chooses at random; pass values through the input frame"
	case *ast.SelectorExpr:
		if callee, ok := s.info.Uses[n.Sel].(*types.Func); ok && callee.Pkg() != nil {
			message = s.functionHazard(callee, stack)
			if changesReceiver(callee) {
				s.globalWrite(f, n.X)
			}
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

func (s *scanner) functionHazard(callee *types.Func, stack []ast.Node) string {
	path, name, isMethod := callee.Pkg().Path(), callee.Name(), callee.Signature().Recv() != nil
	isRandom, full := isRandomPackage(path), callee.Pkg().Name()+"."+name
	switch {
	case path == "math" && slices.Contains(geomMath, name):
		return full + " differs between CPUs; use geom." + name
	case path == "math" && !slices.Contains(exactMath, name), path == "math/cmplx",
		isRandom && (name == "NormFloat64" || name == "ExpFloat64"):
		return full + " differs between CPUs; build it from package geom's functions and math.Sqrt"
	case path == "time" && !isMethod && slices.Contains(clocks, name):
		return full + " reads the wall clock; use w.Tick(), w.Time() or an ecs.Timer"
	case isRandom && !isMethod && !strings.HasPrefix(name, "New"), path == "crypto/rand":
		return full + " is not seeded by the world; use w.Rand()"
	case path == "hash/maphash":
		return full + " gives other results in each process; use hash/fnv"
	case full == "runtime.NumCPU", full == "runtime.GOMAXPROCS",
		callee.FullName() == "(*"+enginePath+"/ecs.World).Workers":
		return name + "() differs between machines, so no result may depend on it"
	case path == "maps" && (name == "Keys" || name == "Values" || name == "All") && !s.isSorted(stack),
		full == "sync.Range", full == "reflect.MapRange", full == "reflect.MapKeys":
		return mapOrder
	case isMethod && name == "Go" && (path == "sync" || strings.HasSuffix(path, "/errgroup")):
		return goroutines
	}
	return ""
}

func isRandomPackage(path string) bool { return path == "math/rand" || path == "math/rand/v2" }

// changesReceiver knows the methods of generators and atomics.
func changesReceiver(callee *types.Func) bool {
	path := callee.Pkg().Path()
	return callee.Signature().Recv() != nil && (isRandomPackage(path) || path == "sync/atomic" && callee.Name() != "Load" ||
		strings.HasPrefix(callee.FullName(), "(*"+enginePath+"/geom.Rand)"))
}

// onlyFillsMaps is true of a loop such as an initialiser has to invert a map.
func (s *scanner) onlyFillsMaps(body *ast.BlockStmt) bool {
	if len(body.List) != 1 {
		return false
	}
	assignment, ok := body.List[0].(*ast.AssignStmt)
	if !ok || assignment.Tok != token.ASSIGN {
		return false
	}
	target, indexes := assignment.Lhs[0].(*ast.IndexExpr)
	if _, calls := assignment.Rhs[0].(*ast.CallExpr); calls || !indexes {
		return false
	}
	_, isMap := s.info.TypeOf(target.X).Underlying().(*types.Map)
	return isMap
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

// globalWrite notes a write to target, if it is or is part of a package-level variable.
func (s *scanner) globalWrite(f *Function, target ast.Expr) {
	if v := s.global(target); v != nil {
		f.Writes = append(f.Writes, s.key(v))
		message := "the package-level variable " + v.Name() + " is written, and snapshots do not hold it; use a resource"
		s.report(f, target, Hazard{Message: message, OnlyOnTicks: true})
	}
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
	return isComplex(s.info.TypeOf(x)) && !onAxis(y) && (divides || !onAxis(x))
}
