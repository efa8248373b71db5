//go:build cgo || takt_web

package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/gpu"
)

// viewBlock is the uniform block View.
type viewBlock struct {
	viewProjection        mgl32.Mat4
	eyeHigh               mgl32.Vec3
	time                  float32
	eyeLow                mgl32.Vec3
	exposure              float32
	right                 mgl32.Vec3
	orthographic          float32
	up                    mgl32.Vec3
	toneMap               int32
	forward               mgl32.Vec3
	bloom                 float32
	halfExtent            mgl32.Vec2
	near, far             float32
	resolution, pixelSize mgl32.Vec2
	shadowPass, _, _, _   float32
}

// camera is the eye of one pass: a view's, or a light's.
type camera struct {
	eye, right, up, forward geom.Vec3
	halfX, halfY            float64 // in perspective, at 1 m
	near, far               float64
	orthographic, shadow    bool
}

// cameraOf takes a mended view.
func cameraOf(v *draw.View, width, height int) camera {
	axes := v.Rotation.Mat3()
	c := camera{eye: v.Position, right: axes.X, up: axes.Y, forward: axes.Z.Neg(), near: v.Lens.Near, far: v.Lens.Far}
	c.orthographic = v.Lens.Height > 0
	c.halfY = pick(c.orthographic, v.Lens.Height/2, math.Tan(v.Lens.FOV/2))
	c.halfX = c.halfY * float64(width) / float64(height)
	return c
}

// query returns the camera's frustum, with the near plane last.
func (c *camera) query(layers draw.Layers) instances.Query {
	q := instances.Query{PlaneCount: 6, Layers: uint32(layers), Eye: c.eye, Zoom: float32(1 / c.halfY), Orthographic: c.orthographic}
	for i, inward := range [4]geom.Vec3{c.right, c.right.Neg(), c.up, c.up.Neg()} {
		half := pick(i < 2, c.halfX, c.halfY)
		if c.orthographic {
			q.Planes[i] = instances.NewPlane(inward, c.eye, half)
		} else {
			q.Planes[i] = instances.NewPlane(inward.AddScaled(c.forward, half).Normalize(), c.eye, 0)
		}
	}
	q.Planes[4] = instances.NewPlane(c.forward.Neg(), c.eye, c.far)
	q.Planes[5] = instances.NewPlane(c.forward, c.eye, -c.near)
	return q
}

// look sets the View block: c's eye, with the exposure and effects of v, on a target of the given size.
func (r *Renderer) look(c *camera, v *draw.View, width, height int) {
	x, y, near, far := float32(c.halfX), float32(c.halfY), float32(c.near), float32(c.far)
	projection := mgl32.Ortho(-x, x, -y, y, near, far)
	if !c.orthographic {
		projection = mgl32.Frustum(-x*near, x*near, -y*near, y*near, near, far)
	}
	right, up, forward, high := c.right.Mgl(), c.up.Mgl(), c.forward.Mgl(), c.eye.Mgl()
	rotation := mgl32.Mat3FromRows(right, up, forward.Mul(-1)).Mat4()
	*r.view = viewBlock{
		viewProjection: projection.Mul4(rotation), eyeHigh: high, eyeLow: c.eye.Sub(geom.Vec3FromMgl(high)).Mgl(),
		right: right, up: up, forward: forward, orthographic: pick[float32](c.orthographic, 1, 0),
		halfExtent: mgl32.Vec2{x, y}, near: near, far: far,
		resolution: mgl32.Vec2{float32(width), float32(height)}, pixelSize: mgl32.Vec2{1 / float32(width), 1 / float32(height)},
		time: float32(r.list.Time), exposure: float32(math.Exp2(v.Exposure)), toneMap: int32(v.ToneMap),
		bloom: float32(r.bloomShare(v)), shadowPass: pick[float32](c.shadow, 1, 0),
	}
	r.viewUBO.Stream(gpu.BytesOf(r.view))
	r.viewUBO.BindBlock(blockView)
}
