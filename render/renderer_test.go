//go:build cgo && linux

package render

import (
	"image"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/render/draw"
)

// everything is High with small shadow maps, to be quick.
func everything() draw.Quality {
	q := draw.High()
	q.CascadeSize, q.LightShadowSize, q.FXAA = 256, 256, true
	return q
}

func TestEveryPresetShowsTheSameScene(t *testing.T) {
	s := newStage(t, 160, 90, draw.Medium())
	s.furnish(geom.Vec3{})
	want := s.picture()
	for _, preset := range presets {
		s.Quality = preset.Quality
		if n, _ := differences(s.picture(), want, 24); n > 160*90/12 {
			t.Errorf("%s: %d pixels are unlike medium's", preset.name, n)
		}
	}
	s.Quality = draw.Quality{}
	if stats := s.draw(); strings.Contains(stats.Driver, "llvmpipe") && stats.Quality != draw.Low() {
		t.Errorf("in software the default is %+v", stats.Quality)
	}
}

func TestAnySizeOfFramebufferWorksAndLeavesNoTrace(t *testing.T) {
	for _, quality := range []draw.Quality{draw.Low(), everything()} {
		t.Run("", func(t *testing.T) {
			s := newStage(t, 128, 72, quality)
			s.furnish(geom.Vec3{})
			first, held := s.picture(), s.draw()
			for _, size := range []image.Point{{0, 0}, {128, 0}, {1, 1}, {7, 7}, {256, 144}, {192, 108}, {128, 72}} {
				s.width, s.height = size.X, size.Y
				if got := s.picture().Rect.Size(); size.Y > 0 && got != size {
					t.Errorf("asked for %v, got %v", size, got)
				}
			}
			if n, _ := differences(s.picture(), first, 0); n > 0 || s.draw().Objects != held.Objects {
				t.Errorf("%d pixels changed, and %d objects became %d", n, held.Objects, s.draw().Objects)
			}
		})
	}
}

func TestThePictureIsTheSameAHundredKilometresOut(t *testing.T) {
	var pictures []*image.NRGBA
	for _, origin := range []geom.Vec3{{}, geom.V(100_000.003, 0, -70_000.001)} {
		t.Run("", func(t *testing.T) {
			s := newStage(t, 160, 90, draw.Lowest())
			s.furnish(origin)
			s.lookAt(origin.Add(geom.V(-3.3, 1.1, 1)), origin.Add(geom.V(-3, 0.8, 0)))
			pictures = append(pictures, s.picture())
		})
	}
	if len(pictures) == 2 {
		if n, _ := differences(pictures[0], pictures[1], 2); n > 2 {
			t.Errorf("%d pixels differ", n)
		}
	}
}

func TestTenThousandSpinningCubesTakeFewCallsAndNoAllocation(t *testing.T) {
	c := newSpinningCubes(newStage(t, 64, 36, everything()), 1)
	c.renderer.options.Profiler = profile.NewRecorder(nil)
	c.Views[0].Bloom = 0.04
	for range 3 {
		c.frame()
	}
	var stats Stats
	if allocs := testing.AllocsPerRun(3, func() { c.spin(); stats = c.frame() }); allocs != 0 || stats.DrawCalls > 40 || stats.Instances != 10000 {
		t.Errorf("%v allocations, %d draw calls, %d instances", allocs, stats.DrawCalls, stats.Instances)
	}
	p := c.renderer.options.Profiler
	for _, pass := range []int{passShadows, passOcclusion, passOpaque, passBloom, passPost} {
		if p.Stats(passLabels[pass]).Count == 0 {
			t.Errorf("no GPU time for %s", passLabels[pass].Name())
		}
	}
	if p.Count(drawCallCounter) != int64(stats.DrawCalls) || p.Count(triangleCounter) < 120_000 {
		t.Error("the counters are not the frame's")
	}
}

