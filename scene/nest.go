package scene

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/stock/codec"
)

// ChildrenKey is the key under which a prefab, or an entity, has children of its own, by name.
const ChildrenKey = "scene.children"

// maxNesting bounds both a chain of prefabs that are based on each other, and children within children.
const maxNesting = 32

// noItem is the place of no entity.
const noItem = -1

// A branch is an entity with all that its prefabs give it. Instances that override nothing share their children's.
type branch struct {
	name     string
	layers   []jsonc.Position // the objects to read, each over those before it
	children []*branch
	places   map[string]int // in children
	size     int            // entities, itself included; it stops counting above MaxEntities
}

// A nest is a branch in its place among a file's items.
type nest struct {
	*branch
	holder, firstChild int
}

// nesting is what a scene knows of prefabs within prefabs.
type nesting struct {
	anyChildren bool
	nests       []nest // by item; nil if there are no children
	chains      map[string][]jsonc.Position
	branches    map[jsonc.Position]*branch
}

func (n *nesting) isChild(item int) bool { return n.nests != nil && n.nests[item].holder != noItem }

// chain returns the layers of a prefab, after those of the prefabs that it is based on.
func (r *reader) chain(name string, depth int) []jsonc.Position {
	s := r.scene
	if layers, ok := s.chains[name]; ok {
		return layers
	}
	at := r.Prefab(name)
	if depth == maxNesting {
		r.Failf("prefab %.60q is based on itself, or on a chain of more than %d", name, maxNesting)
	}
	if r.Err != nil {
		return nil
	}
	var base []jsonc.Position
	if based, ok := r.prefabOf(at); ok {
		base = r.chain(based, depth+1)
	}
	layers := append(slices.Clip(base), at)
	if r.Err == nil {
		s.chains[name] = layers
	}
	return layers
}

// prefabOf returns the prefab that an object names, and leaves the reader at that name.
func (r *reader) prefabOf(at jsonc.Position) (name string, ok bool) {
	if r.Err != nil {
		return "", false
	}
	r.MoveTo(at)
	for key := range r.Object() {
		if jsonc.Is(key, "prefab") {
			name = r.Text()
			r.Prefab(name)
			return name, r.Err == nil
		}
		r.Skip()
	}
	return "", false
}

// layersOf appends the layers of an entity that some objects describe. The last prefab that they name lies under them all.
func (r *reader) layersOf(layers []jsonc.Position, objects ...jsonc.Position) []jsonc.Position {
	for i := len(objects) - 1; i >= 0 && len(r.File.Prefabs) > 0; i-- {
		if name, ok := r.prefabOf(objects[i]); ok {
			layers = append(layers, r.chain(name, 0)...)
			break
		}
	}
	return append(layers, objects...)
}

// branchOf gathers an entity's children from all its layers, and theirs in turn.
func (r *reader) branchOf(name string, objects []jsonc.Position, depth int) *branch {
	if known := r.scene.branches[objects[0]]; known != nil && len(objects) == 1 {
		return known
	}
	b := &branch{name: name, layers: r.layersOf(nil, objects...), size: 1}
	names, given := r.childrenIn(b.layers)
	if len(names) > 0 && depth == maxNesting {
		r.FailAt(objects[0], "a prefab holds itself, or children nest more than %d deep", maxNesting)
	}
	for _, child := range names {
		if r.Err != nil || len(given[child]) == 0 {
			continue
		}
		if b.places == nil {
			b.places = map[string]int{}
		}
		next := r.branchOf(child, given[child], depth+1)
		b.places[child], b.children, b.size = len(b.children), append(b.children, next), min(b.size+next.size, MaxEntities+1)
		if b.size > MaxEntities {
			r.FailAt(objects[0], "a scene may have at most %d entities", MaxEntities)
		}
	}
	if r.Err == nil && len(objects) == 1 && depth > 0 && r.File.Lasts(objects[0]) {
		r.scene.branches[objects[0]] = b
	}
	return b
}

