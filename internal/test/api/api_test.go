// Package api tests that the exported API only ever grows.
package api

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/takttest"
)

// describer lists a package's API, one promise to a line.
type describer struct {
	pkg   *types.Package
	lines []string
}

// text prints a type without the names of parameters, which callers do not depend on.
func (d *describer) text(t types.Type) string {
	if s, ok := t.(*types.Signature); ok {
		list := func(tuple *types.Tuple, variadic bool) string {
			var parts []string
			for v := range tuple.Variables() {
				parts = append(parts, d.text(v.Type()))
			}
			if last := len(parts) - 1; variadic {
				parts[last] = "..." + strings.TrimPrefix(parts[last], "[]")
			}
			return "(" + strings.Join(parts, ", ") + ")"
		}
		return strings.TrimSuffix("func"+d.parameters(s.TypeParams())+list(s.Params(), s.Variadic())+" "+list(s.Results(), false), " ()")
	}
	return types.TypeString(t, func(p *types.Package) string {
		if strings.Contains(p.Path(), "/internal/") {
			return "internal/" + p.Name()
		}
		if strings.Contains(p.Path(), "/systems/") {
			return "systems" // a type may move among those packages, behind its alias
		}
		return p.Name()
	})
}

func (d *describer) parameters(list *types.TypeParamList) string {
	var parts []string
	for p := range list.TypeParams() {
		parts = append(parts, p.String()+" "+d.text(p.Constraint()))
	}
	if parts == nil {
		return ""
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (d *describer) add(name, format string, args ...any) {
	d.lines = append(d.lines, d.pkg.Name()+"."+name+" "+fmt.Sprintf(format, args...))
}

func (d *describer) object(o types.Object) {
	switch o := o.(type) {
	case *types.Const:
		d.add(o.Name(), "const %s = %s", d.text(o.Type()), o.Val())
	case *types.Var:
		d.add(o.Name(), "var %s", d.text(o.Type()))
	case *types.Func:
		d.add(o.Name(), "%s", d.text(o.Type()))
	case *types.TypeName:
		d.named(o.Name(), types.Unalias(o.Type()))
	}
}

func (d *describer) named(name string, t types.Type) {
	kind := d.text(t.Underlying())
	if fields, ok := t.Underlying().(*types.Struct); ok {
		kind = "struct"
		for f := range fields.Fields() {
			if f.Exported() {
				d.add(name+"."+f.Name(), "field %s", d.text(f.Type()))
			}
		}
	}
	if n, ok := t.(*types.Named); ok {
		kind = strings.TrimSpace(d.parameters(n.TypeParams()) + " " + kind)
	}
	d.add(name, "type %s", kind)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if o := method.Obj(); o.Exported() {
			receiver := "pointer"
			if types.NewMethodSet(t).Lookup(o.Pkg(), o.Name()) != nil {
				receiver = "value"
			}
			d.add(name+"."+o.Name(), "%s %s", receiver, d.text(o.Type()))
		}
	}
}

func publicPackages(t *testing.T, root string) (public []*types.Package) {
	all, err := packages.Load(&packages.Config{Dir: root, Mode: packages.NeedName | packages.NeedTypes}, "./...")
	if err != nil || packages.PrintErrors(all) > 0 {
		t.Fatal("cannot load the packages:", err)
	}
	for _, p := range all {
		// The demos are programs that the command links, and no library.
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal") || strings.Contains(p.PkgPath, "/demos") {
			continue
		}
		public = append(public, p.Types)
	}
	return public
}

func currentAPI(t *testing.T, root string) (lines []string) {
	for _, p := range publicPackages(t, root) {
		d := describer{pkg: p}
		for _, name := range p.Scope().Names() {
			if o := p.Scope().Lookup(name); o.Exported() {
				d.object(o)
			}
		}
		lines = append(lines, d.lines...)
	}
	slices.Sort(lines)
	return lines
}

// promise leaves out the value of a number that is meant to rise.
func promise(line string) string {
	if name, _, _ := strings.Cut(line, " "); strings.HasSuffix(name, ".Revision") || strings.HasSuffix(name, ".Version") {
		line, _, _ = strings.Cut(line, " = ")
	}
	return line
}

func TestTheAPIKeepsEveryPromise(t *testing.T) {
	root := testenv.Root(t)
	path, current := filepath.Join(root, "api.txt"), currentAPI(t, root)
	for i := range current {
		current[i] = promise(current[i])
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range recorded {
		if !slices.Contains(current, line) {
			t.Errorf("programs that use this no longer compile: %s", line)
		}
	}
	if os.Getenv(takttest.UpdateVariable) == "1" && !t.Failed() {
		if err := os.WriteFile(path, []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range current {
		if !slices.Contains(recorded, line) {
			t.Errorf("this is new; if it is meant for good, record it with %s=1 go test ./internal/test/api: %s", takttest.UpdateVariable, line)
		}
	}
}