func TestAFrameWithEveryFeatureAllocatesNothing(t *testing.T) {
	s := newStage(t, 48, 32, draw.Low())
	s.furnish(geom.Vec3{})
	views, water, atlas := s.Views, assets.Plane(1, 1), assets.NewImage(8, 8, assets.Alpha8)
	water.Targets = []assets.MorphTarget{{Positions: water.Normals}}
	glass, screen := unlit(assets.White.WithAlpha(0.5)), assets.NewTarget(8, 8)
	glass.Shader, glass.BaseColorTexture.Image = surfaceShader("s.baseColor.r *= sin(time);"), screen
	id := s.add(water, glass, geom.V(0, 1, 0))
	views[0].Post = []draw.PostPass{{Shader: &assets.Shader{Source: "vec3 post(vec2 uv) { return sceneColor(uv); }"}}}
	pass := draw.Pass{Mesh: water, Shader: &assets.Shader{Source: "vec4 pass(Pixel p) { return p.color; }"}}
	base, weights := views[0], []float32{0.5}
	frame := func() {
		s.Reset()
		s.Views = append(s.Views, base, draw.View{Stacked: true, Layers: 2}, draw.View{Target: screen, Layers: 2})
		s.Lights = append(s.Lights, draw.DefaultSun(), draw.Light{Light: assets.Light{Intensity: 5, Shadows: true}, Position: geom.V(0, 2, 0)})
		s.Sphere(geom.Vec3{}, 1, assets.White)
		s.AddParticles(draw.ParticleStyle{}, 20)
		s.AddSprites(draw.SpriteStyle{Soft: 1}, 20)
		s.AddRibbon(draw.SpriteStyle{}, 20)
		s.Decals = append(s.Decals, draw.Decal{Box: assets.IdentityAffine, Color: assets.White})
		s.Passes = append(s.Passes, pass)
		s.Instances.SetEffect(id, draw.Effect{Glow: assets.RGB(glass.Params[0][0]+1, 0, 0), OutlineWidth: 2})
		s.Overlay.Quad(draw.Brush{Image: atlas}, draw.Vertex{}, draw.Vertex{X: 8, Y: 8})
		water.Touch()
		atlas.TouchRect(image.Rect(0, 0, 2, 2))
		glass.Params[0][0]++
		s.Instances.Deform(id, nil, weights)
		s.draw()
	}
	frame()
	if allocs := testing.AllocsPerRun(3, frame); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
}

func TestOnlyInstancesThatChangedAreUploaded(t *testing.T) {
	c := newSpinningCubes(newStage(t, 16, 9, draw.Lowest()), 0)
	if got := c.frame().UploadedInstanceBytes; got < 64*10000 {
		t.Fatalf("the first frame sent %d bytes", got)
	}
	c.Views[0].Position.X += 500
	if got := c.draw().UploadedInstanceBytes; got != 0 {
		t.Errorf("moving the camera sent %d bytes", got)
	}
	empty := c.picture()
	c.place(c.ids[10], c.Views[0].Position.Add(geom.V(0, 0, -2)), geom.Identity(), geom.V(1, 1, 1))
	c.Instances.SetTint(c.ids[9000], assets.Black)
	if got := c.draw(); got.UploadedInstanceBytes != 2*32*64 || got.Instances != 1 {
		t.Errorf("changing two instances sent %d bytes, and drew %d", got.UploadedInstanceBytes, got.Instances)
	}
	if n, _ := differences(c.picture(), empty, 8); n == 0 {
		t.Error("the one that moved into view does not show")
	}
}

func TestGPUMemoryIsFreedOnReleaseAndOnCollection(t *testing.T) {
	s := newLightbox(t, 8, draw.Lowest())
	use := func() (*assets.Mesh, *assets.Image) {
		mesh, material := assets.Sphere(1, 64), unlit(assets.White)
		material.BaseColorTexture.Image = assets.Checker(256, 2, assets.White, assets.Black)
		id := s.add(mesh, material, geom.Vec3{})
		s.draw()
		s.Instances.Remove(id)
		s.draw()
		return mesh, material.BaseColorTexture.Image
	}
	collect := func() Stats {
		for range 3 { // the material, and then its image
			runtime.GC()
			s.draw()
		}
		return s.draw()
	}
	use()
	idle := collect()
	mesh, picture := use()
	if held := collect().MemoryBytes - idle.MemoryBytes; held < 256*256*4 {
		t.Errorf("assets that the game still holds keep only %d bytes", held)
	}
	mesh.Release()
	picture.Release()
	if got := s.draw(); got.MemoryBytes != idle.MemoryBytes || got.Objects != idle.Objects {
		t.Errorf("after Release: %+v, want %+v", got, idle)
	}
	runtime.KeepAlive(mesh)
	runtime.KeepAlive(picture)
}

