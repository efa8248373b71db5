package level

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/systems"
)

// childPath returns the steps from an entity's text to the object of a child.
func childPath(path string) (steps []doc.Step) {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		steps = append(steps, childrenKey, doc.Name(name))
	}
	return steps
}

// Own returns the object that the file has for a node, without what its prefabs give.
func (l *Level) Own(n *Node) string {
	if own, ok := doc.Get(n.Owner.item.Text(), childPath(n.Path)...); ok {
		return own
	}
	return "{}"
}

// SetOwn replaces that object.
func (l *Level) SetOwn(n *Node, own string) {
	if own != l.Own(n) {
		l.SetText(n.Owner.item, doc.Set(n.Owner.item.Text(), own, childPath(n.Path)...))
	}
}

// Layers returns the objects that describe a node, its prefabs' first.
func (l *Level) Layers(n *Node) []string { return l.Draft.Layers(n.Owner.item.Text(), n.Path) }

// Try makes some edits, and takes them back if they give a fault to what had none.
func (l *Level) Try(edit func()) error {
	l.Sync()
	mark, before, header := l.Mark(), setOf(l.Faulty()), l.HeaderFault
	edit()
	l.Sync()
	var err error
	if header == nil {
		err = l.HeaderFault
	}
	for _, n := range l.Faulty() {
		if !before[n] && err == nil {
			err = n.Fault
		}
	}
	if err != nil {
		l.Rollback(mark)
		l.Sync()
	}
	return err
}

// Add appends entities, and returns their nodes.
func (l *Level) Add(texts ...string) (nodes []*Node) {
	items := l.Append(texts...)
	l.Sync()
	for _, item := range items {
		nodes = append(nodes, l.byItem[item])
	}
	return nodes
}

// Remove deletes nodes with all below them, and the references to them. A child of a prefab is left out of its instance.
func (l *Level) Remove(nodes []*Node) {
	doomed, gone := map[*doc.Item]bool{}, map[string]string{}
	for _, n := range l.withDescendants(nodes) {
		if !n.IsChild() {
			doomed[n.item] = true
		}
		if name := l.referenceTo(n); name != "" {
			gone[name] = ""
		}
	}
	for _, n := range l.Roots(nodes) {
		if n.IsChild() && !doomed[n.Owner.item] {
			l.SetOwn(n, "false")
		}
	}
	l.Delete(func(item *doc.Item) bool { return doomed[item] })
	l.redirectAll(gone)
	l.Sync()
}

// referenceTo returns the name by which the file can refer to a node, or "" if it has none.
func (l *Level) referenceTo(n *Node) string {
	switch {
	case len(l.named[n.Owner.name]) != 1:
		return ""
	case n.IsChild():
		return n.Owner.name + "/" + n.Path
	}
	return n.name
}

// References returns every name by which the file can refer to an entity.
func (l *Level) References() (names []string) {
	for _, n := range l.All() {
		if l.referenceTo(n) != "" {
			names = append(names, n.name)
			for _, child := range n.children {
				names = append(names, l.referenceTo(child))
			}
		}
	}
	return names
}

// Reference returns the name by which the file can refer to a node, and gives it one if need be.
func (l *Level) Reference(n *Node) string {
	if l.referenceTo(n) == "" {
		l.numbers = nil
		l.SetOwn(n.Owner, withName(l.Own(n.Owner), l.freeName(l.Label(n.Owner), nil)))
		l.Sync()
	}
	return l.referenceTo(n)
}

// withName puts a new name first, where people do.
func withName(text, name string) string {
	if _, named := doc.Get(text, nameKey); !named && strings.HasPrefix(text, `{"`) {
		return `{"name": ` + doc.Quote(name) + ", " + doc.Remove(text, nameKey)[1:]
	}
	return doc.Set(text, doc.Quote(name), nameKey)
}

