package assets

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/geom"
)

// Each shape is centred on the origin, with normals and texture coordinates. Round ones stand
// along Y, and take the number of segments around (at least 3; 24 looks smooth).

// Box returns a box of the given full size.
func Box(x, y, z float64) *Mesh {
	m := &Mesh{Name: "box"}
	half := geom.Vec3{X: x / 2, Y: y / 2, Z: z / 2}
	for _, face := range [6][2]geom.Vec3{ // the normal, and the texture's up
		{{X: 1}, {Y: 1}}, {{X: -1}, {Y: 1}}, {{Y: 1}, {Z: -1}}, {{Y: -1}, {Z: 1}}, {{Z: 1}, {Y: 1}}, {{Z: -1}, {Y: 1}},
	} {
		normal, up := face[0], face[1]
		right := up.Cross(normal)
		m.addGrid(1, 1, func(i, j int) (p, n geom.Vec3) {
			p = normal.Add(right.Scale(float64(2*i - 1))).Add(up.Scale(float64(1 - 2*j)))
			return geom.Vec3{X: p.X * half.X, Y: p.Y * half.Y, Z: p.Z * half.Z}, normal
		})
	}
	return m
}

// Plane returns a rectangle that faces +Y.
func Plane(x, z float64) *Mesh {
	m := HeightField(x, z, 1, 1, func(_, _ float64) float64 { return 0 })
	m.Name = "plane"
	return m
}

// HeightField returns a grid of cellsX by cellsZ cells over a rectangle of size x by z.
func HeightField(x, z float64, cellsX, cellsZ int, height func(x, z float64) float64) *Mesh {
	if cellsX < 1 || cellsZ < 1 {
		panic(fmt.Sprintf("assets: a heightfield cannot have %dx%d cells: give at least one each way", cellsX, cellsZ))
	}
	m := &Mesh{Name: "heightfield"}
	m.addGrid(cellsX, cellsZ, func(i, j int) (p, n geom.Vec3) {
		p.X, p.Z = x*(float64(i)/float64(cellsX)-0.5), z*(float64(j)/float64(cellsZ)-0.5)
		p.Y = height(p.X, p.Z)
		return p, n
	})
	m.SmoothNormals()
	return m
}

// Sphere returns a sphere.
func Sphere(radius float64, segments int) *Mesh {
	rings := max(2, segments/2)
	return lathe("sphere", segments, arc(nil, 0, 0, radius, 0, math.Pi, rings))
}

// Capsule returns a capsule whose height includes its ends.
func Capsule(radius, height float64, segments int) *Mesh {
	rings, y := max(1, segments/4), max(0, float64(height/2)-radius)
	top := arc(nil, 0, y, radius, 0, math.Pi/2, rings)
	return lathe("capsule", segments, arc(top, 0, -y, radius, math.Pi/2, math.Pi, rings))
}

// Cylinder returns a cylinder with closed ends.
func Cylinder(radius, height float64, segments int) *Mesh {
	y := height / 2
	return lathe("cylinder", segments, []outlinePoint{
		{0, y, 0, 1}, {radius, y, 0, 1}, {radius, y, 1, 0}, {radius, -y, 1, 0}, {radius, -y, 0, -1}, {0, -y, 0, -1},
	})
}

// Cone returns a cone with its tip at +Y and a closed base.
func Cone(radius, height float64, segments int) *Mesh {
	y := height / 2
	return lathe("cone", segments, []outlinePoint{
		{0, y, height, radius}, {radius, -y, height, radius}, {radius, -y, 0, -1}, {0, -y, 0, -1},
	})
}

// Torus returns a ring: a tube of radius tube, bent around a circle of the given radius.
func Torus(radius, tube float64, segments int) *Mesh {
	return lathe("torus", segments, arc(nil, radius, 0, tube, 0, 2*math.Pi, max(3, segments/2)))
}

// outlinePoint is a point of the outline that lathe turns about Y, with its normal.
type outlinePoint struct{ r, y, normalR, normalY float64 }

// arc appends part of a circle about (r, y); angles run from straight up, outwards.
func arc(outline []outlinePoint, r, y, radius, from, to float64, steps int) []outlinePoint {
	for i := range steps + 1 {
		angle := from + float64((to-from)*float64(i))/float64(steps)
		sin, cos := geom.Sin(angle), geom.Cos(angle)
		if math.Abs(sin) < 1e-9 {
			sin = 0 // close the poles exactly
		}
		outline = append(outline, outlinePoint{r + float64(radius*sin), y + float64(radius*cos), sin, cos})
	}
	return outline
}

func lathe(name string, segments int, outline []outlinePoint) *Mesh {
	if segments < 3 {
		panic(fmt.Sprintf("assets: a %s cannot have %d segments: give at least 3", name, segments))
	}
	m := &Mesh{Name: name}
	m.addGrid(segments, len(outline)-1, func(i, j int) (p, n geom.Vec3) {
		angle, o := 2*math.Pi*float64(i%segments)/float64(segments), outline[j]
		sin, cos := geom.Sin(angle), geom.Cos(angle)
		p = geom.Vec3{X: -o.r * sin, Y: o.y, Z: -o.r * cos}
		return p, unit(geom.Vec3{X: -o.normalR * sin, Y: o.normalY, Z: -o.normalR * cos}, geom.Vec3{Y: 1})
	})
	return m
}

// addGrid adds a sheet in which, seen from the front, i runs right and j runs down.
func (m *Mesh) addGrid(columns, rows int, at func(i, j int) (position, normal geom.Vec3)) {
	base := len(m.Positions)
	for j := range rows + 1 {
		for i := range columns + 1 {
			p, n := at(i, j)
			m.Positions = append(m.Positions, narrow(p))
			m.Normals = append(m.Normals, narrow(n))
			m.UV0 = append(m.UV0, mgl32.Vec2{float32(i) / float32(columns), float32(j) / float32(rows)})
		}
	}
	for j := range rows {
		for i := range columns {
			a := uint32(base + j*(columns+1) + i)
			b := a + uint32(columns+1)
			m.addTriangle(a, b, a+1)
			m.addTriangle(a+1, b, b+1)
		}
	}
}

// addTriangle skips triangles with no area, as at poles and creases.
func (m *Mesh) addTriangle(a, b, c uint32) {
	if p := m.Positions; p[a] != p[b] && p[b] != p[c] && p[a] != p[c] {
		m.Indices = append(m.Indices, a, b, c)
	}
}