// childrenIn returns the names of the children that some layers give, and the objects that describe each.
func (r *reader) childrenIn(layers []jsonc.Position) (names []string, given map[string][]jsonc.Position) {
	for _, layer := range layers {
		if r.Err != nil {
			break
		}
		r.MoveTo(layer)
		for key := range r.Object() {
			if !jsonc.Is(key, ChildrenKey) {
				r.Skip()
				continue
			}
			if r.Null() {
				continue
			}
			for name := range r.Map() {
				if given == nil {
					given = map[string][]jsonc.Position{}
				}
				if _, seen := given[name]; !seen {
					names, given[name] = append(names, name), nil
				}
				given[name] = r.readChild(name, given[name])
			}
		}
	}
	return names, given
}

// readChild adds the object that is next to those of a child. False leaves the child out.
func (r *reader) readChild(name string, objects []jsonc.Position) []jsonc.Position {
	switch {
	case name == "" || name == ".." || strings.Contains(name, "/"):
		r.Failf(`a child's name cannot be empty or "..", or hold a "/"`)
	case r.Null():
	case r.Peek() == '{':
		objects = append(objects, r.Position())
		r.Skip()
	case r.Peek()|0x20 == 'f' && !r.Bool():
		return nil
	default:
		r.Expected("an object in { }, or false to leave the child out")
	}
	return objects
}

// nest adds the children that entities and their prefabs give to the file's items.
func (s *Scene) nest() error {
	s.chains, s.branches = map[string][]jsonc.Position{}, map[jsonc.Position]*branch{}
	r := s.reader(nil)
	for _, name := range slices.Sorted(maps.Keys(s.index.Prefabs)) {
		b := r.branchOf(name, []jsonc.Position{s.index.Prefabs[name]}, 0)
		if r.Err != nil {
			return within(r.Err, fmt.Sprintf("prefab %.60q", name))
		}
		s.anyChildren = s.anyChildren || b.size > 1
	}
	if !s.anyChildren {
		return nil
	}
	total := 0
	nests := make([]nest, len(s.index.Items))
	for i, at := range s.index.Items {
		nests[i] = nest{branch: r.branchOf("", []jsonc.Position{at}, 0), holder: noItem}
		total += nests[i].size
		if total > MaxEntities {
			r.FailAt(at, "a scene may have at most %d entities", MaxEntities)
		}
		if r.Err != nil {
			return within(r.Err, s.describe(i))
		}
	}
	s.nests = nests
	s.addChildren()
	return nil
}

// addChildren appends the descendants of the nests, with the children of each side by side.
func (s *Scene) addChildren() {
	for i := 0; i < len(s.nests); i++ {
		s.nests[i].firstChild = len(s.nests)
		for _, child := range s.nests[i].children {
			s.nests = append(s.nests, nest{branch: child, holder: i})
			s.index.Items = append(s.index.Items, child.layers[len(child.layers)-1])
		}
	}
}

// Find implements codec.Scope. A name means first a child of the entity being read, or of one that holds it, and then
// an entity of the file. It may be a path, as in "room/door", in which ".." is the holder.
func (r *reader) Find(name string) (place int, found bool) {
	s := r.scene
	for from := r.item; from != noItem && s.nests != nil; from = s.nests[from].holder {
		if place, found = s.follow(from, name); found {
			return place, true
		}
	}
	if r.outer != nil {
		return r.outer.Find(name)
	}
	if place, found = s.index.Names[name]; found || s.nests == nil {
		return place, found
	}
	first, rest, isPath := strings.Cut(name, "/")
	if place, found = s.index.Names[first]; !found || !isPath || place == codec.Ambiguous {
		return place, found
	}
	return s.follow(place, rest)
}

func (s *Scene) follow(item int, path string) (int, bool) {
	for name := range strings.SplitSeq(path, "/") {
		n := &s.nests[item]
		switch i, ok := n.places[name]; {
		case ok:
			item = n.firstChild + i
		case name == ".." && n.holder != noItem:
			item = n.holder
		default:
			return 0, false
		}
	}
	return item, true
}

// Has implements codec.Scope.
func (r *reader) Has(place int, keys ...string) bool {
	s := r.scene
	switch {
	case place >= len(s.index.Items):
		return r.outer.Has(place, keys...)
	case s.nests == nil:
		return r.HasKey(s.index.Items[place], keys...)
	}
	return slices.ContainsFunc(s.nests[place].layers, func(at jsonc.Position) bool { return r.HasKey(at, keys...) })
}
