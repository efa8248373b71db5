package studio

import (
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

// maxOutlined is the most that get an outline each, which draws them again. More get one box.
const maxOutlined = 1000

// heldLayer has what is being dragged or placed, so that it is seen but nothing lands on it.
const heldLayer draw.Layers = 1 << 31

type selection struct {
	nodes   []*level.Node // the latest last
	has     map[*level.Node]bool
	version uint64

	pruned   uint64 // the level's Outline
	outlined []*level.Node
	hidden   []*level.Node // in the editor alone

	centre   geom.Vec3
	box      geom.AABB
	measured moment
}

// A moment is a state of the document and the selection, for what is worked out from them.
type moment struct{ document, selection, assets uint64 }

func (e *Editor) now() moment {
	return moment{e.level.Version() + 1, e.selection.version, systems.Assets(e.level.World).Revision()}
}

func (s *selection) primary() *level.Node {
	if len(s.nodes) == 0 {
		return nil
	}
	return s.nodes[len(s.nodes)-1]
}

func (s *selection) set(nodes []*level.Node) {
	s.nodes, s.has = make([]*level.Node, 0, len(nodes)), make(map[*level.Node]bool, len(nodes))
	for _, n := range nodes {
		if n != nil && !s.has[n] {
			s.nodes, s.has[n] = append(s.nodes, n), true
		}
	}
	s.version++
}

// selectNodes selects some nodes, and has the tree show the last.
func (e *Editor) selectNodes(nodes ...*level.Node) {
	e.selection.set(nodes)
	e.tree.reveal = e.selection.primary()
}

// toggled returns the selection with a node added, or without it if it is there.
func (s *selection) toggled(n *level.Node) []*level.Node {
	if s.has[n] {
		return slices.DeleteFunc(slices.Clone(s.nodes), func(other *level.Node) bool { return other == n })
	}
	return append(slices.Clone(s.nodes), n)
}

// prune forgets the nodes that have gone.
func (s *selection) prune(l *level.Level) {
	if s.pruned == l.Outline {
		return
	}
	s.pruned = l.Outline
	gone := func(n *level.Node) bool { return !l.Has(n) }
	if slices.ContainsFunc(s.nodes, gone) {
		s.set(slices.DeleteFunc(s.nodes, gone))
	}
	s.hidden = slices.DeleteFunc(s.hidden, gone)
}

// mark outlines what is selected and hides what is hidden. Reading a node again takes either away.
func (s *selection) mark(l *level.Level) {
	for _, n := range s.outlined {
		if l.Has(n) && (!s.has[n] || len(s.nodes) > maxOutlined) {
			ecs.Remove[systems.Outline](l.World, n.Entity)
		}
	}
	s.outlined = s.outlined[:0]
	if len(s.nodes) <= maxOutlined {
		s.outlined = append(s.outlined, s.nodes...)
	}
	outline := systems.Outline{Color: theme.Accent, Width: 2, ThroughWalls: true}
	for _, n := range s.outlined {
		if has, _ := ecs.Try[systems.Outline](l.World, n.Entity); has != outline {
			ecs.Set(l.World, n.Entity, outline)
		}
	}
	for _, n := range s.hidden {
		if v, _ := ecs.Try[systems.Visibility](l.World, n.Entity); !v.Hidden {
			ecs.Set(l.World, n.Entity, systems.Visibility{Hidden: true})
		}
	}
}

func (s *selection) hide(l *level.Level) {
	s.hidden = append(s.hidden, s.nodes...)
	s.set(nil)
	s.mark(l)
}

func (s *selection) unhide(l *level.Level) {
	for _, n := range s.hidden {
		l.Refresh(n)
	}
	s.hidden = nil
}

// isHidden reports whether a node or an ancestor is not drawn.
func isHidden(l *level.Level, n *level.Node) bool {
	for ; n != nil; n = l.Parent(n) {
		if v, _ := ecs.Try[systems.Visibility](l.World, n.Entity); v.Hidden {
			return true
		}
	}
	return false
}

func (e *Editor) measureSelection() {
	s := &e.selection
	if s.measured == e.now() {
		return
	}
	origins := geom.EmptyAABB()
	for _, n := range e.level.Roots(s.nodes) {
		origins = origins.Include(e.level.Origin(n))
	}
	s.measured, s.centre, s.box = e.now(), origins.Center(), e.level.Bounds(s.nodes)
}

// pivot returns the point that the selection turns about. That of several is on the grid, so that they stay on it.
func (e *Editor) pivot() geom.Vec3 {
	e.measureSelection()
	at := e.selection.centre
	if len(e.selection.nodes) > 1 && e.tools.snap {
		at.X, at.Z = snapTo(at.X, e.tools.step()), snapTo(at.Z, e.tools.step())
	}
	return at
}
