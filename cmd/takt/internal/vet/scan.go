package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const (
	enginePath     = "github.com/takt3d/takt"
	fixedDirective = "//takt:fixed"
	allowDirective = "//takt:allow"
)

// trusted reports whether a package is machinery whose tests vouch for it: it
// reads clocks and starts goroutines in ways that never reach the state.
func trusted(path string) bool {
	rest, ok := strings.CutPrefix(path, enginePath+"/")
	return ok && slices.Contains([]string{
		"ecs", "input", "profile", "internal/core/store", "internal/base/pool", "internal/core/value", "internal/core/paged",
	}, rest)
}

// scanner builds the graph of one package.
type scanner struct {
	*Graph
	fset    *token.FileSet
	pkg     *types.Package
	info    *types.Info
	foreign bool         // the package is not in the main module
	waived  map[int]bool // lines of the present file
	// aliases has what each local variable was last given, in the order of the source, if that is
	// a named function or a reference into a package-level variable.
	aliases map[types.Object]types.Object
}

func scanPackage(fset *token.FileSet, pkg *types.Package, info *types.Info, files []*ast.File, foreign bool) *Graph {
	s := &scanner{Graph: newGraph(), fset: fset, pkg: pkg, info: info, foreign: foreign, aliases: map[types.Object]types.Object{}}
	if trusted(pkg.Path()) {
		return s.Graph
	}
	allFixed := slices.ContainsFunc(files, func(f *ast.File) bool { return hasDirective(f.Doc, fixedDirective) })
	for _, file := range files {
		if strings.HasSuffix(fset.File(file.Pos()).Name(), "_test.go") {
			continue
		}
		s.findWaivers(file)
		for _, decl := range file.Decls {
			switch d := decl.(type) {
			case *ast.FuncDecl:
				s.declaration(d, allFixed && d.Name.Name != "init")
			case *ast.GenDecl:
				s.body(new(Function), "", d)
			}
		}
	}
	return s.Graph
}

func hasDirective(doc *ast.CommentGroup, directive string) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, directive) })
}

// findWaivers notes the line that each waiver ends, or else the line below it.
func (s *scanner) findWaivers(file *ast.File) {
	code := map[int]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); n == nil || isComment {
			return false
		}
		code[s.fset.Position(n.Pos()).Line] = true
		return true
	})
	s.waived = map[int]bool{}
	for _, group := range file.Comments {
		for _, c := range group.List {
			if line := s.fset.Position(c.Pos()).Line; strings.Contains(c.Text, allowDirective) && code[line] {
				s.waived[line] = true
			} else if strings.HasPrefix(c.Text, allowDirective) {
				s.waived[line+1] = true
			}
		}
	}
}

func (s *scanner) place(n ast.Node) Place {
	start := s.fset.Position(n.Pos())
	return Place{start.Filename, start.Line, start.Column, start.Offset, s.fset.Position(n.End()).Offset}
}

func (s *scanner) report(f *Function, n ast.Node, h Hazard) {
	if h.Place = s.place(n); !s.waived[h.Line] {
		f.Hazards = append(f.Hazards, h)
	}
}

// key names a function, a variable or a function literal across packages.
func (s *scanner) key(object types.Object) string {
	switch o := object.(type) {
	case *types.Func:
		if recv := o.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
			return s.methodKey(o)
		}
		return strings.ReplaceAll(o.Origin().FullName(), " ", "")
	case *types.Var:
		if o.IsField() || o.Kind() == types.PackageVar {
			return o.Pkg().Path() + "." + o.Kind().String() + "." + o.Name()
		}
	}
	return s.keyAt(object.Pos())
}

func (s *scanner) keyAt(pos token.Pos) string { return fmt.Sprintf("%s@%d", s.pkg.Path(), pos) }

// methodKey stands for every method that a call through an interface might reach.
// The game's calls are taken to reach the game's methods, and libraries' theirs.
func (s *scanner) methodKey(method *types.Func) string {
	signature := method.Signature()
	return fmt.Sprintf("method.%t.%s/%d/%d", s.foreign, method.Id(), signature.Params().Len(), signature.Results().Len())
}

// made is the key of the functions that a function makes or returns.
func made(key string) string { return key + "#made" }

