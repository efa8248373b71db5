package level

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/systems"
)

// Prefabs returns the names of the file's prefabs, in its order.
func (l *Level) Prefabs() (names []string) {
	for name := range doc.Members(l.prefabs) {
		names = append(names, name)
	}
	return names
}

// PrefabText returns the text of all prefabs.
func (l *Level) PrefabText() string { return l.prefabs }

// PrefabOf returns the prefab that a node is an instance of, or "".
func (l *Level) PrefabOf(n *Node) string {
	if !n.IsChild() {
		return doc.Text(l.Own(n), prefabKey)
	}
	for _, layer := range slices.Backward(l.Layers(n)) {
		if name := doc.Text(layer, prefabKey); name != "" {
			return name
		}
	}
	return ""
}

func (l *Level) setPrefab(name, text string) {
	l.SetHeader(doc.SetOnLine(l.Header(), text, l.LineBreak(), prefabsKey, doc.Name(name)))
}

// MakePrefab turns a node and all below it into a new prefab, and an instance of that.
func (l *Level) MakePrefab(n *Node, name string) error {
	if _, taken := doc.Get(l.Header(), prefabsKey, doc.Name(name)); taken || name == "" {
		return fmt.Errorf("there is a prefab %q already, or the name is empty", name)
	}
	if n.IsChild() {
		return errChild
	}
	return l.Try(func() {
		text := "{}"
		if base, ok := doc.Get(l.Own(n), prefabKey); ok {
			text = doc.Set(text, base, prefabKey)
		}
		l.setPrefab(name, text)
		l.SetOwn(n, doc.Set(l.Own(n), doc.Quote(name), prefabKey))
		l.absorb(n, name)
	})
}

// SwapPrefab makes those of some nodes that are instances into instances of another prefab, with the same overrides.
func (l *Level) SwapPrefab(nodes []*Node, name string) error {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return l.PrefabOf(n) == "" })
	if len(nodes) == 0 {
		return errors.New("nothing that is selected is an instance of a prefab")
	}
	return l.Try(func() {
		for _, n := range nodes {
			l.SetOwn(n, doc.Set(l.Own(n), doc.Quote(name), prefabKey))
		}
	})
}

// Apply moves an instance's overrides, and the entities that have been put below it, into its prefab.
func (l *Level) Apply(n *Node) error {
	name := l.PrefabOf(n.Owner)
	if _, ok := doc.Get(l.Header(), prefabsKey, doc.Name(name)); !ok {
		return errors.New("it is no instance of a prefab")
	}
	return l.Try(func() { l.absorb(n.Owner, name) })
}

// Revert takes away a node's overrides, apart from the place of an instance.
func (l *Level) Revert(n *Node) {
	own := l.Own(n)
	if n.IsChild() {
		own = "{}"
	}
	l.SetOwn(n, keepOnly(own, isPlacement))
	l.Sync()
}

// Overridden reports whether an instance differs from its prefab, apart from its place.
func (l *Level) Overridden(n *Node) bool {
	own := l.Own(n.Owner)
	return own != keepOnly(own, isPlacement) || len(l.withDescendants([]*Node{n.Owner})) > 1+len(n.Owner.children)
}

func keepOnly(text string, keep func(key string) bool) string {
	for key := range doc.Members(text) {
		if !keep(key) {
			text = doc.Remove(text, doc.Name(key))
		}
	}
	return text
}

