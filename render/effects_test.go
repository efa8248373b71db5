//go:build cgo && linux

package render

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
)

var (
	red, green, blue       = assets.RGB(1, 0, 0), assets.RGB(0, 1, 0), assets.RGB(0, 0, 1)
	isRed, isGreen, isBlue = [3]int{255, 0, 0}, [3]int{0, 255, 0}, [3]int{0, 0, 255}
)

func onBothPaths(t *testing.T, side int, test func(t *testing.T, s *stage)) {
	for name, quality := range bothPaths {
		t.Run(name, func(t *testing.T) { test(t, newLightbox(t, side, quality)) })
	}
}

func skinned(m *assets.Mesh) *assets.Mesh {
	for range m.Positions {
		m.Joints, m.Weights = append(m.Joints, [4]uint16{}), append(m.Weights, mgl32.Vec4{1})
	}
	return m
}

// count returns how many pixels of an area are bright in a channel.
func count(picture *image.NRGBA, area image.Rectangle, channel int) (n int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			n += int(picture.Pix[picture.PixOffset(x, y)+channel] / 128)
		}
	}
	return n
}

func TestAnEffectChangesOneInstanceAndKeepsItsBatch(t *testing.T) {
	onBothPaths(t, 64, func(t *testing.T, s *stage) {
		for _, mesh := range []*assets.Mesh{assets.Box(1, 2, 1), skinned(assets.Box(1, 2, 1))} {
			material := assets.NewMaterial(assets.RGB(0, 0, 0))
			material.Emissive, material.Roughness = blue, 1
			left, right := s.add(mesh, material, geom.V(-0.5, 0, 0)), s.add(mesh, material, geom.V(0.5, 0, 0))
			s.Instances.Deform(left, []assets.Affine{assets.IdentityAffine}, nil)
			calls := s.draw().DrawCalls
			with := func(e draw.Effect) *image.NRGBA {
				s.Instances.SetEffect(left, e)
				picture := s.picture()
				expectPixel(t, "its neighbour", picture, 48, 32, isBlue, 1)
				if got := s.renderer.Stats().DrawCalls; got != calls {
					t.Errorf("%+v takes %d draw calls, not %d", e, got, calls)
				}
				return picture
			}
			expectPixel(t, "flash", with(draw.Effect{Flash: red}), 16, 32, isRed, 1)
			expectPixel(t, "half a flash", with(draw.Effect{Flash: red.WithAlpha(0.5)}), 16, 32, [3]int{188, 0, 188}, 1)
			expectPixel(t, "glow", with(draw.Effect{Glow: green}), 16, 32, [3]int{0, 255, 255}, 1)
			for fade, want := range map[float32]int{0: 256, 0.25: 192, 0.5: 128, 1: 0} {
				if n := count(with(draw.Effect{Fade: fade}), image.Rect(8, 8, 24, 24), 2); n != want {
					t.Errorf("a fade of %v leaves %d pixels of 256", fade, n)
				}
			}
			with(draw.Effect{Flash: red})
			s.Instances.Remove(left)
			left = s.add(mesh, material, geom.V(-0.5, 0, 0))
			s.Instances.SetEffect(right, draw.Effect{Glow: blue})
			expectPixel(t, "the next in that slot", s.picture(), 16, 32, isBlue, 1)
			s.Instances.Remove(left)
			s.Instances.Remove(right)
		}
	})
}

func TestAFadedThingKeepsItsShadowOnlyIfAsked(t *testing.T) {
	s := newStage(t, 64, 64, draw.Low())
	s.Lights = append(s.Lights, draw.DefaultSun())
	s.add(assets.Plane(40, 40), nil, geom.V(0, -1, 0))
	s.lookAt(geom.V(0, 3, 3), geom.Vec3{})
	empty, id := s.picture(), s.add(assets.Box(1, 1, 1), nil, geom.Vec3{})
	for _, keep := range []bool{false, true} {
		s.Instances.SetEffect(id, draw.Effect{Fade: 1, KeepShadow: keep})
		if n, _ := differences(s.picture(), empty, 8); (n > 50) != keep {
			t.Errorf("with KeepShadow %v, %d pixels are shaded", keep, n)
		}
	}
}