// redirectAll changes the file's references by a table of names.
func (l *Level) redirectAll(names map[string]string) {
	rename, done := renaming(names), map[*Node]bool{}
	for name := range names {
		for user := range l.users[name] {
			if !done[user] && user.item.Present() {
				done[user] = true
				l.SetOwn(user, l.redirect(l.Entity, l.Own(user), rename))
			}
		}
	}
	header := l.redirect(l.Settings, l.Header(), rename)
	if prefabs, ok := doc.Get(header, prefabsKey); ok {
		all := &form.Schema{Kind: form.MapKind, Elem: &form.Member{Schema: l.Entity}}
		inner := l.childNames(prefabs, map[string]bool{})
		header = doc.Set(header, l.redirect(all, prefabs, func(name string) string {
			if first, _, _ := strings.Cut(name, "/"); inner[first] {
				return name // it means a child
			}
			return rename(name)
		}), prefabsKey)
	}
	l.SetHeader(header)
}

// childNames adds the names of all children within a map of entities.
func (l *Level) childNames(entities string, names map[string]bool) map[string]bool {
	for _, entity := range doc.Members(entities) {
		children, _ := doc.Get(entity, childrenKey)
		for name := range doc.Members(children) {
			names[name] = true
		}
		l.childNames(children, names)
	}
	return names
}

var errChild = errors.New("a part of a prefab has its name and its parent from the prefab; unpack the instance first")

// Rename gives a node another name, or none, and has all that refers to it follow.
func (l *Level) Rename(n *Node, name string) error {
	old := l.referenceTo(n)
	switch {
	case name == n.Name():
		return nil
	case n.IsChild():
		return errChild
	case len(l.users[old]) > 0 && name == "":
		return fmt.Errorf("other entities refer to %q, so it needs a name", old)
	case len(l.named[name]) > 0 && len(l.users[old])+len(l.users[name]) > 0:
		return fmt.Errorf("another entity is named %q, and references could not tell the two apart", name)
	case name == "":
		l.SetOwn(n, doc.Remove(l.Own(n), nameKey))
	default:
		l.SetOwn(n, withName(l.Own(n), name))
	}
	if old != "" {
		l.redirectAll(map[string]string{old: name})
	}
	l.Sync()
	return nil
}

// freeName returns a name that nothing has, and is not taken: the given one, or one with a higher number.
func (l *Level) freeName(name string, taken map[string]bool) string {
	if len(l.named[name]) == 0 && !taken[name] {
		return name
	}
	stem := strings.TrimRight(name, "0123456789")
	number, err := strconv.Atoi(name[len(stem):])
	if err != nil || number > 1e9 {
		stem, number = name+" ", 1
	}
	if l.numbers == nil {
		l.numbers = map[string]int{} // so that many copies do not each count from the start
	}
	for number = max(number, l.numbers[stem]) + 1; ; number++ {
		if name = stem + strconv.Itoa(number); len(l.named[name]) == 0 && !taken[name] {
			l.numbers[stem] = number
			return name
		}
	}
}

// Reparent gives nodes a parent, or with nil none. They stay where they are in the world.
func (l *Level) Reparent(nodes []*Node, parent *Node) error {
	nodes = l.Roots(nodes)
	if slices.ContainsFunc(nodes, (*Node).IsChild) {
		return errChild
	}
	space, name := systems.At(0, 0, 0), ""
	if parent != nil {
		for up, moving := parent, setOf(nodes); up != nil; up = l.Parent(up) {
			if moving[up] {
				return errors.New("an entity cannot be put below itself")
			}
		}
		space, name = l.WorldPlace(parent), l.Reference(parent)
	}
	for _, n := range nodes {
		if l.Parent(n) == parent {
			continue
		}
		own := setPlace(l.Own(n), l.Place(n), l.WorldPlace(n).RelativeTo(space))
		if parent == nil {
			l.SetOwn(n, doc.Remove(own, parentKey))
		} else {
			l.SetOwn(n, doc.Set(own, doc.Quote(name), parentKey))
		}
	}
	l.Sync()
	return nil
}

// Group puts nodes below a new entity, which stands at a place in the world and takes the first one's parent.
func (l *Level) Group(nodes []*Node, at systems.Transform) (*Node, error) {
	nodes = l.Roots(nodes)
	if slices.ContainsFunc(nodes, (*Node).IsChild) {
		return nil, errChild
	}
	l.numbers = nil
	group := l.Add(Placed(withName("{}", l.freeName("group", nil)), at))
	if err := l.Reparent(group, l.Parent(nodes[0])); err != nil {
		return nil, err
	}
	return group[0], l.Reparent(nodes, group[0])
}
