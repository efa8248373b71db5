package vet

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"
)

// Go may fuse a product with a sum across statements and inlined calls, unless a
// conversion comes between. So the scanner notes where each product goes, and
// where each value is copied, and the search joins them up.

const fusable = "this product may be fused with a sum on some CPUs and not on others; round it with %s(...), as takt vet -fix does"

func (s *scanner) addFlow(from, to string) {
	if from != "" && to != "" {
		variable, _, _ := strings.Cut(from, " ")
		s.Flows[variable] = append(s.Flows[variable], Flow{from, to})
	}
}

func parameter(function string, i int) string { return fmt.Sprintf("%s#%d", function, i) }
func result(function string, i int) string    { return fmt.Sprintf("%s#result%d", function, i) }

const receiver = -1

func (s *scanner) signatureFlows(key string, signature *types.Signature) {
	if signature.Recv() != nil {
		s.addFlow(parameter(key, receiver), s.key(signature.Recv()))
	}
	for i := range signature.Params().Len() {
		s.addFlow(parameter(key, i), s.key(signature.Params().At(i)))
	}
	for i := range signature.Results().Len() {
		if v := signature.Results().At(i); v.Name() != "" {
			s.addFlow(s.key(v), result(key, i))
		}
	}
}

func isFloat(t types.Type) bool {
	if t == nil {
		return false
	}
	if param, ok := t.(*types.TypeParam); ok {
		return strings.Contains(param.Constraint().Underlying().String(), "float")
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0
}

// isExactFactor is true of a constant power of two: such a product is not rounded, so fusing changes nothing.
func (s *scanner) isExactFactor(e ast.Expr) bool {
	value := s.info.Types[e].Value
	if value == nil {
		return false
	}
	x, _ := constant.Float64Val(constant.ToFloat(value))
	fraction, _ := math.Frexp(math.Abs(x))
	return fraction == 0.5
}

func (s *scanner) flows(f *Function, function string, n ast.Node, stack []ast.Node) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if t := s.info.Types[n]; n.Op == token.MUL && t.Value == nil && isFloat(t.Type) && !s.isExactFactor(n.X) && !s.isExactFactor(n.Y) {
			name, at := s.typeName(t.Type), s.place(n)
			fix := []Edit{{at.Start, at.Start, name + "("}, {at.End, at.End, ")"}}
			if _, ok := stack[len(stack)-1].(*ast.ParenExpr); ok {
				start := s.place(stack[len(stack)-1]).Start
				fix = []Edit{{start, start, name}}
			}
			if to := s.destination(function, n, stack); to != "" {
				s.report(f, n, Hazard{Message: fmt.Sprintf(fusable, name), Fix: fix, FlowsTo: to})
			}
		}
	case *ast.AssignStmt:
		s.updateFlows(f, n)
	case *ast.IncDecStmt:
		s.addFlow(s.path(n.X), sum)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr, *ast.CallExpr:
		if e := n.(ast.Expr); mayHoldFloats(s.info.Types[e].Type) && s.info.Types[e].IsValue() {
			s.addFlow(s.path(e), s.destination(function, e, stack))
		}
	}
}

func mayHoldFloats(t types.Type) bool {
	if t == nil {
		return false
	}
	_, isBasic := t.Underlying().(*types.Basic)
	_, isFunc := t.Underlying().(*types.Signature)
	return isFloat(t) || !isBasic && !isFunc
}

// updateFlows handles x += y and x *= y.
func (s *scanner) updateFlows(f *Function, n *ast.AssignStmt) {
	target, t := n.Lhs[0], s.info.TypeOf(n.Lhs[0])
	switch {
	case !isFloat(t):
	case n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN:
		s.addFlow(s.path(target), sum)
	case n.Tok == token.MUL_ASSIGN && !s.isExactFactor(n.Rhs[0]) && s.path(target) != "":
		name, left, right := s.typeName(t), s.place(target), s.place(n.Rhs[0])
		opening, closing := fmt.Sprintf(" = %s(%s * ", name, types.ExprString(target)), ")"
		if _, ok := n.Rhs[0].(*ast.BinaryExpr); ok {
			opening, closing = opening+"(", "))"
		}
		h := Hazard{Message: fmt.Sprintf(fusable, name), FlowsTo: s.path(target)}
		if !strings.Contains(types.ExprString(target), "(") { // a call must not be made twice
			h.Fix = []Edit{{left.End, right.Start, opening}, {right.End, right.End, closing}}
		}
		s.report(f, n, h)
	}
}