func TestABrokenShaderKeepsTheLastGoodOneAndNamesItsLine(t *testing.T) {
	s := newLightbox(t, 8, draw.Lowest())
	var reports []string
	s.renderer.options = Options{Report: func(err error) { reports = append(reports, err.Error()) }}
	material := unlit(assets.White)
	material.Shader = surfaceShader("oops")
	s.add(assets.Box(2, 2, 1), material, geom.Vec3{})
	edit := func(body string) *image.NRGBA {
		material.Shader.Source = surfaceShader(body).Source
		material.Shader.Touch()
		s.draw()
		return s.picture()
	}
	expectPixel(t, "never compiled", s.picture(), 4, 4, [3]int{255, 0, 255}, 0)
	expectPixel(t, "mended", edit("s.baseColor = vec4(0, 1, 0, 1);"), 4, 4, [3]int{0, 255, 0}, 0)
	expectPixel(t, "broken", edit("/* a\ncomment */\ns.baseColor = missing;"), 4, 4, [3]int{0, 255, 0}, 0)
	material.Alpha = assets.Mask
	expectPixel(t, "broken, in a new variant", s.picture(), 4, 4, [3]int{0, 255, 0}, 0)
	if len(reports) != 2 || !strings.HasPrefix(reports[1], "test.glsl:4: ") || !strings.Contains(reports[1], "missing") || s.renderer.Err() == nil {
		t.Errorf("reports: %q", reports)
	}
	if edit("s.baseColor = vec4(1);"); s.renderer.Err() != nil {
		t.Error(s.renderer.Err())
	}
}

func TestInvalidAssetsAreReportedAndSkipped(t *testing.T) {
	s := newLightbox(t, 8, draw.Lowest())
	mesh := assets.Box(1, 1, 1)
	mesh.Indices[5] = 99
	s.Instances.PlaceAffine(s.add(assets.Box(1, 1, 1), nil, geom.Vec3{}), &assets.Affine{Position: geom.V(math.NaN(), 0, 0)})
	s.add(mesh, nil, geom.Vec3{})
	if err := s.renderer.Draw(s.List, 8, 8); err == nil || !strings.Contains(err.Error(), "index 5 is 99") {
		t.Errorf("got %v", err)
	}
	s.draw() // once is enough
}

func TestViewsSplitStackAndDrawIntoImages(t *testing.T) {
	red, green, blue := assets.RGB(1, 0, 0), assets.RGB(0, 1, 0), assets.RGB(0, 0, 1)
	for name, quality := range bothPaths {
		t.Run(name, func(t *testing.T) {
			s := newLightbox(t, 32, quality)
			put := func(mesh *assets.Mesh, material *assets.Material, layers draw.Layers, at geom.Vec3) {
				s.place(s.Instances.Add(draw.Instance{Mesh: mesh, Material: material, Layers: layers}), at, geom.Identity(), geom.V(1, 1, 1))
			}
			monitor := unlit(assets.White)
			monitor.BaseColorTexture.Image = assets.NewTarget(16, 16)
			put(assets.Box(9, 9, 1), unlit(red), 1, geom.Vec3{})
			put(assets.Box(1, 1, 1), unlit(green), 2, geom.V(0, 0, -20)) // a weapon, inside the wall
			put(assets.Box(2, 2, 1), monitor, 4, geom.Vec3{})
			put(assets.Box(1, 1, 1), unlit(blue), 8, geom.V(-0.5, 0.5, 0)) // at the monitor's top left
			top, weapon, corner, filmed := s.Views[0], s.Views[0], s.Views[0], s.Views[0]
			top.Viewport, weapon.Stacked, weapon.Layers = draw.Rect{Width: 1, Height: 0.5}, true, 2
			corner.Viewport, corner.Layers = draw.Rect{X: 0.5, Y: 0.5, Width: 0.5, Height: 0.5}, 4
			filmed.Target, filmed.Layers = monitor.BaseColorTexture.Image, 8
			s.Views = []draw.View{top, weapon, corner, filmed}
			picture := s.picture()
			expectPixel(t, "the wall", picture, 2, 8, [3]int{255, 0, 0}, 1)
			expectPixel(t, "the weapon", picture, 16, 8, [3]int{0, 255, 0}, 1)
			expectPixel(t, "no view", picture, 8, 24, grey(0), 1)
			expectPixel(t, "the monitor's top left", picture, 20, 20, [3]int{0, 0, 255}, 1)
			expectPixel(t, "the monitor's bottom left", picture, 20, 28, grey(0), 1)
		})
	}
}

