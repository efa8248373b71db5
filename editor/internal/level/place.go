package level

import (
	"math"
	"strconv"
	"strings"

	"github.com/takt3d/takt/ecs"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// The decimals that are written: a tenth of a millimetre, and a thousandth of a degree.
const lengthDecimals, rotationDecimals = 4, 5

// Place returns a node's Transform.
func (l *Level) Place(n *Node) systems.Transform {
	return ecs.Get[systems.Transform](l.World, n.Entity)
}

// WorldPlace returns where a node stands in the world.
func (l *Level) WorldPlace(n *Node) systems.Transform {
	return systems.WorldTransform(l.World, n.Entity)
}

// Space returns where a node's parent stands in the world.
func (l *Level) Space(n *Node) systems.Transform {
	if parent := l.parentEntity(n.Entity); parent != 0 {
		return systems.WorldTransform(l.World, parent)
	}
	return systems.At(0, 0, 0)
}

// Number spells a number, rounded to some decimals.
func Number(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if decimals > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if text == "-0" {
		return "0"
	}
	return text
}

// Numbers reads a list of numbers. What is none reads as 0.
func Numbers(list string) (numbers []float64) {
	for _, element := range doc.Members(list) {
		x, _ := strconv.ParseFloat(element, 64)
		numbers = append(numbers, x)
	}
	return numbers
}

// spellVector rounds the parts that have changed, and leaves the others exactly. It reports whether any has.
func spellVector(before, after geom.Vec3) (text string, changed bool) {
	parts := make([]string, 3)
	for i, pair := range [3][2]float64{{before.X, after.X}, {before.Y, after.Y}, {before.Z, after.Z}} {
		parts[i] = strconv.FormatFloat(pair[0], 'f', -1, 64)
		if math.Abs(pair[0]-pair[1]) > 1e-6 {
			parts[i], changed = Number(pair[1], lengthDecimals), true
		}
	}
	return "[" + strings.Join(parts, ", ") + "]", changed
}

// SpellRotation returns a rotation as a file has it. Of the two quaternions for one rotation, it always gives the same.
func SpellRotation(q geom.Quat) string {
	sign := 1.0
	for _, x := range [4]float64{q.W, q.X, q.Y, q.Z} {
		if Number(x, rotationDecimals) != "0" {
			sign = math.Copysign(1, x)
			break
		}
	}
	parts := make([]string, 4)
	for i, x := range [4]float64{q.X, q.Y, q.Z, q.W} {
		parts[i] = Number(x*sign, rotationDecimals)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// setPlace writes those parts of a transform that differ from what the text gave.
func setPlace(text string, before, after systems.Transform) string {
	if !after.IsFinite() {
		return text
	}
	if position, changed := spellVector(before.Position, after.Position); changed {
		text = doc.Set(text, position, transformKey, doc.Key("position"))
	}
	if rotation := SpellRotation(after.Rotation.Normalize()); rotation != SpellRotation(before.Rotation.Normalize()) {
		text = doc.Set(text, rotation, transformKey, doc.Key("rotation"))
	}
	if scale, changed := spellVector(before.Scale, after.Scale); changed {
		text = doc.Set(text, scale, transformKey, doc.Key("scale"))
	}
	return text
}

// Placed returns the text of a new entity with a transform.
func Placed(text string, at systems.Transform) string {
	position, _ := spellVector(geom.Vec3{}, at.Position)
	return setPlace(doc.Set(text, position, transformKey, doc.Key("position")), systems.AtPoint(at.Position), at)
}

// carryJoint takes the anchors and the axis of an entity's joint along with a move, since the file has them in the world.
func carryJoint(text string, from, to systems.Transform) string {
	if joint, ok := doc.Get(text, jointKey); !ok || joint[0] != '{' {
		return text
	}
	carry := func(key string, start geom.Vec3, move func(geom.Vec3) geom.Vec3) {
		old, _ := doc.Get(text, jointKey, doc.Key(key))
		if v := Numbers(old); len(v) == 3 {
			start = geom.V(v[0], v[1], v[2])
		} else if key == "otherAnchor" {
			return
		}
		if next, changed := spellVector(start, move(start)); changed {
			text = doc.Set(text, next, jointKey, doc.Key(key))
		}
	}
	point := func(p geom.Vec3) geom.Vec3 { return to.Apply(systems.AtPoint(p).RelativeTo(from).Position) }
	carry("anchor", geom.Vec3{}, point)
	carry("otherAnchor", geom.Vec3{}, point)
	carry("axis", geom.V(1, 0, 0), func(v geom.Vec3) geom.Vec3 { return to.Rotation.Rotate(from.Rotation.Unrotate(v)) })
	return text
}

// A Move holds some nodes while they are dragged. Only the world follows, until Finish writes the text.
type Move struct {
	level *Level
	held  []heldNode
	// joints are the entities of the file, among the nodes and below them, that have one.
	joints []heldNode
}

type heldNode struct {
	*Node
	local, world, space systems.Transform
}

// Hold starts a move.
func (l *Level) Hold(nodes []*Node) *Move {
	m := &Move{level: l}
	hold := func(n *Node) heldNode { return heldNode{n, l.Place(n), l.WorldPlace(n), l.Space(n)} }
	for _, n := range l.Roots(nodes) {
		m.held = append(m.held, hold(n))
	}
	if anyJoints.Count(l.World) > 0 {
		for _, n := range l.withDescendants(nodes) {
			if !n.IsChild() && ecs.Has[systems.Joint](l.World, n.Entity) {
				m.joints = append(m.joints, hold(n))
			}
		}
	}
	return m
}

var anyJoints = ecs.NewQuery1(ecs.Read[systems.Joint]())

// Nodes yields the nodes that are held, without those below them.
func (m *Move) Nodes(yield func(*Node) bool) {
	for _, h := range m.held {
		if !yield(h.Node) {
			return
		}
	}
}

// To puts each node where a function takes its first place in the world.
func (m *Move) To(place func(n *Node, start systems.Transform) systems.Transform) {
	for _, h := range m.held {
		if at := place(h.Node, h.world).RelativeTo(h.space); at.IsFinite() {
			ecs.Set(m.level.World, h.Entity, at)
		}
	}
}

// Finish writes where the nodes now are.
func (m *Move) Finish() {
	l := m.level
	for _, h := range m.held {
		l.SetOwn(h.Node, setPlace(l.Own(h.Node), h.local, l.Place(h.Node)))
	}
	for _, h := range m.joints {
		l.SetOwn(h.Node, carryJoint(l.Own(h.Node), h.world, l.WorldPlace(h.Node)))
	}
	m.Cancel()
}

// Cancel puts the nodes where the text has them.
func (m *Move) Cancel() {
	for _, h := range m.held {
		m.level.Refresh(h.Node)
	}
	m.level.Sync()
}
