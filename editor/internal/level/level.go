// Package level is a scene file under edit: the document, a world that shows it, and the edits that a designer makes.
// Every edit changes the text, and the world follows.
package level

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// Node is an entity that the file gives.
type Node struct {
	Entity ecs.Entity
	// Owner is the entity of the file whose text, or whose prefab, gives this one. For most it is the node itself.
	Owner *Node
	// Path leads from the Owner to a child, and is empty for the Owner.
	Path string
	// Fault is why some of an Owner's text could not be read.
	Fault error

	item     *doc.Item
	name     string
	children []*Node  // that it owns
	uses     []string // the names that its text refers to
	order    int      // in the file
	queued   bool
}

// IsChild reports whether the node is a part of another's text or prefab.
func (n *Node) IsChild() bool { return n.Path != "" }

// Name returns the node's name, which may be empty.
func (n *Node) Name() string {
	if n.IsChild() {
		return path.Base(n.Path)
	}
	return n.name
}

// Level is an open scene file.
type Level struct {
	*doc.File
	*Schemas
	// World shows the file. Nothing moves in it, and none of the game's systems run there.
	World    *ecs.World
	Schedule *ecs.Schedule
	Draft    *scene.Draft
	// HeaderFault is what is wrong with the settings.
	HeaderFault error
	// Outline changes when a node comes or goes, or gets another name or parent.
	Outline uint64

	nodes   map[ecs.Entity]*Node
	byItem  map[*doc.Item]*Node
	named   map[string][]ecs.Entity
	users   map[string]map[*Node]bool // by name; false for one that has it only as its parent
	faulty  map[*Node]struct{}
	queue   []*Node
	asked   []string // the names that the draft has asked for
	prefabs string
	ordered uint64 // the Outline, plus 1, that orders are from
	numbers map[string]int
	boxes   map[modelPart]modelBox
}

// Open reads a scene file, whose paths lead into assetDir, the root of the store.
func Open(file, assetDir string, store *assets.Store) (*Level, error) {
	f, err := doc.Open(file)
	if err != nil {
		return nil, err
	}
	draft, err := scene.NewDraft(file, assetDir)
	if err != nil {
		return nil, err
	}
	l := &Level{
		File: f, Schemas: newSchemas(), World: ecs.NewWorld(), Schedule: new(ecs.Schedule), Draft: draft,
		nodes: make(map[ecs.Entity]*Node, f.Len()), byItem: make(map[*doc.Item]*Node, f.Len()), named: map[string][]ecs.Entity{},
		users: map[string]map[*Node]bool{}, faulty: map[*Node]struct{}{}, boxes: map[modelPart]modelBox{},
	}
	draft.Named = func(name string) []ecs.Entity {
		l.asked = append(l.asked, name)
		return l.named[name]
	}
	systems.AddCore(l.Schedule)
	systems.AddPhysics(l.Schedule)
	systems.AddRendering(l.Schedule)
	scene.AddLevels(l.Schedule)
	systems.SetAssets(l.World, store)
	ecs.SetResource(l.World, ecs.NewClock(l.World.TickRate()))
	ecs.SetResource(l.World, systems.Screen{Headless: true})
	l.Schedule.RunSetup(l.World)
	return l, nil
}

// Sync makes the world what the document now says. It returns the file's entities that are new or have changed.
func (l *Level) Sync() (changed []*Node) {
	items, header := l.Touched()
	if len(items) == 0 && !header && len(l.queue) == 0 {
		return nil
	}
	for _, item := range items {
		if n := l.follow(item); n != nil {
			changed = append(changed, n)
		}
	}
	if header {
		l.followHeader()
	}
	for _, n := range l.queue {
		l.put(n)
	}
	// A fault may come of the order alone, or be hidden by it, as when a joint is read before its bodies.
	for _, n := range l.queue {
		n.queued = false
		if len(n.uses) > 0 && (n.Fault != nil || l.World.Alive(n.Entity) && ecs.Has[systems.Joint](l.World, n.Entity)) {
			l.put(n)
		}
	}
	l.queue = l.queue[:0]
	for e, err := range l.Draft.LoadLevels(l.World) {
		if n := l.NodeAt(e); n != nil {
			l.setFault(n.Owner, err)
		}
	}
	return changed
}