func TestTheOverlayIsClippedAndFollowsEditsToItsImage(t *testing.T) {
	s := newLightbox(t, 16, draw.Lowest())
	atlas, orange := assets.NewImage(2, 2, assets.Alpha8), [4]uint8{255, 128, 0, 255}
	brush := draw.Brush{Image: atlas, Nearest: true, Clip: image.Rect(0, 0, 12, 6)}
	s.Overlay.Quad(brush, draw.Vertex{Color: orange}, draw.Vertex{X: 16, Y: 16, U: 1, V: 1, Color: orange})
	s.Overlay.Quad(draw.Brush{}, draw.Vertex{Y: 12, Color: [4]uint8{255, 255, 255, 128}}, draw.Vertex{X: 4, Y: 16, Color: [4]uint8{255, 255, 255, 128}})
	expectPixel(t, "an empty atlas", s.picture(), 10, 2, grey(0), 0)
	atlas.Pix[1] = 255
	atlas.TouchRect(image.Rect(1, 0, 2, 1))
	picture := s.picture()
	expectPixel(t, "the new glyph", picture, 10, 2, [3]int{255, 128, 0}, 0)
	expectPixel(t, "half-transparent white", picture, 1, 14, grey(128), 1)
	for _, p := range []image.Point{{4, 2}, {13, 2}, {10, 7}} {
		expectPixel(t, "outside the glyph or the clip", picture, p.X, p.Y, grey(0), 0)
	}
}

func TestEachEffectChangesWhatItShould(t *testing.T) {
	s := newStage(t, 64, 64, draw.Quality{HDR: true})
	s.add(assets.Plane(20, 20), nil, geom.Vec3{})
	s.add(assets.Box(1, 1, 1), assets.NewMaterial(assets.Hex(0x602020)), geom.V(0, 0.5, 0))
	s.add(assets.Sphere(0.1, 12), unlit(assets.RGB(40, 40, 40)), geom.V(-1, 1, 0))
	view := s.lookAt(geom.V(0.6, 1.6, 3), geom.V(0, 0.4, 0))
	view.Bloom = 0.2
	at := func(p geom.Vec3) (int, int) {
		x, y, _ := view.Project(p, 64, 64)
		return int(x), int(y)
	}
	plain := s.picture()
	change := func(q draw.Quality, p geom.Vec3) float64 {
		s.Quality = q
		s.Quality.HDR = true
		x, y := at(p)
		return light(s.picture(), x, y) / light(plain, x, y)
	}
	if foot, open := change(draw.Quality{AmbientOcclusion: true}, geom.V(0, 0, 0.58)), change(draw.Quality{AmbientOcclusion: true}, geom.V(0.3, 0, 1.6)); foot > 0.9 || math.Abs(open-1) > 0.03 {
		t.Errorf("occlusion leaves %.2f at the foot of the box and %.2f in the open", foot, open)
	}
	if beside := change(draw.Quality{Bloom: true}, geom.V(-1.25, 1, 0)); beside < 1.2 {
		t.Errorf("bloom gives %.2f beside a lamp", beside)
	}
	for _, s.Quality = range []draw.Quality{{HDR: true, Samples: 4}, {HDR: true, FXAA: true}} {
		if n, _ := differences(s.picture(), plain, 4); n < 20 || n > 64*64/8 {
			t.Errorf("%+v changes %d pixels: it should change edges alone", s.Quality, n)
		}
	}
}
