package assets

import (
	"math"

	"github.com/takt3d/takt/geom"
)

// extent caches a mesh's boxes for one revision.
type extent struct {
	known    bool
	revision uint64
	whole    geom.AABB
	joints   []geom.AABB // of the vertices that each joint moves
	targets  []geom.AABB // of each morph target's offsets
}

func emptyBox() geom.AABB {
	inf := math.Inf(1)
	return geom.AABB{Min: geom.Vec3{X: inf, Y: inf, Z: inf}, Max: geom.Vec3{X: -inf, Y: -inf, Z: -inf}}
}

// grow widens b to hold p, ignoring NaN.
func grow(b *geom.AABB, p geom.Vec3) {
	widenRange(&b.Min.X, &b.Max.X, p.X)
	widenRange(&b.Min.Y, &b.Max.Y, p.Y)
	widenRange(&b.Min.Z, &b.Max.Z, p.Z)
}

func widenRange(lo, hi *float64, v float64) {
	if v < *lo {
		*lo = v
	}
	if v > *hi {
		*hi = v
	}
}

func isEmpty(b geom.AABB) bool { return b.Min.X > b.Max.X || b.Min.Y > b.Max.Y || b.Min.Z > b.Max.Z }

func orZero(b geom.AABB) geom.AABB {
	if isEmpty(b) {
		return geom.AABB{}
	}
	return b
}

func (m *Mesh) measure() *extent {
	e := &m.extent
	if e.known && e.revision == m.edits {
		return e
	}
	*e = extent{known: true, revision: m.edits, whole: emptyBox(), joints: e.joints[:0], targets: e.targets[:0]}
	if m.Validate() != nil {
		e.whole = geom.AABB{}
		return e
	}
	for i := range m.IndexCount() {
		grow(&e.whole, m.Vertex(m.Index(i)))
	}
	e.whole = orZero(e.whole)
	for v, joints := range m.Joints {
		for k, j := range joints {
			if m.Weights[v][k] == 0 {
				continue
			}
			for len(e.joints) <= int(j) {
				e.joints = append(e.joints, emptyBox())
			}
			grow(&e.joints[j], widen(m.Positions[v]))
		}
	}
	for _, t := range m.Targets {
		box := emptyBox()
		for _, p := range t.Positions {
			grow(&box, widen(p))
		}
		e.targets = append(e.targets, orZero(box))
	}
	return e
}

// Bounds returns the box around the vertices that are drawn. It is cached until Touch.
func (m *Mesh) Bounds() geom.AABB { return m.measure().whole }

// JointCount returns how many joint matrices the mesh needs.
func (m *Mesh) JointCount() int { return len(m.measure().joints) }

// DeformedBounds returns a box that holds every vertex after morphing by weights and skinning by
// joints, at a cost that does not depend on the number of vertices. Either may be nil.
func (m *Mesh) DeformedBounds(joints []Affine, weights []float32) geom.AABB {
	e := m.measure()
	var morph geom.AABB
	for i, w := range weights[:min(len(weights), len(e.targets))] {
		lo, hi := e.targets[i].Min.Scale(float64(w)), e.targets[i].Max.Scale(float64(w))
		if w < 0 {
			lo, hi = hi, lo
		}
		morph = geom.AABB{Min: morph.Min.Add(lo), Max: morph.Max.Add(hi)}
	}
	morphed := func(b geom.AABB) geom.AABB { return geom.AABB{Min: b.Min.Add(morph.Min), Max: b.Max.Add(morph.Max)} }
	if len(e.joints) == 0 || len(joints) < len(e.joints) {
		return morphed(e.whole)
	}
	// A skinned vertex is a weighted mean of points, each inside one joint's moved box.
	box := emptyBox()
	for j, b := range e.joints {
		if !isEmpty(b) {
			moved := joints[j].Box(morphed(b))
			grow(&box, moved.Min)
			grow(&box, moved.Max)
		}
	}
	return orZero(box)
}

// DeformedVertex returns vertex i as the GPU places it: morphed by weights, then skinned by joints.
func (m *Mesh) DeformedVertex(i uint32, joints []Affine, weights []float32) geom.Vec3 {
	p := m.Vertex(i)
	for t, w := range weights[:min(len(weights), len(m.Targets))] {
		if offsets := m.Targets[t].Positions; w != 0 && len(offsets) > 0 {
			p = p.Add(widen(offsets[i]).Scale(float64(w)))
		}
	}
	if len(m.Joints) == 0 || len(joints) == 0 || len(joints) < m.JointCount() {
		return p
	}
	var sum geom.Vec3
	for k, w := range m.Weights[i] {
		if w != 0 {
			sum = sum.Add(joints[m.Joints[i][k]].Point(p).Scale(float64(w)))
		}
	}
	return sum
}

// RayCast returns the least t at which origin + t*direction, in the mesh's own space, meets
// either side of a triangle. joints and weights deform the mesh, and may be nil.
func (m *Mesh) RayCast(origin, direction geom.Vec3, joints []Affine, weights []float32) (t float64, normal geom.Vec3, ok bool) {
	t = math.Inf(1)
	if m.Validate() != nil {
		return t, normal, false
	}
	for i := range m.TriangleCount() {
		a := m.DeformedVertex(m.Index(3*i), joints, weights)
		ab := m.DeformedVertex(m.Index(3*i+1), joints, weights).Sub(a)
		ac := m.DeformedVertex(m.Index(3*i+2), joints, weights).Sub(a)
		// Cramer's rule for origin + d*direction = a + u*ab + v*ac.
		n, from := ab.Cross(ac), origin.Sub(a)
		det, swept := -direction.Dot(n), from.Cross(direction)
		u, v, d := ac.Dot(swept)/det, -ab.Dot(swept)/det, from.Dot(n)/det
		if u >= 0 && v >= 0 && u+v <= 1 && d >= 0 && d < t {
			t, normal, ok = d, unit(n, geom.Vec3{Y: 1}), true
		}
	}
	return t, normal, ok
}