// Refresh has the next Sync read a node again, which takes away whatever has been done to its entities directly.
func (l *Level) Refresh(n *Node) {
	if n = n.Owner; !n.queued {
		n.queued, l.queue = true, append(l.queue, n)
	}
}

// follow gives an item its node and its name, or takes them away.
func (l *Level) follow(item *doc.Item) *Node {
	n := l.byItem[item]
	switch {
	case !item.Present() && n == nil:
		return nil
	case !item.Present():
		l.forget(n)
		return nil
	case n == nil:
		n = &Node{Entity: l.World.Spawn(), item: item}
		n.Owner, l.byItem[item], l.nodes[n.Entity] = n, n, n
		l.Outline++
	}
	l.Refresh(n)
	l.setName(n, doc.Text(item.Text(), nameKey))
	return n
}

func (l *Level) forget(n *Node) {
	l.setName(n, "")
	l.setUses(n, nil)
	l.setFault(n, nil)
	for _, child := range n.children {
		delete(l.nodes, child.Entity)
	}
	delete(l.nodes, n.Entity)
	delete(l.byItem, n.item)
	l.Draft.Remove(l.World, n.Entity)
	l.Outline++
}

func (l *Level) setName(n *Node, name string) {
	if name == n.name {
		l.refreshUsers(name, false)
		return
	}
	if n.name != "" {
		l.refreshUsers(n.name, true)
		sharers := l.named[n.name]
		sharers[slices.Index(sharers, n.Entity)] = sharers[len(sharers)-1]
		l.named[n.name] = sharers[:len(sharers)-1]
	}
	if name != "" {
		l.refreshUsers(name, true)
		l.named[name] = append(l.named[name], n.Entity)
	}
	n.name = name
	l.Outline++
}

func (l *Level) refreshUsers(name string, children bool) {
	for user, closely := range l.users[name] {
		if closely || children {
			l.Refresh(user)
		}
	}
}

func (l *Level) followHeader() {
	l.HeaderFault = l.Draft.SetHeader(l.World, l.Header())
	if prefabs, _ := doc.Get(l.Header(), prefabsKey); prefabs != l.prefabs {
		l.prefabs = prefabs
		for item := range l.Items() {
			if n := l.byItem[item]; !n.queued && (len(n.children) > 0 || n.Fault != nil || doc.Text(item.Text(), prefabKey) != "") {
				l.Refresh(n)
			}
		}
	}
}

func (l *Level) put(n *Node) {
	if !n.item.Present() {
		return
	}
	l.asked = l.asked[:0]
	parent := l.parentEntity(n.Entity)
	children, err := l.Draft.Put(l.World, n.Entity, n.item.Text())
	l.setFault(n, err)
	l.setUses(n, l.asked)
	if len(children)+len(n.children) > 0 {
		l.setChildren(n, children)
	}
	if parent != l.parentEntity(n.Entity) {
		l.Outline++
	}
}

func (l *Level) setChildren(n *Node, children []scene.Child) {
	if slices.EqualFunc(n.children, children, func(a *Node, b scene.Child) bool { return a.Entity == b.Entity }) {
		return
	}
	for _, old := range n.children {
		if !l.World.Alive(old.Entity) {
			delete(l.nodes, old.Entity)
		}
	}
	n.children = n.children[:0]
	for i, child := range children {
		if l.nodes[child.Entity] == nil {
			l.nodes[child.Entity] = &Node{Entity: child.Entity, Owner: n, Path: child.Path}
		}
		l.nodes[child.Entity].order = i - len(children) // ahead of the file's own entities
		n.children = append(n.children, l.nodes[child.Entity])
	}
	l.Outline++
}

func (l *Level) setUses(n *Node, names []string) {
	for _, name := range n.uses {
		delete(l.users[name], n)
	}
	// The draft asks twice for each reference.
	onlyParent := len(names) == 2 && names[0] == names[1] && n.Fault == nil && l.parentEntity(n.Entity) != 0
	n.uses = slices.Clone(slices.Compact(names))
	for _, name := range n.uses {
		if l.users[name] == nil {
			l.users[name] = map[*Node]bool{}
		}
		l.users[name][n] = !onlyParent
	}
}

func (l *Level) setFault(n *Node, err error) {
	n.Fault = err
	if err == nil {
		delete(l.faulty, n)
	} else {
		l.faulty[n] = struct{}{}
	}
}

