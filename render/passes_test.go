//go:build cgo && linux

package render

import (
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
)

func TestAPassReadsTheScenesDepthAndPosition(t *testing.T) {
	for _, preset := range presets {
		t.Run(preset.name, func(t *testing.T) {
			s := newStage(t, 64, 64, preset.Quality)
			s.add(assets.Box(2, 20, 1), nil, geom.V(-1, 0, -4.5)) // the left half is 4 m away
			s.add(assets.Box(20, 20, 1), nil, geom.V(0, 0, -8.5)) // and the right half 8 m
			s.lookAt(geom.Vec3{}, geom.V(0, 0, -1)).ToneMap = draw.NoToneMap
			check := func(what string, left, right [3]uint8) {
				t.Helper()
				picture := s.picture()
				for x, want := range map[int][3]uint8{16: left, 48: right} {
					if c := picture.NRGBAAt(x, 32); max(int(c.R^want[0]), int(c.G^want[1]), int(c.B^want[2])) > 1 {
						t.Errorf("%s: column %d is %v, not %v", what, x, c, want)
					}
				}
			}
			s.Passes = []draw.Pass{{Shader: &assets.Shader{Source: `vec4 pass(Pixel p) {
			return vec4(abs(p.sceneDepth - 4.0) < 0.01, abs(p.scenePosition.z + 8.0) < 0.01, p.scenePosition.x < 0.0, 1); }`}}}
			check("over the view", [3]uint8{255, 0, 255}, [3]uint8{0, 255, 0})

			sheet := draw.Pass{Mesh: assets.Box(20, 20, 0.001), Placement: assets.IdentityAffine, Shader: &assets.Shader{Source: `
			void vertex(inout Vertex v) { v.position.z -= params[0].x; }
			vec4 pass(Pixel p) { return vec4(abs(p.sceneDepth - p.depth - 2.0) < 0.01, 1, 0, 1); }`}}
			sheet.Placement.Position.Z, sheet.Params[0][0] = -5, 1
			s.Passes = append(s.Passes, sheet)
			check("a sheet at 6 m", [3]uint8{255, 0, 255}, [3]uint8{255, 255, 0})
			s.Passes[1].OnTop = true
			check("a sheet on top", [3]uint8{0, 255, 0}, [3]uint8{255, 255, 0})
			s.Passes[0].Late = true
			check("late", [3]uint8{255, 0, 255}, [3]uint8{0, 255, 0})
		})
	}
}

func TestAPassInAStackedViewLeavesTheFirstViewsDepthToPostPasses(t *testing.T) {
	s := newLightbox(t, 16, draw.Lowest())
	s.add(assets.Box(2, 2, 2), nil, geom.Vec3{}) // 9 m away
	s.Views[0].Post = []draw.PostPass{{Shader: &assets.Shader{Source: "vec3 post(vec2 uv) { return vec3(abs(sceneDepth(uv) - 9.0) < 0.01); }"}}}
	s.Views = append(s.Views, draw.View{Stacked: true, Layers: 2})
	s.Passes = []draw.Pass{{Layers: 2, Shader: &assets.Shader{Source: "vec4 pass(Pixel p) { return vec4(0); }"}}}
	expectPixel(t, "the depth", s.picture(), 8, 8, grey(255), 1)
}

func TestTurningToTheSunCompilesNothing(t *testing.T) {
	s := newStage(t, 64, 36, draw.Lowest())
	toSun := geom.V(0, 1, 2)
	s.Lights = append(s.Lights, draw.Light{Light: assets.Light{Kind: assets.DirectionalLight, Intensity: 3, Color: assets.White}, Direction: toSun.Normalize().Neg()})
	s.lookAt(geom.Vec3{}, toSun.Neg())
	s.draw()
	calls := s.draw().DrawCalls
	s.lookAt(geom.Vec3{}, toSun)
	if stats := s.draw(); stats.Compiled != 0 || stats.DrawCalls != calls+1 {
		t.Errorf("it compiled %d shaders, and went from %d draw calls to %d", stats.Compiled, calls, stats.DrawCalls)
	}
}
