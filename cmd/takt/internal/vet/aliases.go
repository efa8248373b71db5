package vet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// alias notes that a local variable is given source, or an element of it.
func (s *scanner) alias(target, source ast.Expr) {
	_, isName := ast.Unparen(target).(*ast.Ident)
	local, ok := s.object(target).(*types.Var)
	if !isName || !ok || local.IsField() || local.Kind() == types.PackageVar {
		return
	}
	if function := s.namedFunction(source); function != nil {
		s.aliases[local] = function
	} else if global := s.global(source); global != nil && isReference(local.Type()) {
		s.aliases[local] = global
	} else {
		delete(s.aliases, local)
	}
}

// ranged gives a loop's variable the elements of what it ranges over.
func (s *scanner) ranged(loop *ast.RangeStmt) {
	if loop.Value == nil || elementOf(s.info.TypeOf(loop.X)) == nil {
		return
	}
	if object := s.object(loop.Value); isFunction(object) {
		s.holdsElements(s.key(object), loop.X)
	}
	s.alias(loop.Value, loop.X)
}

// namedFunction returns the declared function or method that an expression names, or nil.
func (s *scanner) namedFunction(e ast.Expr) *types.Func {
	object := s.object(e)
	if alias := s.aliases[object]; alias != nil {
		object = alias
	}
	function, _ := object.(*types.Func)
	return function
}

func isReference(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return false
}

// global returns the package-level variable that an expression is, is part of or refers into; or nil.
func (s *scanner) global(e ast.Expr) *types.Var {
	object := s.object(e)
	if alias := s.aliases[object]; alias != nil {
		object = alias
	}
	if v, ok := object.(*types.Var); ok && v.Kind() == types.PackageVar {
		return v
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return s.global(e.X)
	case *ast.IndexExpr:
		return s.global(e.X)
	case *ast.SliceExpr:
		return s.global(e.X)
	case *ast.StarExpr:
		return s.global(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return s.global(e.X)
		}
	case *ast.CallExpr:
		converts := s.info.Types[e.Fun].IsType() && isReference(s.info.TypeOf(e.Args[0]))
		if callee := s.namedFunction(e.Fun); converts || callee != nil && callee.FullName() == "sort.Reverse" {
			return s.global(e.Args[0])
		}
	}
	return nil
}

// elementOf returns the type that a slice, an array or a map holds, or nil.
func elementOf(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return t.Elem()
	case *types.Array:
		return t.Elem()
	case *types.Map:
		return t.Elem()
	}
	return nil
}

func isFunctionList(t types.Type) bool {
	t = elementOf(t)
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

// elements is the key of the functions in a list.
func elements(key string) string { return key + "#elements" }

// holdsElements makes a key stand for each function in a list.
func (s *scanner) holdsElements(key string, list ast.Expr) {
	switch list := ast.Unparen(list).(type) {
	case *ast.CompositeLit:
		for _, element := range list.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element = pair.Value
			}
			s.holds(key, element)
		}
	case *ast.CallExpr:
		if builtin, ok := s.object(list.Fun).(*types.Builtin); ok && builtin.Name() == "append" {
			for _, arg := range list.Args {
				s.holds(key, arg)
				s.holdsElements(key, arg)
			}
		}
	case *ast.Ident, *ast.SelectorExpr:
		if v, ok := s.object(list).(*types.Var); ok && isFunctionList(v.Type()) {
			s.use(s.function(key), list, elements(s.key(v)))
		}
	}
}
