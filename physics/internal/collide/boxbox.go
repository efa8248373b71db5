package collide

import "math"

// boxBox is the separating axis test for two boxes, whose fifteen axes come straight from the rotation between them.
func (s *Scratch) boxBox(a, b *Shape, bInA *frame, margin float64, cache *Cache) bool {
	faceA, separationA := bestBoxFace(bInA.origin, a.Size.Add(bInA.reach(b.Size)))
	if separationA > margin {
		return s.apart(separationA)
	}
	var aInB frame
	aInB.setInverse(bInA)
	faceB, separationB := bestBoxFace(aInB.origin, b.Size.Add(aInB.reach(a.Size)))
	if separationB > margin {
		return s.apart(separationB)
	}
	p := polytopePair{s.boxes[0].of(a), s.boxes[1].of(b), bInA, &aInB, margin}
	kind, face := chooseFace(faceAxis{face: faceA, separation: separationA}, faceAxis{face: faceB, separation: separationB}, cache)
	if kind == cachedFaceA {
		face.vertex, _ = p.b.lowest(bInA.unrotate(boxFaces[faceA].normal))
	} else {
		face.vertex, _ = p.a.lowest(bInA.rotate(boxFaces[faceB].normal))
	}
	*cache = Cache{Kind: kind}
	touching := s.touchFace(&p, kind, face)
	if touching && s.faceIsExact(face.separation) {
		return true
	}
	if edges, ok := bestBoxEdges(&p, face.separation); ok {
		if edges.separation > margin || s.prefersEdges(touching, face.separation, &edges) {
			return s.touchEdges(&edges, margin)
		}
	}
	return touching || s.apart(max(0, face.separation))
}

// bestBoxFace returns the face of a box with half extents reach that a point is highest over.
func bestBoxFace(point, reach vec) (face int, height float64) {
	heights := point.Abs().Sub(reach)
	face, height, side := 2, heights.Y, point.Y
	if heights.X > height {
		face, height, side = 0, heights.X, point.X
	}
	if heights.Z > height {
		face, height, side = 4, heights.Z, point.Z
	}
	return face + int(math.Float64bits(side)>>63), height
}

func bestBoxEdges(p *polytopePair, separation float64) (best edgePair, ok bool) {
	axes := [3]vec{p.bInA.x, p.bInA.y, p.bInA.z}
	r := [3][3]float64{array(axes[0]), array(axes[1]), array(axes[2])}
	halfA, halfB, offset := array(p.a.half), array(p.b.half), array(p.bInA.origin)
	var bestA, bestB int
	for i, others := range [3][2]int{{1, 2}, {2, 0}, {0, 1}} {
		u, v := others[0], others[1]
		for j, othersB := range [3][2]int{{1, 2}, {2, 0}, {0, 1}} {
			// The axis, a's axis i crossed with b's axis j, is -r[j][v] along u and r[j][u] along v.
			sinSquared := 1 - square(r[j][i])
			if sinSquared < 1e-8 {
				continue
			}
			gap := math.Abs(float64(offset[v]*r[j][u])-float64(offset[u]*r[j][v])) -
				math.Abs(halfA[u]*r[j][v]) - math.Abs(halfA[v]*r[j][u]) -
				math.Abs(halfB[othersB[0]]*r[othersB[1]][i]) - math.Abs(halfB[othersB[1]]*r[othersB[0]][i])
			if gap /= math.Sqrt(sinSquared); gap > separation {
				separation, bestA, bestB, ok = gap, i, j, true
			}
		}
	}
	if !ok {
		return best, false
	}
	best.normal, ok = edgeAxis(boxFaces[2*bestA].normal, axes[bestB], p.bInA.origin)
	best.separation = separation
	best.onA, best.a = boxEdge(p.a, best.normal.Neg(), bestA)
	best.onB, best.b = boxEdge(p.b, p.bInA.unrotate(best.normal), bestB)
	best.onB = segment{p.bInA.apply(best.onB.start), p.bInA.rotate(best.onB.span)}
	return best, ok
}

// boxEdge returns the edge along an axis that is lowest in a direction, and a number for it.
func boxEdge(box *polytope, direction vec, axis int) (segment, uint8) {
	vertex, _ := box.lowest(direction)
	from, to := vertex&^(1<<axis), vertex|1<<axis
	return segment{box.vertices[from], box.vertices[to].Sub(box.vertices[from])}, uint8(axis<<3 | from)
}
