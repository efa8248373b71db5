//go:build cgo && linux

package render

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
)

// bothPaths are the two ways that light reaches the display, with nothing else on.
var bothPaths = map[string]draw.Quality{"direct": draw.Lowest(), "hdr": {HDR: true}}

// newLightbox is a black stage, with no tone mapping, seen square on: 2 m across, from +Z.
func newLightbox(t *testing.T, side int, quality draw.Quality) *stage {
	s := newStage(t, side, side, quality)
	s.Environment = draw.Environment{}
	s.Views = []draw.View{{Position: geom.V(0, 0, 10), Lens: assets.Lens{Height: 2, Far: 100}, ToneMap: draw.NoToneMap}}
	return s
}

func unlit(color assets.Color) *assets.Material {
	m := assets.NewMaterial(color)
	m.Unlit = true
	if color.A < 1 {
		m.Alpha = assets.Blend
	}
	return m
}

func solid(texel ...uint8) *assets.Image {
	m := assets.NewImage(1, 1, assets.RGBA8)
	copy(m.Pix, texel)
	return m
}

func surfaceShader(body string) *assets.Shader {
	return &assets.Shader{Name: "test.glsl", Source: "void surface(inout Surface s) {\n" + body + "\n}"}
}

func expectPixel(t *testing.T, what string, picture *image.NRGBA, x, y int, want [3]int, tolerance int) {
	t.Helper()
	c := picture.NRGBAAt(x, y)
	for i, got := range [3]uint8{c.R, c.G, c.B} {
		if d := int(got) - want[i]; d > tolerance || d < -tolerance {
			t.Errorf("%s: pixel (%d, %d) is %v, want %v", what, x, y, c, want)
			return
		}
	}
}

func grey(v int) [3]int { return [3]int{v, v, v} }

func light(picture *image.NRGBA, x, y int) float64 {
	return float64(assets.FromSRGB([4]uint8(picture.Pix[picture.PixOffset(x, y):])).G)
}

func TestColoursAreDecodedAndBlendedInLinearLight(t *testing.T) {
	for name, quality := range bothPaths {
		t.Run(name, func(t *testing.T) {
			s := newLightbox(t, 8, quality)
			texel, rough := unlit(assets.White), unlit(assets.White)
			texel.BaseColorTexture.Image = solid(128, 128, 128, 255)
			// The same image is colour in one material and data in the other.
			rough.Roughness, rough.MetallicRoughnessTexture.Image = 1, texel.BaseColorTexture.Image
			rough.Shader = surfaceShader("s.baseColor.rgb = vec3(s.roughness);")
			for _, c := range []struct {
				what     string
				material *assets.Material
				want     int
			}{
				{"a factor of 0.5", unlit(assets.RGB(0.5, 0.5, 0.5)), 188}, {"a colour texel of 128", texel, 128},
				{"a roughness texel of 128", rough, 188}, {"half-transparent white", unlit(assets.White.WithAlpha(0.5)), 188},
			} {
				id := s.add(assets.Box(2, 2, 1), c.material, geom.Vec3{})
				expectPixel(t, c.what, s.picture(), 4, 4, grey(c.want), 1)
				s.Instances.Remove(id)
			}
			s.Instances.SetTint(s.add(assets.Box(2, 2, 1), unlit(assets.White), geom.Vec3{}), assets.Hex(0x4080c0))
			expectPixel(t, "a tint", s.picture(), 4, 4, [3]int{0x40, 0x80, 0xc0}, 1)
		})
	}
}

