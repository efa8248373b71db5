package codec

import (
	"cmp"
	"fmt"
	"go/token"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/core/store"
)

// Form ties a key to a type.
type Form struct {
	Key  string
	Type *store.Type
	// Declared is false for a game's type, which goes by its name.
	Declared bool
}

// plainKeys are the declared keys that have no prefix, in the order in which they are written. A game's type
// of such a name goes by its full name. The list never grows, so that no new key takes one from a game.
var plainKeys = []string{
	"name", "parent", "transform", "smoothing", "lifetime", "spawner", "look",
	"model", "material", "tint", "visibility", "lod", "morph", "camera", "light", "animator", "tickAnimator", "bone", "emitter",
	"level", "inLevel",
	"body", "balance", "collider", "joint", "jointAxes", "character", "vehicle", "wheel", "forceField", "drag", "fluid",
	"environment", "physics",
}

// These are filled by init functions, and only read after that.
var components, settings []Form

// DeclareComponent gives a component its key.
func DeclareComponent(key string, typ *store.Type) { declare(&components, key, typ) }

// DeclareSetting gives a resource its key, which is one of the file itself.
func DeclareSetting(key string, typ *store.Type) { declare(&settings, key, typ) }

func declare(list *[]Form, key string, typ *store.Type) {
	typ.MustBeState()
	prefix, name, _ := strings.Cut(key, ".")
	isPlain := slices.Contains(plainKeys, key) && strings.HasPrefix(typ.Type.PkgPath(), enginePath)
	if (prefix == "" || name == "") && !isPlain {
		panic(fmt.Sprintf("form: the key %q of %s needs its package as a prefix, as in \"nav.agent\", so that it takes no key from a game", key, typ.Name))
	}
	for _, f := range *list {
		if f.Type == typ || jsonc.Is(key, f.Key) {
			panic(fmt.Sprintf("form: %s cannot have the key %q, since %s has %q; give each type one key of its own", typ.Name, key, f.Type.Name, f.Key))
		}
	}
	*list = append(*list, Form{key, typ, true})
	slices.SortFunc(*list, func(a, b Form) int {
		// An index of -1 wraps round, so the prefixed keys come last.
		return cmp.Or(cmp.Compare(uint(slices.Index(plainKeys, a.Key)), uint(slices.Index(plainKeys, b.Key))), cmp.Compare(a.Key, b.Key))
	})
}

// Settings returns the declared resources.
func Settings() []Form { return settings }

var enginePath = strings.TrimSuffix(reflect.TypeFor[ecs.Entity]().PkgPath(), "ecs")

// isGameType tells a game's types from the engine's, and from those that have been declared.
func isGameType(t *store.Type) bool {
	rest, inModule := strings.CutPrefix(t.Type.PkgPath(), enginePath)
	isDemo := strings.HasPrefix(rest, "demos") && !store.DemosHidden.Load()
	if inModule && !isDemo && !strings.HasSuffix(rest, "_test") && !strings.HasPrefix(rest, "examples") {
		return false
	}
	isThis := func(f Form) bool { return f.Type == t }
	return t.Type.PkgPath() != "" && !strings.Contains(t.Type.Name(), "[") && (t.Storable() || t.Visual) &&
		!slices.ContainsFunc(components, isThis) && !slices.ContainsFunc(settings, isThis)
}

var mainModule = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Path
	}
	return ""
})

// claim ranks the types that share a bare name, so that linking another package breaks no file.
// The game's own module comes first, then what is exported, then package main.
func claim(t *store.Type) (rank int) {
	pkg := t.Type.PkgPath()
	for _, stronger := range []bool{pkg == "main" || strings.HasPrefix(pkg+"/", mainModule()+"/"), token.IsExported(t.Type.Name()), pkg == "main"} {
		rank *= 2
		if stronger {
			rank++
		}
	}
	return rank
}

// Components returns every form that an entity may have, in the order in which keys are tried: those with
// plain keys, the game's, and those with prefixes. A game's type goes by its bare name if its claim to that is
// the strongest, and otherwise by its full name.
func Components() []Form {
	game := slices.DeleteFunc(store.Types(), func(t *store.Type) bool { return !isGameType(t) })
	slices.SortFunc(game, func(a, b *store.Type) int { return cmp.Compare(a.UniqueName(), b.UniqueName()) })
	rivals := map[string][]*store.Type{}
	for _, t := range game {
		name := strings.ToLower(t.Type.Name())
		rivals[name] = append(rivals[name], t)
	}
	plain := 0
	for plain < len(components) && !strings.Contains(components[plain].Key, ".") {
		plain++
	}
	all := slices.Clone(components[:plain])
	for _, t := range game {
		key := lowerCamel(t.Type.Name())
		if strings.EqualFold(key, "prefab") ||
			slices.ContainsFunc(components[:plain], func(f Form) bool { return strings.EqualFold(key, f.Key) }) ||
			slices.ContainsFunc(rivals[strings.ToLower(key)], func(other *store.Type) bool { return other != t && claim(other) >= claim(t) }) {
			key = t.UniqueName()
		}
		all = append(all, Form{Key: key, Type: t})
	}
	return append(all, components[plain:]...)
}

// Resources returns those of the forms that a file's "resources" may name.
func Resources(forms []Form) []Form {
	return slices.DeleteFunc(slices.Clone(forms), func(f Form) bool { return f.Declared })
}

// Find returns the type that a key names, or nil. A full name does as well as a key.
func Find(list []Form, key string) *store.Type {
	for _, f := range list {
		if jsonc.Is(key, f.Key) || key == f.Type.Name {
			return f.Type
		}
	}
	return nil
}

// Keys returns some more keys, and those of the forms.
func Keys(list []Form, more ...string) []string {
	for _, f := range list {
		more = append(more, f.Key)
	}
	return more
}
