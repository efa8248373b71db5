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
	// A corner that is just in a face is the whole story. Otherwise edges come first, being cheaper than clipping.
	var edges edgePair
	crossed := !(face.separation > -2*Slop && p.cornerIsOverFace(kind, face)) && p.bestBoxEdges(&edges, face.separation)
	if crossed {
		faceNormal := boxFaces[face.face].normal
		if kind == cachedFaceB {
			faceNormal = bInA.rotate(faceNormal).Neg()
		}
		if edges.separation > margin || edges.separation > face.separation+bias && edges.normal.Dot(faceNormal) < sameFace {
			return s.touchEdges(&edges, margin)
		}
	}
	touching := s.touchFace(&p, kind, face)
	if crossed && !(touching && s.faceIsExact(face.separation)) && s.prefersEdges(touching, face.separation, &edges) {
		return s.touchEdges(&edges, margin)
	}
	return touching || s.apart(max(0, face.separation))
}

// cornerIsOverFace reports whether one box's lowest corner projects into a face of the other.
func (p *polytopePair) cornerIsOverFace(kind uint8, axis faceAxis) bool {
	flat, other, f := p.a, p.b, p.bInA
	if kind == cachedFaceB {
		flat, other, f = p.b, p.a, p.aInB
	}
	out := array(f.apply(other.vertices[axis.vertex]).Abs().Sub(flat.half))
	out[axis.face/2] = 0
	return max(out[0], out[1], out[2]) <= clipSlack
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

// bestBoxEdges sets best to the pair of edges with the greatest separation, if that is more than a least.
func (p *polytopePair) bestBoxEdges(best *edgePair, least float64) bool {
	f, a, b := p.bInA, p.a.half, p.b.half
	x, y, z, offset := f.x.Abs(), f.y.Abs(), f.z.Abs(), f.origin
	// Gaps are compared as signed squares, which saves a root for each.
	most, pair := float64(least*math.Abs(least)), -1
	try := func(index int, apart, reachA, reachB, cos float64) {
		gap, sinSquared := math.Abs(apart)-reachA-reachB, 1-square(cos)
		if squared := float64(gap * math.Abs(gap)); squared > most*sinSquared && sinSquared > 1e-8 {
			most, pair = squared/sinSquared, index
		}
	}
	// Each of b's axes is crossed with a's three. Reach is how far b extends along those.
	with := func(index int, axis, size, reach vec) {
		apart := axis.Cross(offset)
		try(index, apart.X, float64(a.Y*size.Z)+float64(a.Z*size.Y), reach.X, size.X)
		try(index+1, apart.Y, float64(a.Z*size.X)+float64(a.X*size.Z), reach.Y, size.Y)
		try(index+2, apart.Z, float64(a.X*size.Y)+float64(a.Y*size.X), reach.Z, size.Z)
	}
	with(0, f.x, x, along(z.Scale(b.Y), y, b.Z))
	with(3, f.y, y, along(x.Scale(b.Z), z, b.X))
	with(6, f.z, z, along(y.Scale(b.X), x, b.Y))
	if pair < 0 {
		return false
	}
	best.separation = math.Copysign(math.Sqrt(math.Abs(most)), most)
	if best.separation > p.margin {
		return true
	}
	normal, ok := edgeAxis(boxFaces[2*(pair%3)].normal, f.rotate(boxFaces[2*(pair/3)].normal), offset)
	best.normal = normal
	best.onA, best.a = boxEdge(p.a, normal.Neg(), pair%3)
	best.onB, best.b = boxEdge(p.b, f.unrotate(normal), pair/3)
	best.onB.start, best.onB.span = f.apply(best.onB.start), f.rotate(best.onB.span)
	return ok
}

// boxEdge returns the edge along an axis that is lowest in a direction, and a number for it.
func boxEdge(box *polytope, direction vec, axis int) (segment, uint8) {
	vertex, _ := box.lowest(direction)
	from, to := vertex&^(1<<axis), vertex|1<<axis
	return segment{box.vertices[from], box.vertices[to].Sub(box.vertices[from])}, uint8(axis<<3 | from)
}
