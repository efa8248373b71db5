package level

import (
	"errors"
	"slices"
	"strings"

	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/systems"
)

// texts returns the entities that stand for some nodes and all below them, in the file's order.
func (l *Level) texts(nodes []*Node) (texts []string) {
	var own []*Node
	for _, n := range l.withDescendants(nodes) {
		if !n.IsChild() {
			own = append(own, n)
		}
	}
	for _, n := range l.Sorted(own) {
		texts = append(texts, l.Own(n))
	}
	for _, n := range l.Roots(nodes) {
		if n.IsChild() {
			texts = append(texts, l.standAlone(n, l.referenceTo(l.Parent(n))))
		}
	}
	return texts
}

// standAlone returns a child as an entity of the file, below a parent or, with "", where it stands in the world.
func (l *Level) standAlone(n *Node, parent string) string {
	layers := l.Layers(n)
	// It keeps the prefab that it names, and so needs none of the layers from that.
	if prefab := l.PrefabOf(n); prefab != "" {
		layers = layers[min(len(l.Draft.Layers(`{"prefab": `+doc.Quote(prefab)+"}", ""))-1, len(layers)):]
	}
	text := doc.Remove(doc.Remove(l.Flatten(layers), parentKey), nameKey)
	text = carryJoint(text, systems.At(0, 0, 0), l.Space(n))
	if parent == "" {
		return setPlace(text, l.Place(n), l.WorldPlace(n))
	}
	return doc.Set(text, doc.Quote(parent), parentKey)
}

// Loose returns a node as an entity with no name and no parent, turned and scaled as it is in the world.
func (l *Level) Loose(n *Node) string {
	if n.IsChild() {
		return l.standAlone(n, "")
	}
	return setPlace(doc.Remove(doc.Remove(l.Own(n), nameKey), parentKey), l.Place(n), l.WorldPlace(n))
}

// Duplicate adds copies of some nodes and all below them, and returns those of the topmost.
func (l *Level) Duplicate(nodes []*Node) []*Node { return l.addCopies(l.texts(nodes), false) }

// addCopies gives entities names of their own, and has those that refer to each other refer to the copies.
func (l *Level) addCopies(texts []string, foreign bool) []*Node {
	names, taken := map[string]string{}, map[string]bool{}
	l.numbers = nil
	for i, text := range texts {
		if name := doc.Text(text, nameKey); name != "" {
			names[name] = l.freeName(name, taken)
			taken[names[name]], texts[i] = true, doc.Set(text, doc.Quote(names[name]), nameKey)
		}
	}
	rename := renaming(names)
	for i, text := range texts {
		inner := l.childNames("["+text+"]", map[string]bool{"..": true})
		texts[i] = l.redirect(l.Entity, text, func(name string) string {
			first, _, _ := strings.Cut(name, "/")
			if foreign && names[name] == "" && names[first] == "" && len(l.named[name])+len(l.named[first]) == 0 && !inner[first] {
				return ""
			}
			return rename(name)
		})
	}
	return l.Roots(l.Add(texts...))
}

// Copy returns some nodes as a small scene file, with the prefabs that they use.
func (l *Level) Copy(nodes []*Node) string {
	texts, prefabs := l.texts(nodes), map[string]string{}
	var order []string
	var gather func(entity string)
	gather = func(entity string) {
		name := doc.Text(entity, prefabKey)
		if text, ok := doc.Get(l.Header(), prefabsKey, doc.Name(name)); ok && prefabs[name] == "" {
			prefabs[name], order = text, append(order, doc.Quote(name)+": "+text)
			gather(text)
		}
		children, _ := doc.Get(entity, childrenKey)
		for _, child := range doc.Members(children) {
			gather(child)
		}
	}
	for _, text := range texts {
		gather(text)
	}
	return "{\"prefabs\": {" + strings.Join(order, ",\n  ") + "},\n \"entities\": [\n  " + strings.Join(texts, ",\n  ") + "\n]}\n"
}

// Paste adds the entities of a scene file's text, or some entities as they would stand in one, and the prefabs that
// this file lacks. It returns the topmost.
func (l *Level) Paste(text string) ([]*Node, error) {
	if doc.Check(text) != nil || !strings.HasPrefix(doc.Trim(text), "[") {
		text = "[" + text + "\n]"
	}
	if doc.Check(text) != nil {
		return nil, errNoEntities
	}
	texts := doc.Elements(text)
	if len(texts) == 0 || slices.ContainsFunc(texts, func(text string) bool { return text[0] != '{' }) {
		return nil, errNoEntities
	}
	if entities, isScene := doc.Get(texts[0], doc.Key("entities")); isScene {
		prefabs, _ := doc.Get(texts[0], prefabsKey)
		texts = slices.DeleteFunc(doc.Elements(entities), func(text string) bool { return text[0] != '{' })
		for name, prefab := range doc.Members(prefabs) {
			if _, has := doc.Get(l.Header(), prefabsKey, doc.Name(name)); !has {
				l.setPrefab(name, l.withLineBreaks(prefab))
			}
		}
	}
	for i := range texts {
		texts[i] = l.withLineBreaks(texts[i])
	}
	return l.addCopies(texts, true), nil
}

var errNoEntities = errors.New("the clipboard holds no entities")

func (l *Level) withLineBreaks(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", l.LineBreak())
}
