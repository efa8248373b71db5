package vet

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A call through an interface is taken to reach every method of that name in a scope. The game is one scope, each
// library is one, and so are the standard library's interfaces. With one scope for all libraries, any Reset
// would lead to every other.
const (
	gameScope     = "game"
	standardScope = "std"
)

// methodKey stands for every method that a call through an interface might reach.
func methodKey(method *types.Func, scope string) string {
	signature := method.Signature()
	return fmt.Sprintf("method.%s.%s/%d/%d", scope, method.Id(), signature.Params().Len(), signature.Results().Len())
}

func isMethodKey(key string) bool { return strings.HasPrefix(key, "method.") }

// libraryOf returns a package's repository, which is the start of its path.
func libraryOf(pkg *types.Package) string {
	if pkg == nil {
		return standardScope
	}
	parts := strings.Split(pkg.Path(), "/")
	switch parts[0] {
	case "github.com", "gitlab.com", "codeberg.org", "bitbucket.org", "golang.org":
		return strings.Join(parts[:min(len(parts), 3)], "/")
	}
	if !strings.Contains(parts[0], ".") {
		return standardScope
	}
	return strings.Join(parts[:min(len(parts), 2)], "/")
}

// scopeCalled is where this package's call of an interface's method leads.
func (s *scanner) scopeCalled(method *types.Func) string {
	if !s.foreign {
		return gameScope
	}
	return libraryOf(method.Pkg())
}

// scopesServed are those whose calls may reach a method: its own, and that of each imported interface that it helps to implement.
func (s *scanner) scopesServed(method *types.Func) []string {
	if method.Signature().Recv() == nil {
		return nil
	}
	scopes := []string{gameScope}
	if s.foreign {
		scopes = []string{libraryOf(s.pkg), standardScope}
	}
	receiver := method.Signature().Recv().Type()
	if _, ok := receiver.(*types.Pointer); !ok {
		receiver = types.NewPointer(receiver)
	}
	for _, name := range s.imported {
		i := name.Type().Underlying().(*types.Interface)
		if declared, _, _ := types.LookupFieldOrMethod(i, false, s.pkg, method.Name()); declared != nil && types.Implements(receiver, i) {
			scopes = append(scopes, libraryOf(declared.Pkg()))
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// importedInterfaces returns the interfaces by which a plugin or a library may call a package.
func importedInterfaces(pkg *types.Package) (found []*types.TypeName) {
	for _, imported := range pkg.Imports() {
		if libraryOf(imported) == standardScope {
			continue
		}
		for _, name := range imported.Scope().Names() {
			if declared, ok := imported.Scope().Lookup(name).(*types.TypeName); ok && types.IsInterface(declared.Type()) {
				found = append(found, declared)
			}
		}
	}
	return found
}

// isStandardInterfaceMethod leaves out such methods as Error and Write, which nearly anything might have.
func isStandardInterfaceMethod(object types.Object) bool {
	method, ok := object.(*types.Func)
	return ok && method.Signature().Recv() != nil && types.IsInterface(method.Signature().Recv().Type()) &&
		(method.Pkg() == nil || slices.Contains([]string{"io", "io/fs", "fmt", "encoding", "image", "hash", "reflect"}, method.Pkg().Path()))
}
