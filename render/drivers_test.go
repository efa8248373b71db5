//go:build cgo && linux

package render

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/render/internal/gpu"
)

// TestMain holds Mesa to what a Mac offers: a forward-compatible 4.1 context, and none of llvmpipe's short cuts.
// Benchmarks measure the driver as it comes.
func TestMain(m *testing.M) {
	if !strings.Contains(strings.Join(os.Args, " "), "-test.bench") {
		for name, value := range map[string]string{"MESA_GL_VERSION_OVERRIDE": "4.1FC", "MESA_GLSL_VERSION_OVERRIDE": "410", gpu.PortableVariable: "1"} {
			if err := os.Setenv(name, value); err != nil {
				panic(err)
			}
		}
	}
	m.Run()
}

// checkLeastLimits fails if a program of the current context needs more than OpenGL 4.1 promises (tables 6.45 to 6.56 of its specification).
func checkLeastLimits(t testing.TB) {
	const highestID = 2000
	within := func(what string, used, least int32) {
		if used > least {
			t.Errorf("a program has %d %s, and a driver need only allow %d", used, what, least)
		}
	}
	for program := range uint32(highestID) {
		if !gl.IsProgram(program) {
			continue
		}
		within("attributes", programValue(program, gl.ACTIVE_ATTRIBUTES), 16)
		within("uniform blocks", programValue(program, gl.ACTIVE_UNIFORM_BLOCKS), 12)
		for block := range uint32(programValue(program, gl.ACTIVE_UNIFORM_BLOCKS)) {
			var size int32
			gl.GetActiveUniformBlockiv(program, block, gl.UNIFORM_BLOCK_DATA_SIZE, &size)
			within("bytes in a uniform block", size, 16384)
		}
		if samplerCount(program) <= 16 {
			continue
		}
		// The limit is for each stage, which only a program of that stage alone will tell.
		var shaders [2]uint32
		gl.GetAttachedShaders(program, 2, nil, &shaders[0])
		for _, shader := range shaders {
			alone := gl.CreateProgram()
			gl.ProgramParameteri(alone, gl.PROGRAM_SEPARABLE, gl.TRUE)
			gl.AttachShader(alone, shader)
			gl.LinkProgram(alone)
			if programValue(alone, gl.LINK_STATUS) != gl.TRUE {
				t.Error("a stage does not link alone")
			}
			within("samplers in a stage", samplerCount(alone), 16)
			gl.DeleteProgram(alone)
		}
	}
}

func programValue(program, name uint32) (value int32) {
	gl.GetProgramiv(program, name, &value)
	return value
}

func samplerCount(program uint32) (count int32) {
	for uniform := range uint32(programValue(program, gl.ACTIVE_UNIFORMS)) {
		var kind int32
		gl.GetActiveUniformsiv(program, 1, &uniform, gl.UNIFORM_TYPE, &kind)
		switch kind {
		case gl.SAMPLER_2D, gl.SAMPLER_CUBE, gl.SAMPLER_2D_SHADOW, gl.SAMPLER_2D_ARRAY_SHADOW, gl.UNSIGNED_INT_SAMPLER_2D:
			count++
		}
	}
	return count
}

func TestLlvmpipesShortCutDrawsWhatOtherDriversDo(t *testing.T) {
	for _, quality := range []draw.Quality{draw.Low(), draw.Medium()} {
		var pictures []*image.NRGBA
		for _, portable := range []string{"1", ""} {
			t.Run(fmt.Sprint("portable=", portable), func(t *testing.T) {
				t.Setenv(gpu.PortableVariable, portable)
				s := newStage(t, 160, 90, quality)
				s.furnish(geom.Vec3{})
				pictures = append(pictures, s.picture())
				if driver := s.draw().Driver; strings.Contains(driver, "Mesa") && !strings.Contains(driver, "OpenGL 4.1") {
					t.Errorf("the driver is %s", driver)
				}
			})
		}
		if len(pictures) == 2 {
			if n, _ := differences(pictures[0], pictures[1], 24); n > 160*90/100 {
				t.Errorf("%d pixels differ", n)
			}
		}
	}
}

func TestQualitySuitsTheGPU(t *testing.T) {
	for driver, want := range map[string]draw.Quality{
		"NVIDIA GeForce RTX 3060 Laptop GPU/PCIe/SSE2": draw.High(),
		"AMD Radeon RX 6700 XT (radeonsi, navi22)":     draw.High(),
		"Apple M2 Max":                       draw.High(),
		"Apple M1":                           draw.Medium(),
		"Intel(R) Iris(R) Xe Graphics":       draw.Medium(),
		"AMD Radeon(TM) RX Vega 10 Graphics": draw.Medium(),
		"WebKit WebGL":                       draw.Medium(),
		"Intel(R) UHD Graphics 620":          draw.Low(),
		"ANGLE (Qualcomm, Adreno (TM) 640)":  draw.Low(),
	} {
		if got := qualityFor(driver, false); got != want {
			t.Errorf("%s gets %+v", driver, got)
		}
	}
}
