package collide

const (
	// maxPolygon is the most corners that one face clipped by another can have.
	maxPolygon = 2*MaxHullVertices + 2
	// clipSlack widens the reference face, so that the corners of two aligned faces keep their ids.
	clipSlack = Slop / 10
	// sideLabel marks the label of an edge that comes from the reference face.
	sideLabel = 0x80
)

// clipVertex is a corner of a polygon, labelled by the edges that meet there.
type clipVertex struct {
	position vec
	in, out  uint8
}

// clipper cuts a polygon by one plane after another (Sutherland and Hodgman, 1974).
type clipper struct {
	polygon []clipVertex
	spare   []clipVertex
}

// clipFace starts with a face of p, placed by f.
func (s *Scratch) clipFace(p *polytope, face int, f *frame) clipper {
	loop := p.loopOf(face)
	polygon, in := s.polygons[0][:len(loop)], loop[len(loop)-1]
	for i, vertex := range loop {
		polygon[i] = clipVertex{f.apply(p.vertices[vertex]), in, vertex}
		in = vertex
	}
	return clipper{polygon, s.polygons[1][:]}
}

// clipCorners starts with a polygon, a segment or a point.
func (s *Scratch) clipCorners(corners []vec) clipper {
	polygon, in := s.polygons[0][:len(corners)], uint8(len(corners)-1)
	for i, corner := range corners {
		polygon[i] = clipVertex{corner, in, uint8(i)}
		in = uint8(i)
	}
	return clipper{polygon, s.polygons[1][:]}
}

// cut keeps what lies behind the plane through point.
func (c *clipper) cut(normal, point vec, side int) {
	polygon, offset := c.polygon, normal.Dot(point)+clipSlack
	highest := -1.0
	for i := range polygon {
		highest = max(highest, normal.Dot(polygon[i].position)-offset)
	}
	if highest <= 0 {
		return
	}
	kept, count, label := c.spare[:maxPolygon], 0, uint8(sideLabel|side)
	from := &polygon[len(polygon)-1]
	before := normal.Dot(from.position) - offset
	for i := 0; i < len(polygon) && count < maxPolygon-1; i++ {
		to := &polygon[i]
		after := normal.Dot(to.position) - offset
		// A segment has one edge, not two.
		if (before > 0) != (after > 0) && (len(polygon) > 2 || i == 1) {
			crossing := &kept[count]
			crossing.position = along(from.position, to.position.Sub(from.position), before/(before-after))
			crossing.in, crossing.out = from.out, label
			if before > 0 {
				crossing.in, crossing.out = label, from.out
			}
			count++
		}
		if after <= 0 {
			kept[count] = *to
			count++
		}
		from, before = to, after
	}
	c.polygon, c.spare = kept[:count], polygon
}

// cutToFace keeps what lies over a face of p.
func (c *clipper) cutToFace(p *polytope, face int) {
	sides := p.sidesOf(face)
	for i, vertex := range p.loopOf(face) {
		c.cut(sides[i], p.vertices[vertex], i)
	}
}

// land makes a patch of the polygon's corners that are within margin of a face of the first shape.
func (s *Scratch) land(polygon []clipVertex, face *plane, margin float64, id uint32) bool {
	count := 0
	for i := range polygon {
		v := &polygon[i]
		if height := face.distance(v.position); height <= margin {
			s.patch.points[count] = Point{along(v.position, face.normal, -0.5*height), height, id | uint32(v.in)<<8 | uint32(v.out)}
			count++
		}
	}
	s.patch.normal, s.patch.count = face.normal, count
	return count > 0
}
