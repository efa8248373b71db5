package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// The compiler says which sums it fuses, and through which calls. This file only
// prepares the fix for each: a conversion of an operand, which Go may not fuse across.

const roundByHand = "round the product with float64(...) or float32(...)"

// site notes a sum or a call under the point by which the compiler knows it.
func (s *scanner) site(f *Function, n ast.Node) {
	if e, ok := n.(*ast.BinaryExpr); ok && isFloat(s.info.TypeOf(e)) && s.info.Types[e].Value == nil {
		f.HasFloats = true
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if (n.Op == token.ADD || n.Op == token.SUB) && isFloat(s.info.TypeOf(n)) {
			s.addSite(n.OpPos, n, nil, n.X, n.Y)
		} else if n.Op == token.MUL && isComplex(s.info.TypeOf(n)) {
			s.Sites[s.point(n.OpPos)] = Site{IsComplex: true}
		}
	case *ast.AssignStmt:
		f.HasFloats = f.HasFloats || n.Tok != token.ASSIGN && n.Tok != token.DEFINE && isFloat(s.info.TypeOf(n.Lhs[0]))
		if (n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN) && isFloat(s.info.TypeOf(n.Lhs[0])) {
			s.addSite(n.TokPos, n, n.Lhs[0], n.Lhs[0], n.Rhs[0])
		} else if n.Tok == token.MUL_ASSIGN && isComplex(s.info.TypeOf(n.Lhs[0])) {
			s.Sites[s.point(n.TokPos)] = Site{IsComplex: true}
		}
		for i := range min(len(n.Lhs), len(n.Rhs)) {
			if isFloat(s.info.TypeOf(n.Rhs[i])) {
				s.products[types.ExprString(n.Lhs[i])] = n.Tok == token.MUL_ASSIGN || n.Tok == token.QUO_ASSIGN || s.isProduct(n.Rhs[i])
			}
		}
	case *ast.IncDecStmt:
		if isFloat(s.info.TypeOf(n.X)) {
			s.addSite(n.TokPos, n, n.X, n.X)
		}
	case *ast.CallExpr:
		if !s.info.Types[n.Fun].IsType() {
			s.addSite(n.Lparen, n, nil, n.Args...)
		}
	}
}

// addSite rounds the operands that are likeliest to be the product. If they are not, the next
// pass of the fix rounds the others. updated is the operand that a statement also assigns to.
func (s *scanner) addSite(at token.Pos, n ast.Node, updated ast.Expr, operands ...ast.Expr) {
	operands = slices.DeleteFunc(slices.Clone(operands), func(e ast.Expr) bool { return !s.mayBeUnrounded(e) })
	site := Site{Hazard: Hazard{Place: s.place(n)}, HasProduct: slices.ContainsFunc(operands, s.isProduct)}
	for _, likely := range []func(ast.Expr) bool{
		s.isProduct,
		func(e ast.Expr) bool { return s.products[types.ExprString(ast.Unparen(e))] },
		func(e ast.Expr) bool { _, isCall := ast.Unparen(e).(*ast.CallExpr); return isCall },
		func(e ast.Expr) bool { return e != updated },
		func(e ast.Expr) bool { return !strings.Contains(types.ExprString(e), "(") }, // a call must not be made twice
	} {
		for _, e := range operands {
			if likely(e) {
				site.Fix = append(site.Fix, s.round(e, n, e == updated)...)
				site.Message = fmt.Sprintf("round it with %s(...), as takt vet -fix does", s.typeName(s.info.TypeOf(e)))
			}
		}
		if site.Fix != nil {
			break
		}
	}
	if site.Fix == nil {
		site.Message = roundByHand
	}
	site.Point = s.point(at) // the operator, which tells the sums of one line apart
	s.Sites[site.Point] = site
}

// round returns the edits that convert an operand of n to its own type.
func (s *scanner) round(operand ast.Expr, n ast.Node, updated bool) []Edit {
	name, at := s.typeName(s.info.TypeOf(operand)), s.place(operand)
	if _, ok := operand.(*ast.ParenExpr); ok && !updated {
		return []Edit{{at.Start, at.Start, name}}
	}
	if !updated {
		return []Edit{{at.Start, at.Start, name + "("}, {at.End, at.End, ")"}}
	}
	text := types.ExprString(operand)
	if strings.Contains(text, "(") {
		return nil
	}
	if step, ok := n.(*ast.IncDecStmt); ok {
		return []Edit{{at.End, s.place(n).End, fmt.Sprintf(" = %s(%s) %.1s 1", name, text, step.Tok)}}
	}
	update := n.(*ast.AssignStmt)
	right := s.place(update.Rhs[0])
	opening := fmt.Sprintf(" = %s(%s) %.1s ", name, text, update.Tok)
	if _, ok := update.Rhs[0].(*ast.BinaryExpr); ok {
		return []Edit{{at.End, right.Start, opening + "("}, {right.End, right.End, ")"}}
	}
	return []Edit{{at.End, right.Start, opening}}
}

// mayBeUnrounded is false of what cannot be a bare product: a constant, a conversion or a sum.
func (s *scanner) mayBeUnrounded(e ast.Expr) bool {
	switch inner := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if s.info.Types[inner.Fun].IsType() {
			return false
		}
	case *ast.BinaryExpr:
		if inner.Op == token.ADD || inner.Op == token.SUB {
			return false
		}
	}
	return isFloat(s.info.TypeOf(e)) && s.info.Types[e].Value == nil
}

// isProduct includes division by a constant, which the compiler may turn into a product.
func (s *scanner) isProduct(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return s.isProduct(e.X)
	case *ast.BinaryExpr:
		return e.Op == token.MUL || e.Op == token.QUO && s.info.Types[e.Y].Value != nil
	}
	return false
}

func isComplex(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsComplex != 0
}

func isFloat(t types.Type) bool {
	if t == nil {
		return false
	}
	if param, ok := t.(*types.TypeParam); ok {
		return strings.Contains(strings.ToLower(param.Constraint().Underlying().String()), "float")
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0
}

func (s *scanner) typeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == s.pkg {
			return ""
		}
		return p.Name()
	})
}
