package store

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/internal/core/value"
)

// A type's name is data: files hold it, and it decides hashes and the order of tables.

// stockPackage gives its name to the types of every package below it. Those are
// one set of stock components to a game, and a type that moves among them keeps its name.
const stockPackage = "github.com/takt3d/takt/systems"

var stockSubpackage = regexp.MustCompile(regexp.QuoteMeta(stockPackage) + `(/\w+)+`)

func savedPackage(pkgPath string) string {
	return stockSubpackage.ReplaceAllLiteralString(pkgPath, stockPackage)
}

// savedName is t.String(), but for the stock packages.
func savedName(t reflect.Type) string {
	if t.Name() != "" {
		name := t.String()
		if savedPackage(t.PkgPath()) == stockPackage {
			name = path.Base(stockPackage) + "." + t.Name()
		}
		return savedPackage(name) // type arguments have whole paths
	}
	switch t.Kind() {
	case reflect.Slice:
		return "[]" + savedName(t.Elem())
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), savedName(t.Elem()))
	case reflect.Map:
		return "map[" + savedName(t.Key()) + "]" + savedName(t.Elem())
	}
	return t.String()
}

func (t *Type) setName(name, pkgPath string) {
	t.Name, t.nameHash, t.qualified = name, xxh3.HashString(name), name+" ("+pkgPath+")"
}

// Pin gives a type the name that it had in a release, in place of its own. Call it from an init function.
func (t *Type) Pin(name string) { t.rename(name, t.Type.PkgPath()) }

// NameAfter gives a wrapper the name of the type that it wraps.
func (t *Type) NameAfter(wrapped reflect.Type) { t.rename(savedName(wrapped), wrapped.PkgPath()) }

func (t *Type) rename(name, pkgPath string) {
	registry.Lock()
	defer registry.Unlock()
	if t.Name != name {
		t.setName(name, savedPackage(pkgPath))
		t.listAs(t.Name, t.qualified)
	}
}

// splitName takes apart a name from a file. The path is empty unless it is qualified.
func splitName(stored string) (name, pkgPath string) {
	if i := strings.LastIndex(stored, " ("); i >= 0 && strings.HasSuffix(stored, ")") {
		return stored[:i], stored[i+2 : len(stored)-1]
	}
	return stored, ""
}

func byName(a, b *Type) int {
	if a == b {
		return 0
	}
	if order := cmp.Compare(a.Name, b.Name); order != 0 {
		return order
	}
	return cmp.Compare(a.qualified, b.qualified)
}

// listAs needs the registry's lock.
func (t *Type) listAs(names ...string) {
	if registry.byName == nil {
		registry.byName = map[string][]*Type{}
	}
	for _, name := range names {
		if !slices.Contains(registry.byName[name], t) {
			registry.byName[name] = append(registry.byName[name], t)
		}
	}
}

// UniqueName returns the name under which files hold the type. That is Name, unless
// another package has a type of that name: then it is like "nav.Agent (game/air/nav)".
func (t *Type) UniqueName() string {
	if t.standsIn != nil {
		return t.standsIn.storedName
	}
	registry.Lock()
	defer registry.Unlock()
	for _, other := range registry.byName[t.Name] {
		if other.Name == t.Name && other.qualified != t.qualified {
			return t.qualified
		}
	}
	return t.Name
}

// Formerly records names under which files may hold the type.
func (t *Type) Formerly(names ...string) {
	registry.Lock()
	defer registry.Unlock()
	t.former = append(t.former, names...)
	t.listAs(names...)
}

// Retire records names of types that files may hold and the program no longer has.
func Retire(names ...string) {
	registry.Lock()
	defer registry.Unlock()
	registry.retired = append(registry.retired, names...)
}

func isRetired(stored string) bool {
	registry.Lock()
	defer registry.Unlock()
	name, _ := splitName(stored)
	return slices.Contains(registry.retired, stored) || slices.Contains(registry.retired, name)
}

// candidates returns the types that a name may stand for, latest last. A present name
// comes before a former one, unless several packages have it and one type claims it.
func candidates(name string) []*Type {
	registry.Lock()
	defer registry.Unlock()
	var present, former []*Type
	for _, t := range registry.byName[name] {
		if t.Name == name || t.qualified == name {
			present = append(present, t)
		}
		if slices.Contains(t.former, name) {
			former = append(former, t)
		}
	}
	if len(former) > 0 && (len(present) == 0 || isAmbiguous(present)) {
		return former[:1]
	}
	return present
}

func isAmbiguous(types []*Type) bool {
	return slices.ContainsFunc(types, func(t *Type) bool { return t.qualified != types[0].qualified })
}

// Named returns the type with a present, qualified or former name, or nil.
func Named(name string) *Type {
	types := candidates(name)
	return at(types, len(types)-1)
}

// typeInFile returns the type that a file means, or nil. If the file is from before a
// second package had that name, the schema, which may be nil, says which it was.
func (w *World) typeInFile(name string, schema *value.Schema) (*Type, error) {
	types := candidates(name)
	if isAmbiguous(types) {
		fitting := slices.DeleteFunc(slices.Clone(types), func(t *Type) bool { return schema == nil || !schema.Describes(t.Plan) })
		if len(fitting) == 0 || isAmbiguous(fitting) {
			return nil, fmt.Errorf("it holds the type %.100q, and several packages have one of that name;"+
				" give that name to ecs.Register for the one that it means", name)
		}
		types = fitting
	}
	// Types that are declared inside functions may share a package and a name.
	if i := slices.IndexFunc(types, func(t *Type) bool { return w.named[t.qualified] == t }); i >= 0 {
		return types[i], nil
	}
	return at(types, len(types)-1), nil
}