func TestAnOutlineHasItsWidthAndHidesBehindWallsUnlessAsked(t *testing.T) {
	onBothPaths(t, 360, func(t *testing.T, s *stage) {
		id := s.add(skinned(assets.Box(1, 1, 1)), unlit(blue), geom.Vec3{}) // from pixel 90 to 270
		s.add(assets.Box(1, 2, 1), unlit(green), geom.V(0.5, 0, 2))
		for _, through := range []bool{false, true} {
			s.Instances.SetEffect(id, draw.Effect{Outline: red, OutlineWidth: 8, ThroughWalls: through})
			picture := s.picture()
			left, right := count(picture, image.Rect(0, 180, 180, 181), 0), count(picture, image.Rect(180, 180, 360, 181), 0)
			if top := count(picture, image.Rect(130, 0, 131, 180), 0); left != 4 || top != 4 || right != pick(through, 4, 0) {
				t.Errorf("through walls %v: it is %d wide on the left, %d on top and %d on the right", through, left, top, right)
			}
			expectPixel(t, "inside", picture, 90, 180, isBlue, 1)
		}
	})
}

func TestADecalMarksOnlyWhatIsInItsBoxAndNotSkinnedMeshes(t *testing.T) {
	onBothPaths(t, 64, func(t *testing.T, s *stage) {
		s.add(assets.Box(1, 2, 0.1), unlit(blue), geom.V(-0.5, 0, 0))
		s.add(assets.Box(1, 1, 0.1), unlit(blue), geom.V(0.5, 0.5, -3))
		s.add(skinned(assets.Box(1, 1, 0.1)), unlit(blue), geom.V(0.5, -0.5, 0))
		picture := assets.NewImage(1, 4, assets.RGBA8)
		copy(picture.Pix, []uint8{255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 0, 255, 0, 255})
		box := assets.Affine{X: geom.V(1.5, 0, 0), Y: geom.V(0, 0, 1), Z: geom.V(0, -2, 0)}
		s.Decals = append(s.Decals, draw.Decal{Box: box, Image: picture, Color: assets.White, Glow: assets.White})
		for _, eye := range []float64{10, 0.3} { // the second is inside the box
			s.Views[0].Position.Z = eye
			shot := s.picture()
			expectPixel(t, "the picture's top", shot, 16, 8, isRed, 1)
			expectPixel(t, "its bottom", shot, 16, 56, isGreen, 1)
			expectPixel(t, "beside it", shot, 4, 32, isBlue, 1)
			expectPixel(t, "behind it", shot, 48, 8, isBlue, 1)
			expectPixel(t, "a skinned mesh", shot, 48, 56, isBlue, 1)
		}
	})
}

func TestSpritesFlipStretchAndSoftenAndRibbonsFaceTheCamera(t *testing.T) {
	onBothPaths(t, 64, func(t *testing.T, s *stage) {
		book := assets.NewImage(2, 2, assets.RGBA8)
		copy(book.Pix, []uint8{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255})
		sprite := &s.AddSprites(draw.SpriteStyle{ParticleStyle: draw.ParticleStyle{Image: book}, Columns: 2, Rows: 2}, 1)[0]
		sprite.Size, sprite.Color = 0.5, assets.White
		for frame, want := range [][3]int{isRed, isGreen, isBlue, grey(255)} {
			sprite.Frame = frame
			expectPixel(t, "a frame's corner", s.picture(), 25, 25, want, 1)
		}
		sprite.Stretch = geom.V(1, 0, 5)
		if shot := s.picture(); count(shot, image.Rect(0, 32, 64, 33), 0) != 48 || count(shot, image.Rect(32, 0, 33, 64), 0) != 16 {
			t.Error("it is not stretched by 1 m along X alone")
		}
		s.add(assets.Box(2, 2, 1), unlit(assets.RGB(0, 0, 0)), geom.V(0, 0, -1))
		s.SpriteGroups[0].Soft = 1
		expectPixel(t, "half its softness from a wall", s.picture(), 32, 32, grey(188), 1)

		s.SpriteGroups = nil
		for i, points := 0, s.AddRibbon(draw.SpriteStyle{ParticleStyle: draw.ParticleStyle{Image: solid(255, 0, 0, 255)}}, 3); i < 3; i++ {
			points[i] = draw.RibbonPoint{Position: geom.V(0.5*float64(i-1), 0, 0), Width: 0.25, Color: assets.White}
		}
		if n := count(s.picture(), image.Rect(0, 0, 64, 64), 0); n != 32*8 {
			t.Errorf("the ribbon covers %d pixels", n)
		}
	})
}
