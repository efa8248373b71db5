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
	foreign bool // the package is not in the main module
	// imported has the interfaces that imports outside the standard library declare.
	imported []*types.TypeName
	// products has the variables, as written, that were last given a product.
	products map[string]bool
	// aliases has what each local variable was last given, in the order of the source, if that is
	// a named function or a reference into a package-level variable.
	aliases map[types.Object]types.Object
}

func scanPackage(fset *token.FileSet, pkg *types.Package, info *types.Info, files []*ast.File, foreign bool) *Graph {
	s := &scanner{Graph: newGraph(), fset: fset, pkg: pkg, info: info, foreign: foreign, aliases: map[types.Object]types.Object{}}
	if trusted(pkg.Path()) {
		return s.Graph
	}
	s.imported, s.products = importedInterfaces(pkg), map[string]bool{}
	allFixed := slices.ContainsFunc(files, func(f *ast.File) bool { return hasDirective(f.Doc, fixedDirective) })
	for _, file := range files {
		if strings.HasSuffix(fset.File(file.Pos()).Name(), "_test.go") {
			continue
		}
		if pkg.Path() == namedFiles {
			s.NamedFiles = append(s.NamedFiles, fset.Position(file.Package).Filename)
		}
		s.findWaivers(file)
		for _, decl := range file.Decls {
			switch d := decl.(type) {
			case *ast.FuncDecl:
				s.declaration(d, allFixed && d.Name.Name != "init")
			case *ast.GenDecl:
				s.variables(d)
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
	for _, group := range file.Comments {
		for _, c := range group.List {
			if at := s.place(c); strings.Contains(c.Text, allowDirective) && code[at.Line] {
				s.Waived[Point{File: at.File, Line: at.Line}] = true
			} else if strings.HasPrefix(c.Text, allowDirective) {
				s.Waived[Point{File: at.File, Line: at.Line + 1}] = true
			}
		}
	}
}

func (s *scanner) place(n ast.Node) Place {
	start := s.fset.Position(n.Pos())
	return Place{Point{start.Filename, start.Line, start.Column}, start.Offset, s.fset.Position(n.End()).Offset}
}

// point gives a position as the compiler logs it.
func (s *scanner) point(pos token.Pos) Point {
	at := s.fset.PositionFor(pos, false)
	return Point{at.Filename, at.Line, at.Column}
}

func (s *scanner) report(f *Function, n ast.Node, h Hazard) {
	h.Place = s.place(n)
	if !s.isWaived(h.Point) {
		f.Hazards = append(f.Hazards, h)
	}
}

// key names a function, a variable or a function literal across packages.
func (s *scanner) key(object types.Object) string {
	switch o := object.(type) {
	case *types.Func:
		if recv := o.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
			return methodKey(o, s.scopeCalled(o))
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

// made is the key of the functions that a function makes or returns.
func made(key string) string { return key + "#made" }

func (s *scanner) declaration(d *ast.FuncDecl, fixed bool) {
	object, ok := s.info.Defs[d.Name].(*types.Func)
	if !ok || d.Body == nil {
		return
	}
	key := s.key(object)
	if d.Recv == nil && d.Name.Name == "init" { // there may be many
		key = s.keyAt(d.Pos())
		s.Initialisers = append(s.Initialisers, key)
	}
	self := Use{s.place(d.Name), key}
	if fixed || hasDirective(d.Doc, fixedDirective) {
		s.Roots = append(s.Roots, Root{self, s.pkg.Path()})
	}
	for _, scope := range s.scopesServed(object) {
		implementations := s.function(methodKey(object, scope))
		implementations.Uses = append(implementations.Uses, self)
	}
	clear(s.products)
	s.body(key, d, d.Body)
}

// variables scans the initialisers of package-level variables, each as a function that writes them.
func (s *scanner) variables(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		if values, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.VAR && len(values.Values) > 0 {
			key := s.keyAt(spec.Pos())
			s.Initialisers = append(s.Initialisers, key)
			f := s.body(key, spec, spec)
			for _, name := range values.Names {
				f.Writes = append(f.Writes, s.key(s.info.Defs[name]))
			}
		}
	}
}

// body scans the code within the whole of the function with a key.
func (s *scanner) body(key string, whole, code ast.Node) *Function {
	f := s.function(key)
	f.Package, f.Place, f.From, f.To = s.pkg.Path(), s.place(whole), s.point(whole.Pos()), s.point(whole.End())
	ast.PreorderStack(code, nil, func(n ast.Node, stack []ast.Node) bool {
		s.hazards(f, n, stack)
		s.site(f, n)
		switch n := n.(type) {
		case *ast.FuncLit:
			literal := s.keyAt(n.Pos())
			s.use(f, n, literal)
			s.body(literal, n, n.Body)
			return false
		case *ast.Ident:
			if object := s.info.Uses[n]; isFunction(object) && !isStandardInterfaceMethod(object) {
				s.use(f, n, s.key(object))
			}
			if v, ok := s.info.Uses[n].(*types.Var); ok && v.Kind() == types.PackageVar && !s.isWaived(s.place(n).Point) {
				f.Reads = append(f.Reads, Use{s.place(n), s.key(v)})
			}
		case *ast.ExprStmt:
			s.mayFill(f, n.X)
		case *ast.CallExpr:
			s.registration(n)
			s.runs(f, n)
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
	return f
}

// runs notes what a call is likely to run before it returns. Initialisers are followed only
// this way, since they also store many functions that are for frames.
func (s *scanner) runs(f *Function, call *ast.CallExpr) {
	for _, e := range append([]ast.Expr{call.Fun}, call.Args...) {
		v, isVariable := s.object(e).(*types.Var)
		if key := s.functionIn(e); key != "" && !isMethodKey(key) && (!isVariable || !v.IsField()) && !s.isWaived(s.place(e).Point) {
			f.Runs = append(f.Runs, Use{s.place(e), key})
		}
	}
}

// mayFill takes a call whose result is unused to write the package-level variables that it is given references to.
func (s *scanner) mayFill(f *Function, statement ast.Expr) {
	call, ok := statement.(*ast.CallExpr)
	if !ok {
		return
	}
	given := slices.DeleteFunc(slices.Clone(call.Args), func(arg ast.Expr) bool { return !isReference(s.info.TypeOf(arg)) })
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		given = append(given, method.X)
	}
	for _, e := range given {
		if v := s.global(e); v != nil {
			f.Writes = append(f.Writes, s.key(v))
		}
	}
}

func isFunction(object types.Object) bool {
	switch object.(type) {
	case *types.Func, *types.Var:
		_, ok := object.Type().Underlying().(*types.Signature)
		return ok
	}
	return false
}

func (s *scanner) use(f *Function, n ast.Node, key string) {
	if at := s.place(n); !s.isWaived(at.Point) {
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