func (s *scanner) declaration(d *ast.FuncDecl, fixed bool) {
	object, ok := s.info.Defs[d.Name].(*types.Func)
	if !ok || d.Body == nil {
		return
	}
	key := s.key(object)
	self := Use{s.place(d.Name), key}
	if fixed || hasDirective(d.Doc, fixedDirective) {
		s.Roots = append(s.Roots, self)
	}
	if d.Recv != nil {
		implementations := s.function(s.methodKey(object))
		implementations.Uses = append(implementations.Uses, self)
	}
	s.signatureFlows(key, object.Signature())
	s.body(s.function(key), key, d.Body)
}

// body scans the code of the function with a key.
func (s *scanner) body(f *Function, key string, code ast.Node) {
	ast.PreorderStack(code, nil, func(n ast.Node, stack []ast.Node) bool {
		s.hazards(f, n, stack)
		s.flows(f, key, n, stack)
		switch n := n.(type) {
		case *ast.FuncLit:
			literal := s.keyAt(n.Pos())
			s.use(f, n, literal)
			s.signatureFlows(literal, s.info.TypeOf(n).(*types.Signature))
			s.body(s.function(literal), literal, n.Body)
			return false
		case *ast.Ident:
			if object := s.info.Uses[n]; isFunction(object) && !isStandardInterfaceMethod(object) {
				s.use(f, n, s.key(object))
			}
		case *ast.CallExpr:
			s.registration(n)
		case *ast.ReturnStmt:
			for _, result := range n.Results {
				s.holds(made(key), result)
			}
		case *ast.AssignStmt:
			for i := range min(len(n.Lhs), len(n.Rhs)) {
				s.assigned(n.Lhs[i], n.Rhs[i])
				s.alias(n.Lhs[i], n.Rhs[i])
			}
		case *ast.ValueSpec:
			for i := range min(len(n.Names), len(n.Values)) {
				s.assigned(n.Names[i], n.Values[i])
				s.alias(n.Names[i], n.Values[i])
			}
		case *ast.RangeStmt:
			s.ranged(n)
		case *ast.KeyValueExpr:
			s.assigned(n.Key, n.Value)
		}
		return true
	})
}

func isFunction(object types.Object) bool {
	switch object.(type) {
	case *types.Func, *types.Var:
		_, ok := object.Type().Underlying().(*types.Signature)
		return ok
	}
	return false
}

// isStandardInterfaceMethod leaves out such methods as Error and Write, which nearly anything might have.
func isStandardInterfaceMethod(object types.Object) bool {
	method, ok := object.(*types.Func)
	return ok && method.Signature().Recv() != nil && types.IsInterface(method.Signature().Recv().Type()) &&
		(method.Pkg() == nil || slices.Contains([]string{"io", "io/fs", "fmt", "encoding", "image", "hash"}, method.Pkg().Path()))
}

func (s *scanner) use(f *Function, n ast.Node, key string) {
	if at := s.place(n); !s.waived[at.Line] {
		f.Uses = append(f.Uses, Use{at, key})
	}
}

func (s *scanner) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return s.info.ObjectOf(e)
	case *ast.SelectorExpr:
		return s.info.ObjectOf(e.Sel)
	case *ast.IndexExpr:
		return s.object(e.X)
	case *ast.IndexListExpr:
		return s.object(e.X)
	}
	return nil
}

// functionIn returns the key of the function that an expression gives, or "".
func (s *scanner) functionIn(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.FuncLit:
		return s.keyAt(e.Pos())
	case *ast.CallExpr:
		if _, ok := s.info.TypeOf(e).Underlying().(*types.Signature); ok && s.object(e.Fun) != nil {
			return made(s.key(s.object(e.Fun)))
		}
	default:
		if object := s.object(e); isFunction(object) {
			return s.key(object)
		}
	}
	return ""
}

func (s *scanner) holds(key string, value ast.Expr) {
	if held := s.functionIn(value); held != "" {
		s.use(s.function(key), value, held)
	}
}

func (s *scanner) assigned(target, value ast.Expr) {
	object := s.object(target)
	if isFunction(object) {
		s.holds(s.key(object), value)
	} else if list, ok := object.(*types.Var); ok && isFunctionList(list.Type()) {
		s.holdsElements(elements(s.key(list)), value)
	}
}