func (s *scanner) typeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == s.pkg {
			return ""
		}
		return p.Name()
	})
}

// path returns where an expression's value is kept, or "" if it is computed.
func (s *scanner) path(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := s.info.ObjectOf(e).(*types.Var); ok && !v.IsField() {
			return s.key(v)
		}
	case *ast.SelectorExpr:
		if s.info.Selections[e] == nil {
			return s.path(e.Sel)
		}
		if owner := s.path(e.X); owner != "" {
			return owner + " " + e.Sel.Name
		}
	case *ast.IndexExpr:
		return s.path(e.X)
	case *ast.StarExpr:
		return s.path(e.X)
	case *ast.CallExpr:
		if callee := s.callee(e); callee != "" {
			return result(callee, 0)
		}
	}
	return ""
}

// callee returns the key of what a call calls, or "" for a conversion or a builtin.
func (s *scanner) callee(call *ast.CallExpr) string {
	if s.info.Types[call.Fun].IsType() || s.info.Types[call.Fun].IsBuiltin() {
		return ""
	}
	object := s.object(call.Fun)
	if object == nil || object.Pkg() != nil && object.Pkg().Path() == enginePath+"/geom" && s.pkg != object.Pkg() {
		return "" // geom rounds its arguments before it adds them, and its results
	}
	return s.key(object)
}

// destination returns the path that an expression's value goes to, or "" if it is used up.
func (s *scanner) destination(function string, e ast.Node, stack []ast.Node) string {
	if len(stack) == 0 {
		return ""
	}
	parent, above := stack[len(stack)-1], stack[:len(stack)-1]
	among := func(list []ast.Expr) int { return slices.IndexFunc(list, func(x ast.Expr) bool { return x == e }) }
	switch p := parent.(type) {
	case *ast.ParenExpr, *ast.UnaryExpr:
		return s.destination(function, p, above)
	case *ast.BinaryExpr:
		if (p.Op == token.ADD || p.Op == token.SUB) && isFloat(s.info.TypeOf(p)) {
			return sum
		}
	case *ast.AssignStmt:
		switch i := among(p.Rhs); {
		case i < 0:
		case p.Tok == token.ADD_ASSIGN || p.Tok == token.SUB_ASSIGN:
			return sum
		case p.Tok == token.ASSIGN || p.Tok == token.DEFINE:
			return s.path(p.Lhs[i])
		}
	case *ast.ValueSpec:
		if i := among(p.Values); i >= 0 {
			return s.path(p.Names[i])
		}
	case *ast.ReturnStmt:
		return result(function, among(p.Results))
	case *ast.CallExpr:
		if i, callee := among(p.Args), s.callee(p); i >= 0 && callee != "" {
			return parameter(callee, i)
		}
	case *ast.SelectorExpr:
		if selection := s.info.Selections[p]; p.X == e && selection != nil && selection.Kind() == types.MethodVal {
			if call, ok := above[len(above)-1].(*ast.CallExpr); ok && s.callee(call) != "" {
				return parameter(s.callee(call), receiver)
			}
		}
	case *ast.KeyValueExpr:
		if name, ok := p.Key.(*ast.Ident); ok && p.Value == e {
			return inField(s.destination(function, above[len(above)-1], above[:len(above)-1]), name.Name)
		}
	case *ast.CompositeLit:
		whole := s.destination(function, p, above)
		if fields, ok := s.info.TypeOf(p).Underlying().(*types.Struct); ok && among(p.Elts) >= 0 {
			return inField(whole, fields.Field(among(p.Elts)).Name())
		}
		return whole
	}
	return ""
}

func inField(path, field string) string {
	if path == "" {
		return ""
	}
	return path + " " + field
}
