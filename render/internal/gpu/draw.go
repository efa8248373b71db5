//go:build cgo || takt_web

package gpu

import "image"

// Primitive is what a run of vertices makes.
type Primitive uint32

// The primitives.
const (
	Points        Primitive = glPoints
	Lines         Primitive = glLines
	Triangles     Primitive = glTriangles
	TriangleStrip Primitive = glTriangleStrip
)

// Draw draws count vertices of the bound vertex array, once for each instance.
func (d *Device) Draw(p Primitive, first, count, instances int) {
	glDrawArrays(uint32(p), first, count, instances)
}

// DrawIndexed is Draw through the array's indices. With several instances, first must be 0.
func (d *Device) DrawIndexed(p Primitive, first, count, instances int) {
	glDrawElements(uint32(p), first, count, instances)
}

// SetBlending turns blending of premultiplied colour on or off.
func (d *Device) SetBlending(on bool) {
	glEnable(glBlend, on)
	glBlendFunc(glOne, glOneMinusSrcAlpha)
}

// SetDepthTest says whether what is farther than the depth buffer is dropped.
func (d *Device) SetDepthTest(on bool) {
	glEnable(glDepthTest, on)
	glDepthFunc(glLequal)
}

// SetDepthWrite says whether drawing, and clearing, changes the depth buffer.
func (d *Device) SetDepthWrite(on bool) { glDepthMask(on) }

// SetDepthBias pushes triangles away by so many times their slope, and so many steps of depth.
func (d *Device) SetDepthBias(slope, steps float32) {
	glEnable(glPolygonOffsetFill, slope != 0 || steps != 0)
	glPolygonOffset(slope, steps)
}

// Culling is the side of triangles that is not drawn.
type Culling uint32

// The kinds of culling.
const (
	CullNone  Culling = 0
	CullBack  Culling = glBack
	CullFront Culling = glFront
)

// SetCulling sets the side that is not drawn.
func (d *Device) SetCulling(c Culling) {
	glEnable(glCullFace, c != CullNone)
	if c != CullNone {
		glCullSide(uint32(c))
	}
}

// SetMirrored says whether a triangle's front is the side from which it runs clockwise.
func (d *Device) SetMirrored(mirrored bool) {
	if mirrored {
		glFrontFace(glCW)
	} else {
		glFrontFace(glCCW)
	}
}

// SetScissor keeps drawing within an area, counted from the bottom left, until ClearScissor.
func (d *Device) SetScissor(area image.Rectangle) {
	glEnable(glScissorTest, true)
	glScissor(area)
}

// ClearScissor lets drawing reach the whole target.
func (d *Device) ClearScissor() { glEnable(glScissorTest, false) }

// ClearDepth makes the bound target's depth as far as can be.
func (d *Device) ClearDepth() { glClearDepth() }

// ClearColor fills the bound target with black of the given alpha.
func (d *Device) ClearColor(alpha float32) { d.driver.glClearColor([4]float32{3: alpha}) }