// absorb moves all but the place of root into a prefab.
func (l *Level) absorb(root *Node, prefab string) {
	below := l.withDescendants([]*Node{root})[1:]
	paths, inside := l.pathsWithin(root, below)
	rootName := l.referenceTo(root)
	// within points a text's references at the prefab's own parts, as seen from a path.
	within := func(text, from string) string {
		return l.redirect(l.Entity, text, func(name string) string {
			if name == rootName && from != "" {
				return ".." + strings.Repeat("/..", strings.Count(from, "/"))
			}
			return strings.TrimPrefix(renaming(inside)(name), rootName+"/")
		})
	}
	at, doomed := []doc.Step{prefabsKey, doc.Name(prefab)}, map[*doc.Item]bool{}
	text, _ := doc.Get(l.Header(), at...)
	overrides := keepOnly(l.Own(root), func(key string) bool { return !isPlacement(key) })
	header := doc.Set(l.Header(), l.Merge(l.Entity, text, within(compact(overrides), "")), at...)
	for _, n := range below {
		if !n.IsChild() {
			own := doc.Remove(doc.Remove(l.Own(n), nameKey), parentKey)
			own = carryJoint(within(own, paths[n]), l.Space(n), systems.At(0, 0, 0))
			header, doomed[n.item] = doc.SetOnLine(header, own, l.LineBreak(), slices.Concat(at, childPath(paths[n]))...), true
		}
	}
	l.SetHeader(header)
	l.SetOwn(root, keepOnly(l.Own(root), isPlacement))
	l.Delete(func(item *doc.Item) bool { return doomed[item] })
	for name, path := range inside {
		inside[name] = rootName + "/" + path
	}
	l.redirectAll(inside)
}

// compact returns an object's members on one line, so that they bring no layout with them.
func compact(object string) string {
	var members []string
	for key, value := range doc.Members(object) {
		members = append(members, doc.Quote(key)+": "+value)
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// pathsWithin returns the path that each node below a root will have in its prefab, also by the names that are referred to.
func (l *Level) pathsWithin(root *Node, below []*Node) (paths map[*Node]string, byName map[string]string) {
	paths, byName = map[*Node]string{root: ""}, map[string]string{}
	taken, counts := map[string]bool{}, map[string]int{}
	for _, child := range root.children {
		taken[child.Path] = true
	}
	for _, n := range below {
		if n.IsChild() {
			paths[n] = path.Join(paths[n.Owner], n.Path)
			taken[paths[n]] = true
			continue
		}
		stem := path.Join(paths[l.Parent(n)], strings.NewReplacer("/", "_", ".", "_").Replace(l.Label(n)))
		for paths[n] = stem; taken[paths[n]]; {
			counts[stem]++
			paths[n] = fmt.Sprint(stem, " ", counts[stem]+1)
		}
		taken[paths[n]] = true
		if name := l.referenceTo(n); name != "" {
			byName[name] = paths[n]
		}
	}
	return paths, byName
}

// Unpack makes an instance an entity with no prefab, and its children entities of the file. Those keep their own prefabs.
func (l *Level) Unpack(n *Node) error {
	n = n.Owner
	return l.Try(func() {
		var children []*Node
		for _, child := range n.children {
			if !strings.Contains(child.Path, "/") {
				children = append(children, child)
			}
		}
		name, inner, outer, taken := "", map[string]string{}, map[string]string{}, map[string]bool{}
		if len(children) > 0 {
			name = l.Reference(n)
		}
		l.numbers, inner[".."] = nil, name
		for _, child := range children {
			inner[child.Path] = l.freeName(child.Path, taken)
			taken[inner[child.Path]], outer[name+"/"+child.Path] = true, inner[child.Path]
		}
		texts := make([]string, len(children))
		for i, child := range children {
			texts[i] = withName(l.redirect(l.Entity, l.standAlone(child, ".."), renaming(inner)), inner[child.Path])
		}
		own := l.Own(n)
		for key, value := range doc.Members(l.Flatten(l.Layers(n))) {
			if !nameKey.Matches(key) {
				own = doc.Set(own, value, doc.Key(key))
			}
		}
		own = doc.Remove(doc.Remove(own, prefabKey), childrenKey)
		l.SetOwn(n, l.redirect(l.Entity, own, renaming(inner)))
		l.Append(texts...)
		l.redirectAll(outer)
	})
}