// FaultCount returns how many of the file's entities have a fault, and one more if its settings have.
func (l *Level) FaultCount() int {
	if l.HeaderFault != nil {
		return len(l.faulty) + 1
	}
	return len(l.faulty)
}

// Faulty returns the entities that have a fault, in order.
func (l *Level) Faulty() []*Node { return l.Sorted(slices.Collect(maps.Keys(l.faulty))) }

// Has reports whether a node is still in the file.
func (l *Level) Has(n *Node) bool { return n != nil && l.nodes[n.Entity] == n }

// NodeAt returns the node of an entity, or of its nearest ancestor that has one; or nil.
func (l *Level) NodeAt(e ecs.Entity) *Node {
	for ; e != 0; e = l.parentEntity(e) {
		if n := l.nodes[e]; n != nil {
			return n
		}
	}
	return nil
}

func (l *Level) parentEntity(e ecs.Entity) ecs.Entity {
	parent, _ := ecs.Try[ecs.Parent](l.World, e)
	return parent.Target()
}

// Parent returns a node's parent, or nil.
func (l *Level) Parent(n *Node) *Node { return l.NodeAt(l.parentEntity(n.Entity)) }

// Children returns the nodes whose parent a node is, in order.
func (l *Level) Children(n *Node) (children []*Node) {
	for _, e := range l.World.Children(n.Entity) {
		if child := l.nodes[e]; child != nil {
			children = append(children, child)
		}
	}
	return l.Sorted(children)
}

// All returns the file's own entities in order, without the children that they own.
func (l *Level) All() []*Node {
	all := make([]*Node, 0, l.Len())
	for item := range l.Items() {
		all = append(all, l.byItem[item])
	}
	return all
}

// Owned returns the children that a node's text and prefab give, and theirs.
func (n *Node) Owned() []*Node { return n.children }

// Sorted puts nodes in the file's order.
func (l *Level) Sorted(nodes []*Node) []*Node {
	if len(nodes) > 1 && l.ordered != l.Outline+1 {
		l.ordered = l.Outline + 1
		for i, n := range l.All() {
			n.order = i
		}
	}
	slices.SortFunc(nodes, func(a, b *Node) int { return cmp.Compare(a.order, b.order) })
	return nodes
}

// Roots returns those of some nodes that lie below none of the others.
func (l *Level) Roots(nodes []*Node) (roots []*Node) {
	given := setOf(nodes)
	for _, n := range nodes {
		up := l.Parent(n)
		for up != nil && !given[up] {
			up = l.Parent(up)
		}
		if up == nil {
			roots = append(roots, n)
		}
	}
	return roots
}

// withDescendants returns some nodes and all below them, each after its parent.
func (l *Level) withDescendants(nodes []*Node) []*Node {
	all := l.Roots(nodes)
	for i := 0; i < len(all); i++ {
		all = append(all, l.Children(all[i])...)
	}
	return all
}

func setOf(nodes []*Node) map[*Node]bool {
	set := make(map[*Node]bool, len(nodes))
	for _, n := range nodes {
		set[n] = true
	}
	return set
}

// Label returns a node's name, or else what it is.
func (l *Level) Label(n *Node) string {
	if name := n.Name(); name != "" {
		return name
	}
	return l.Kind(n)
}

// Kind returns a word for what a node is: its prefab, its model, its shape or its first component.
func (l *Level) Kind(n *Node) string {
	if n.IsChild() {
		return l.KindOf(l.Flatten(l.Layers(n)))
	}
	return l.KindOf(n.item.Text())
}

// KindOf is Kind for an entity's text.
func (l *Level) KindOf(text string) string {
	if prefab := doc.Text(text, prefabKey); prefab != "" {
		return prefab
	}
	for _, key := range []string{"model", "level"} {
		if file := doc.Text(text, doc.Key(key), doc.Step{Key: "path", Short: "path"}); file != "" {
			return Stem(file)
		}
	}
	for key, value := range doc.Members(text) {
		if shape := l.shapeIn(key, value); !isPlacement(key) && !strings.EqualFold(key, "body") {
			return cmp.Or(shape, key)
		}
	}
	return "entity"
}

// Stem returns a file's name without its folder and extensions.
func Stem(file string) string {
	stem, _, _ := strings.Cut(path.Base(strings.ReplaceAll(file, `\`, "/")), ".")
	return cmp.Or(stem, file)
}
