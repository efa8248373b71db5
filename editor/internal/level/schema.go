package level

import (
	"slices"
	"strings"

	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/scene/form"
)

var (
	nameKey, parentKey, transformKey = doc.Key("name"), doc.Key("parent"), doc.Key("transform")
	prefabKey, prefabsKey            = doc.Key("prefab"), doc.Key("prefabs")
	childrenKey, jointKey            = doc.Key(scene.ChildrenKey), doc.Key("joint")
)

// isPlacement is true of the keys that say which entity it is and where, and not what it is.
func isPlacement(key string) bool {
	return nameKey.Matches(key) || parentKey.Matches(key) || transformKey.Matches(key) || prefabKey.Matches(key)
}

// Schemas describes a scene file as this program reads it.
type Schemas struct {
	// Entity has a member for each component, and Settings for each key at the top but the entities and the prefabs.
	Entity, Settings *form.Schema
	children         *form.Schema
}

func newSchemas() *Schemas {
	s := &Schemas{Entity: &form.Schema{Kind: form.ObjectKind, Members: form.Components()}}
	s.children = &form.Schema{Kind: form.MapKind, Elem: &form.Member{Schema: s.Entity}}
	s.Entity.Members = append(s.Entity.Members, form.Member{Key: scene.ChildrenKey, Schema: s.children})
	s.Settings = &form.Schema{Kind: form.ObjectKind, Members: append(form.Settings(),
		form.Member{Key: "tickRate", Default: "60", Schema: &form.Schema{Kind: form.IntKind}},
		form.Member{Key: "resources", Default: "{}", Schema: &form.Schema{Kind: form.ObjectKind, Members: form.Resources()}},
	)}
	return s
}

// StepTo returns the step from an object to a member.
func StepTo(object *form.Schema, m *form.Member) doc.Step {
	return doc.Step{Key: m.Key, Former: m.Former, Short: object.Short}
}

// MemberFor returns the member that a key of a file means, or nil.
func MemberFor(object *form.Schema, key string) *form.Member {
	for i := range object.Members {
		if m := &object.Members[i]; StepTo(object, m).Matches(key) {
			return m
		}
	}
	return nil
}

// shapeIn returns which of its alternatives a component has, as "box" for a collider.
func (s *Schemas) shapeIn(key, value string) string {
	if component := MemberFor(s.Entity, key); component != nil {
		for inner := range doc.Members(value) {
			if m := MemberFor(component.Schema, inner); m != nil && m.OneOf {
				return m.Key
			}
		}
	}
	return ""
}

// Merge returns what two values of a schema say when the second is read over the first.
func (s *Schemas) Merge(schema *form.Schema, under, over string) string {
	switch {
	case over == "" || doc.IsNull(over):
		return under
	case under == "" || under == "{}" || schema.Kind != form.ObjectKind && schema != s.children:
		return over
	case over[0] != '{' && schema.Short != "" && under[0] == '{':
		return doc.Set(under, over, doc.Key(schema.Short))
	case over[0] != '{' || under[0] != '{' && schema.Short == "":
		return over
	}
	for key, value := range doc.Members(over) {
		step, m := doc.Name(key), schema.Elem
		if schema != s.children {
			step, m = doc.Step{Key: key, Short: schema.Short}, MemberFor(schema, key)
		}
		switch {
		case doc.IsNull(value):
		case m == nil:
			under = doc.Set(under, value, step)
		case m.OneOf:
			under = doc.Set(WithoutAlternatives(schema, under), value, step)
		default:
			if schema != s.children {
				step = StepTo(schema, m)
			}
			old, _ := doc.Get(under, step)
			under = doc.Set(under, s.Merge(m.Schema, old, value), step)
		}
	}
	return under
}

// WithoutAlternatives returns an object less the one of its alternatives that it has.
func WithoutAlternatives(schema *form.Schema, object string) string {
	for _, m := range schema.Members {
		if m.OneOf && strings.HasPrefix(object, "{") {
			object = doc.Remove(object, doc.Key(m.Key))
		}
	}
	return object
}

// Flatten returns what some layers of an entity say together.
func (s *Schemas) Flatten(layers []string) string {
	flat := "{}"
	for _, layer := range layers {
		flat = s.Merge(s.Entity, flat, layer)
	}
	return flat
}

// A reference is where a text names an entity.
type reference struct {
	path []doc.Step
	name string
	// needs is how much of the path leads to what cannot stay without that entity.
	needs int
}

func (s *Schemas) references(found []reference, schema *form.Schema, value string, path []doc.Step, component int) []reference {
	switch schema.Kind {
	case form.EntityKind, form.PlaceKind:
		if name := doc.Unquote(value); name != "" {
			ref := reference{slices.Clone(path), name, len(path)}
			if len(path) == component+1 && (path[component].Key == "target" && path[component].Short != "" || path[component-1].Key == "joint") {
				ref.needs = component
			}
			found = append(found, ref)
		}
	case form.ObjectKind:
		if m := MemberFor(schema, schema.Short); m != nil && value[0] != '{' {
			return s.references(found, m.Schema, value, append(path, StepTo(schema, m)), component)
		}
		if schema == s.Entity {
			component = len(path) + 1
		}
		for key, inner := range doc.Members(value) {
			if m := MemberFor(schema, key); m != nil {
				found = s.references(found, m.Schema, inner, append(path, StepTo(schema, m)), component)
			}
		}
	case form.ListKind, form.MapKind:
		i := 0
		for key, inner := range doc.Members(value) {
			step := doc.Name(key)
			if value[0] == '[' {
				step = doc.Index(i)
			}
			found, i = s.references(found, schema.Elem.Schema, inner, append(path, step), component), i+1
		}
	}
	return found
}

// redirect changes the names that a text refers to. A reference whose new name is empty goes, and with it a joint or a relation.
func (s *Schemas) redirect(schema *form.Schema, text string, rename func(name string) string) string {
	for _, ref := range slices.Backward(s.references(nil, schema, doc.Trim(text), nil, 1)) {
		switch name := rename(ref.name); name {
		case ref.name:
		case "":
			text = doc.Remove(text, ref.path[:ref.needs]...)
		default:
			text = doc.Set(text, doc.Quote(name), ref.path...)
		}
	}
	return text
}

// renaming returns a function for redirect from a table, in which a name also stands for the paths that start with it.
func renaming(names map[string]string) func(string) string {
	return func(name string) string {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			if next, ok := names[name[:end]]; ok && next == "" {
				return ""
			} else if ok {
				return next + name[end:]
			}
		}
		return name
	}
}
