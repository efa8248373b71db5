//go:build cgo && linux

package render

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/gpu"
)

// spinningCubes is 10,000 cubes, all in view.
type spinningCubes struct {
	*stage
	mesh  *assets.Mesh
	ids   []draw.ID
	poses []assets.Transform
}

// cubeLayouts are a sheet that faces the camera, and a deep block in which most cubes are hidden.
var cubeLayouts = []struct {
	name    string
	x, y, z int
	eye     geom.Vec3
}{{"sheet", 125, 80, 1, geom.V(0, 0, 112)}, {"block", 25, 16, 25, geom.V(0, 0, 42)}}

func newSpinningCubes(s *stage, layout int) *spinningCubes {
	c, l := &spinningCubes{stage: s, mesh: assets.Box(1, 1, 1)}, cubeLayouts[layout]
	material := assets.NewMaterial(assets.Hex(0xcc7744))
	for i := range l.x * l.y * l.z {
		at := geom.V(float64(i%l.x-l.x/2), float64(i/l.x%l.y-l.y/2), float64(i/(l.x*l.y)-l.z/2)).Scale(1.5)
		c.ids = append(c.ids, s.add(c.mesh, material, at))
		c.poses = append(c.poses, assets.Transform{Position: at, Rotation: geom.Euler(float64(i), float64(i)/3, 0), Scale: geom.V(1, 1, 1)})
	}
	s.Lights = append(s.Lights, draw.DefaultSun())
	s.lookAt(l.eye, geom.Vec3{})
	return c
}

func (c *spinningCubes) spin() {
	turn := geom.Euler(0.02, 0.01, 0)
	for i := range c.poses {
		c.poses[i].Rotation = turn.Mul(c.poses[i].Rotation)
	}
}

func (c *spinningCubes) frame() Stats {
	for i, id := range c.ids {
		c.Instances.Place(id, &c.poses[i])
	}
	return c.draw()
}

// bareFrame returns the least that draws the same cubes: one buffer of matrices, one instanced
// call, and diffuse shading.
func (c *spinningCubes) bareFrame() func() {
	d := c.renderer.device
	program, err := d.NewProgram(`#version 410 core
		layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; layout(location = 2) in mat4 model;
		uniform vec4 params[4]; out vec3 n;
		void main() { n = mat3(model) * normal; gl_Position = mat4(params[0], params[1], params[2], params[3]) * (model * vec4(position, 1)); }`,
		`#version 410 core
		in vec3 n; out vec4 color;
		void main() { color = vec4(vec3(0.8, 0.5, 0.3) * (0.2 + max(dot(normalize(n), vec3(-0.48, 0.72, 0.5)), 0.0)), 1); }`, nil, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	var target gpu.Target
	d.Ensure(&target, gpu.TargetSpec{Width: c.width, Height: c.height, Color: gpu.RGBA8, Depth: gpu.Depth24})
	array, buffers := d.NewVertexArray(), [4]gpu.Buffer{d.NewBuffer(), d.NewBuffer(), {}, d.NewBuffer()}
	buffers[2] = array.NewIndices()
	c.t.Cleanup(func() {
		for _, o := range []interface{ Delete() }{program, &array, &buffers[0], &buffers[1], &buffers[2], &buffers[3]} {
			o.Delete()
		}
		target.Delete()
	})
	for i, data := range [][]byte{gpu.Bytes(c.mesh.Positions), gpu.Bytes(c.mesh.Normals), gpu.Bytes(c.mesh.Indices)} {
		buffers[i].Stream(data)
	}
	for i := range 6 {
		if i < 2 {
			array.Enable(i, 0)
			array.Point(i, &buffers[i], gpu.Float, 3, 0, 0)
		} else {
			array.Enable(i, 1)
			array.Point(i, &buffers[3], gpu.Float, 4, 64, 16*(i-2))
		}
	}
	eye := c.Views[0].Position.Mgl()
	camera := new(c.Views[0].Projection(float64(c.width) / float64(c.height)).Mul4(mgl32.Translate3D(-eye[0], -eye[1], -eye[2])))
	matrices := make([]mgl32.Mat4, len(c.poses))
	return func() {
		for i, p := range c.poses {
			matrices[i] = p.Rotation.Mgl().Mat4()
			matrices[i].SetCol(3, p.Position.Mgl().Vec4(1))
		}
		buffers[3].Stream(gpu.Bytes(matrices))
		target.Bind()
		d.SetDepthTest(true)
		d.SetCulling(gpu.CullBack)
		d.ClearColor(1)
		d.ClearDepth()
		c.renderer.switchTo(program).SetParams(&camera[0])
		array.Bind()
		d.DrawIndexed(gpu.Triangles, 0, len(c.mesh.Indices), len(matrices))
		d.Finish()
	}
}

func medianMilliseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// BenchmarkSpinningCubes alternates frames at the lowest preset with bare ones, and reports their ratio.
func BenchmarkSpinningCubes(b *testing.B) {
	for layout := range cubeLayouts {
		b.Run(cubeLayouts[layout].name, func(b *testing.B) {
			c := newSpinningCubes(newStage(b, 1280, 720, draw.Lowest()), layout)
			bare := c.bareFrame()
			bare()
			if drawn := c.frame().Instances; drawn != len(c.ids) {
				b.Fatalf("only %d cubes are in view", drawn)
			}
			keep(b, "cubes-"+cubeLayouts[layout].name, c.picture())
			var engineTimes, bareTimes []time.Duration
			for b.Loop() {
				c.spin()
				start := time.Now()
				c.frame()
				middle := time.Now()
				bare()
				engineTimes, bareTimes = append(engineTimes, middle.Sub(start)), append(bareTimes, time.Since(middle))
			}
			b.ReportMetric(medianMilliseconds(engineTimes), "engine-ms")
			b.ReportMetric(medianMilliseconds(bareTimes), "bare-ms")
			b.ReportMetric(medianMilliseconds(engineTimes)/medianMilliseconds(bareTimes), "x-bare")
		})
	}
}

// BenchmarkPresets draws a small scene that fills the screen.
func BenchmarkPresets(b *testing.B) {
	for _, preset := range presets {
		b.Run(preset.name, func(b *testing.B) {
			s := newStage(b, 1280, 720, preset.Quality)
			s.furnish(geom.Vec3{})
			keep(b, preset.name, s.picture())
			for b.Loop() {
				s.draw()
			}
		})
	}
}
