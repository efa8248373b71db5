package collide

const (
	// sameNormal is the cosine within which a contact counts as lying flat on a face: about 5 degrees.
	sameNormal = 0.996
	// sameGroup is the cosine within which the contacts of different parts share a manifold: about 2.5 degrees. Any
	// wider, and the error in the shared normal keeps bodies on rough ground rocking.
	sameGroup = 0.999
)

// groups gathers the patches of a mesh's triangles or a compound's children by their normals.
type groups struct {
	list  [MaxManifolds]group
	count int
}

type group struct {
	normal               vec // Of the first patch.
	blend                vec // Of all the patches' normals, weighted by depth, so that it turns smoothly as the load shifts.
	deepest              float64
	points               [24]Point
	count                int
	materialA, materialB uint8
}

// composite collides a pair in which either shape has parts. The frames are relative to a's origin.
func (s *Scratch) composite(a *Shape, fa *frame, b *Shape, fb *frame, margin float64, cache *Cache) []Manifold {
	sign := 1.0
	if a.isSurface() || !b.isSurface() && a.solids() > b.solids() {
		a, b, fa, fb, sign = b, a, fb, fa, -1
	}
	s.groups.count = 0
	// Compounds that were apart are searched more widely, to learn how long they may be left alone.
	reach := margin
	if cache.Kind == cachedApart && !b.isSurface() {
		reach = float64(3 * margin)
	}
	gap := reach
	var aInB, inB, relative, placed frame
	aInB.setRelative(fb, fa)
	for i := range a.solids() {
		solid := a.solid(i, &aInB, &inB)
		s.parts = s.partsNear(b, solid, &inB, reach)
		if len(s.parts) == 0 {
			continue
		}
		if b.isSurface() {
			placed.setProduct(fb, &inB)
			gap = min(gap, s.solidSurface(solid, &placed, &inB, b, margin, uint32(i), sign))
			continue
		}
		for _, part := range s.parts {
			first, second, firstFrame, secondFrame, partSign := solid, b, &inB, &identity, sign
			if b.Kind == Compound {
				second, secondFrame = &b.Data.children[part].Shape, &b.Data.children[part].frame
			}
			if first.Kind < second.Kind {
				first, second, firstFrame, secondFrame, partSign = second, first, secondFrame, firstFrame, -sign
			}
			relative.setRelative(firstFrame, secondFrame)
			if s.convexPair(first, second, &relative, margin, new(Cache)) {
				placed.setProduct(fb, firstFrame)
				s.groups.add(&s.patch, &placed, partSign, partsID(uint32(i), part), 0, 0)
			} else {
				gap = min(gap, s.Gap)
			}
		}
	}
	s.Gap, *cache = gap, Cache{}
	if s.groups.count == 0 {
		cache.Kind = cachedApart
	}
	for i := range s.groups.count {
		g, m := &s.groups.list[i], &s.manifolds[i]
		m.Normal, m.MaterialA, m.MaterialB = unitOr(g.blend, g.normal), g.materialA, g.materialB
		m.Count = copy(m.Points[:], reduce(g.points[:g.count], g.normal, roughLevel))
	}
	return s.manifolds[:s.groups.count]
}

// partsID scatters a pair of parts over 32 bits, to set their feature ids apart from those of other pairs.
func partsID(solid uint32, part int32) uint32 {
	h := (uint64(solid)<<32 | uint64(part+1)) * 0x9E3779B97F4A7C15
	return uint32((h ^ h>>29) * 0xBF58476D1CE4E5B9 >> 32)
}

// add files a patch that was found in frame f. Sign is -1 if its normal runs from the second shape to the first.
func (gs *groups) add(p *patch, f *frame, sign float64, id uint32, materialA, materialB uint8) {
	normal, deepest := f.rotate(p.normal.Scale(sign)), p.deepest()
	var g *group
	for i := range gs.list[:gs.count] {
		if c := &gs.list[i]; c.normal.Dot(normal) > sameGroup && c.materialA == materialA && c.materialB == materialB {
			g = c
			break
		}
	}
	if g == nil {
		if g = gs.open(deepest); g == nil {
			return
		}
		g.normal, g.blend, g.deepest, g.count, g.materialA, g.materialB = normal, vec{}, deepest, 0, materialA, materialB
	}
	g.blend, g.deepest = along(g.blend, normal, 1/(Slop*Slop+square(max(0, deepest+Slop)))), min(g.deepest, deepest)
	for _, point := range reduce(p.points[:p.count], p.normal, flatLevel) {
		g.add(Point{f.apply(point.Position), point.Separation, point.ID ^ id})
	}
}

// open returns an unused group, or else the shallowest if that is shallower than the newcomer.
func (gs *groups) open(deepest float64) *group {
	if gs.count < MaxManifolds {
		gs.count++
		return &gs.list[gs.count-1]
	}
	var shallowest *group
	for i := range gs.list {
		if gs.list[i].deepest > deepest {
			shallowest, deepest = &gs.list[i], gs.list[i].deepest
		}
	}
	return shallowest
}

func (g *group) add(p Point) {
	for i := range g.points[:g.count] {
		// Neighbouring triangles both report a point on the edge between them.
		if twin := &g.points[i]; twin.Position.Sub(p.Position).LenSq() < Slop*Slop {
			if p.Separation < twin.Separation-Slop/20 {
				*twin = p
			}
			return
		}
	}
	if g.count == len(g.points) {
		g.count = len(reduce(g.points[:], g.normal, roughLevel))
	}
	g.points[g.count] = p
	g.count++
}