// In a furnace, where the same light comes from everywhere, a white thing that neither makes nor loses
// energy cannot be seen.
func TestAWhiteSphereVanishesInAFurnace(t *testing.T) {
	const side, glow = 32, 0.5
	even := assets.RGB(glow, glow, glow)
	evenMap := assets.NewImage(16, 8, assets.RGBFloat)
	for i := range evenMap.Floats {
		evenMap.Floats[i] = glow
	}
	s := newLightbox(t, side, draw.Quality{HDR: true})
	material := assets.NewMaterial(assets.White)
	s.add(assets.Sphere(1, 64), material, geom.Vec3{})
	sweep := func(what string, from float32, tolerance float64) {
		for _, material.Metallic = range []float32{0, 0.5, 1} {
			for material.Roughness = from; material.Roughness <= 1; material.Roughness += 0.25 {
				picture := s.picture()
				for x := 1; x < side-1; x++ {
					if got := light(picture, x, side/2); math.Abs(got/glow-1) > tolerance {
						t.Fatalf("%s, metallic %v, roughness %v: column %d returns %.3f of the light", what, material.Metallic, material.Roughness, x, got/glow)
					}
				}
			}
		}
	}
	s.Environment = draw.Environment{Sky: draw.Sky{Zenith: even, Horizon: even, Ground: even}, Intensity: 1}
	sweep("sky", 0, 0.02)
	s.Environment.Image = evenMap
	sweep("map", 0, 0.02)

	// Far point lights all around integrate the BRDF itself, which the table must agree with.
	const count, distance = 1000, 500.0
	s.Environment = draw.Environment{}
	for i := range count {
		y := 1 - (2*float64(i)+1)/count
		sin, cos := math.Sincos(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		s.Lights = append(s.Lights, draw.Light{
			Light:    assets.Light{Intensity: glow * 4 * math.Pi / count * distance * distance, Range: 100 * distance},
			Position: geom.V(cos*math.Sqrt(1-y*y), y, sin*math.Sqrt(1-y*y)).Scale(distance),
		})
	}
	sweep("lights", 0.5, 0.035)
}

func TestMirroredMeshesLookAndCastTheSame(t *testing.T) {
	for _, quality := range []draw.Quality{draw.Low(), {HDR: true, Cascades: 1, CascadeSize: 512, SoftShadows: true}} {
		t.Run("", func(t *testing.T) {
			s := newStage(t, 96, 96, quality)
			s.Lights = append(s.Lights, draw.DefaultSun())
			s.Lights[0].ShadowDistance = 16
			s.add(assets.Plane(20, 20), nil, geom.V(0, -0.5, 0))
			view := s.lookAt(geom.V(3.1, 2.3, 3.4), geom.Vec3{})
			depth := []draw.PostPass{{Shader: &assets.Shader{Source: "vec3 post(vec2 uv) { return vec3(sceneDepth(uv) / 12.0); }"}}}
			material, cube := assets.NewMaterial(assets.Hex(0xcc6644)), assets.Box(1, 1, 1)
			changing := s.add(cube, material, geom.Vec3{})
			s.add(cube, material, geom.V(0, 0, -2)) // shares the batch, and is never mirrored
			for _, material.DoubleSided = range []bool{false, true} {
				for _, view.Post = range [][]draw.PostPass{nil, depth} {
					s.place(changing, geom.Vec3{}, geom.Identity(), geom.V(1, 1, 1))
					want := s.picture()
					for _, scale := range []geom.Vec3{geom.V(-1, 1, 1), geom.V(-1, -1, 1), geom.V(-1, -1, -1)} {
						s.place(changing, geom.Vec3{}, geom.Identity(), scale)
						if n, worst := differences(s.picture(), want, 1); n > 0 {
							t.Errorf("scale %v: %d pixels differ, by up to %d", scale, n, worst)
						}
						// As under a mirrored parent.
						s.Instances.PlaceAffine(changing, new(s.Instances.Placement(changing)))
						if n, worst := differences(s.picture(), want, 1); n > 0 {
							t.Errorf("matrix %v: %d pixels differ, by up to %d", scale, n, worst)
						}
					}
				}
			}
		})
	}
}

func TestNormalsAndTangentsSurviveUnevenScale(t *testing.T) {
	const h = math.Sqrt2 / 2
	s := newLightbox(t, 8, draw.Lowest())
	stretch := assets.Transform{Rotation: geom.Identity(), Scale: geom.V(2, 1, 1)}
	for what, want := range map[string]geom.Vec3{"s.normal": geom.V(0.447, 0.894, 0), "worldTangent.xyz": geom.V(0.894, -0.447, 0)} {
		material := unlit(assets.White)
		material.NormalTexture.Image, material.NormalScale = solid(128, 128, 255, 255), 0
		material.Shader = surfaceShader("s.baseColor.rgb = decodeSRGB(" + what + " * 0.5 + 0.5);")
		for _, how := range []string{"plain", "instanced", "skinned"} {
			mesh := assets.Box(1, 2, 1)
			for i := range mesh.Normals {
				mesh.Normals[i], mesh.Tangents = mgl32.Vec3{h, h, 0}, append(mesh.Tangents, mgl32.Vec4{h, -h, 0, 1})
				if how == "skinned" {
					mesh.Joints, mesh.Weights = append(mesh.Joints, [4]uint16{}), append(mesh.Weights, mgl32.Vec4{1})
				}
			}
			ids := []draw.ID{s.add(mesh, material, geom.Vec3{})}
			if how == "instanced" {
				ids = append(ids, s.add(mesh, material, geom.V(0, 0, -5)))
			}
			if how == "skinned" {
				s.Instances.Deform(ids[0], []assets.Affine{stretch.Affine()}, nil)
			} else {
				s.Instances.Place(ids[0], &stretch)
			}
			encode := func(v float64) int { return int(math.Round(127.5 * (v + 1))) }
			expectPixel(t, how+" "+what, s.picture(), 4, 4, [3]int{encode(want.X), encode(want.Y), encode(want.Z)}, 1)
			for _, id := range ids {
				s.Instances.Remove(id)
			}
		}
	}
}

func TestAZeroScaleMakesNoNaN(t *testing.T) {
	s := newStage(t, 32, 32, draw.Quality{HDR: true})
	s.Lights = append(s.Lights, draw.DefaultSun())
	findNaN := "vec3 post(vec2 uv) { vec3 c = sceneColor(uv); return vec3(any(isnan(c)) || any(isinf(c)) || max3(c) < 0.01 || max3(c) > 100.0); }"
	s.lookAt(geom.V(1, 1.5, 2), geom.Vec3{}).Post = []draw.PostPass{{Shader: &assets.Shader{Source: findNaN}}}
	id := s.add(assets.Box(1, 1, 1), nil, geom.Vec3{})
	for _, scale := range []geom.Vec3{{}, geom.V(1, 0, 1), geom.V(0, 0, 1), geom.V(1e-20, 1, 1)} {
		s.place(id, geom.Vec3{}, geom.Identity(), scale)
		if n, _ := differences(s.picture(), image.NewNRGBA(image.Rect(0, 0, 32, 32)), 1); n > 0 {
			t.Errorf("scale %v: %d pixels are NaN, infinite or black", scale, n)
		}
	}
}

func TestAMeshCarriedByItsBoneIsDrawnWithItsShadow(t *testing.T) {
	s := newStage(t, 64, 64, draw.Low())
	s.Lights = append(s.Lights, draw.DefaultSun())
	s.add(assets.Plane(40, 40), nil, geom.V(0, -1, 0))
	s.lookAt(geom.V(10, 3, 3), geom.V(10, 0, 0))
	material := assets.NewMaterial(assets.Hex(0xcc2222))
	empty := s.picture()
	rigid := s.add(assets.Box(1, 1, 1), material, geom.V(10, 0, 0))
	want := s.picture()
	s.Instances.Remove(rigid)

	skinned, morphed := assets.Box(1, 1, 1), assets.Box(1, 1, 1)
	morphed.Targets = make([]assets.MorphTarget, 2)
	for range skinned.Positions {
		skinned.Joints, skinned.Weights = append(skinned.Joints, [4]uint16{1}), append(skinned.Weights, mgl32.Vec4{1})
		morphed.Targets[1].Positions = append(morphed.Targets[1].Positions, mgl32.Vec3{20, 0, 0})
	}
	carried := assets.IdentityAffine
	carried.Position.X = 10
	for _, mesh := range []*assets.Mesh{skinned, morphed} {
		id := s.add(mesh, material, geom.Vec3{})
		s.Instances.Deform(id, []assets.Affine{assets.IdentityAffine, carried}, []float32{1, 0.5})
		shown, _ := differences(want, empty, 8)
		if n, _ := differences(s.picture(), want, 2); n > 4 || shown < 300 {
			t.Errorf("%d pixels differ from a rigid cube's %d", n, shown)
		}
		s.Instances.Remove(id)
	}
}

func TestTransparentThingsBlendFromFarToNear(t *testing.T) {
	s := newLightbox(t, 8, draw.Lowest())
	red, pane := unlit(assets.Color{R: 1, A: 0.5}), assets.Box(2, 2, 0.01)
	s.add(pane, red, geom.V(0, 0, 3))
	s.add(pane, red, geom.V(0, 0, -3))
	s.add(pane, unlit(assets.Color{G: 1, A: 0.5}), geom.V(0, 0, 1))
	s.AddParticles(draw.ParticleStyle{Image: solid(255, 255, 255, 255)}, 1)[0] = draw.Particle{Size: 4, Color: assets.Color{B: 1, A: 0.5}}
	// Red, green, blue and red again get 1/2, 1/4, 1/8 and 1/16.
	want := assets.RGB(0.5625, 0.25, 0.125).SRGB()
	expectPixel(t, "four layers", s.picture(), 4, 4, [3]int{int(want[0]), int(want[1]), int(want[2])}, 1)
}

func TestFogAndExposureFollowTheirFormulas(t *testing.T) {
	s := newLightbox(t, 9, draw.Lowest())
	s.add(assets.Box(2, 2, 0), unlit(assets.Black), geom.Vec3{})
	s.Environment.Fog, s.Views[0].Exposure = draw.Fog{Density: 0.1, Color: assets.White}, -1
	if got, want := light(s.picture(), 4, 4), (1-math.Exp(-1))/2; math.Abs(got-want) > 0.005 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAThousandLightsEachLightTheirOwnSpot(t *testing.T) {
	const across, pixels = 32, 7
	s := newLightbox(t, across*pixels, draw.Quality{HDR: true})
	s.Views[0].Lens = assets.Lens{FOV: 2 * math.Atan(1.6)}
	wall := assets.NewMaterial(assets.White)
	wall.Roughness = 1
	s.add(assets.Box(across, across, 0), wall, geom.Vec3{})
	for i := range across * across {
		l := assets.Light{Kind: assets.LightKind(i / 7 % 2), Color: assets.RGB(float32(i&1), 0, float32(1-i&1)), Intensity: 0.1, Range: 0.55}
		s.Lights = append(s.Lights, draw.Light{Light: l, Position: geom.V(float64(i%across)-15.5, 15.5-float64(i/across), 0.25), Direction: geom.V(0, 0, -1)})
	}
	picture := s.picture()
	for i := range across * across {
		want := [3]int{186 * (i & 1), 0, 186 * (1 - i&1)}
		if expectPixel(t, "a light's spot", picture, i%across*pixels+3, i/across*pixels+3, want, 8); t.Failed() {
			return
		}
	}
}

func TestPointAndSpotLightsCastShadowsEveryWay(t *testing.T) {
	s := newLightbox(t, 33, draw.Quality{ShadowedLights: 1, LightShadowSize: 256})
	wall, blocker := s.add(assets.Box(9, 9, 0.1), nil, geom.Vec3{}), s.add(assets.Box(0.3, 0.3, 0.3), nil, geom.Vec3{})
	for _, way := range []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}, geom.V(1, 1, 1).Normalize()} {
		turn := geom.RotationBetween(geom.V(0, 0, -1), way)
		s.place(wall, turn.Rotate(geom.V(0, 0, -2)), turn, geom.V(1, 1, 1))
		s.place(blocker, turn.Rotate(geom.V(0.3, 0.3, -1)), turn, geom.V(1, 1, 1))
		s.Views[0].Position, s.Views[0].Rotation = turn.Rotate(geom.V(0, 0, -1.5)), turn
		for _, kind := range []assets.LightKind{assets.PointLight, assets.SpotLight} {
			s.Lights = []draw.Light{{Light: assets.Light{Kind: kind, Intensity: 10, InnerAngle: 0.7, OuterAngle: 0.8, Shadows: true}, Direction: way}}
			picture := s.picture()
			if shaded := light(picture, 26, 6); shaded > 0.01 || min(light(picture, 6, 6), light(picture, 26, 26), light(picture, 6, 26)) < 0.3 {
				t.Errorf("kind %d towards %v: %.2f in the shadow and %.2f beside it", kind, way, shaded, light(picture, 6, 6))
			}
		}
	}
}
