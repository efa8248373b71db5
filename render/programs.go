//go:build cgo || takt_web

package render

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/internal/glsl"
	"github.com/takt3d/takt/render/internal/gpu"
)

// Every program reads the same texture units. The first seven are in the order of
// assets.Material.Textures, and are the only ones that get sampler objects.
const (
	unitBaseColor = iota
	unitMetallicRoughness
	unitNormal
	unitOcclusion
	unitEmissive
	unitInput0
	unitInput1
	unitInstances
	unitDeformations
	unitMorphs
	unitSunShadows
	unitLightShadows
	unitLights
	unitClusters
	unitEnvironment
	unitSpecularTable
	unitScreenOcclusion
	unitBloom
	unitDepth
	unitEffects

	unitSource = unitBaseColor // of a program that reads one picture
)

// The binding points of the uniform blocks.
const (
	blockView = iota
	blockLighting
	blockMaterial
	blockPass
)

var (
	samplerNames = [][]string{
		{"baseColorMap", "source"}, {"metallicRoughnessMap"}, {"normalMap"}, {"occlusionMap"}, {"emissiveMap"},
		{"input0"}, {"input1"}, {"instances"}, {"deformations"}, {"morphTargets"}, {"sunShadowMaps"}, {"lightShadowMaps"},
		{"lights"}, {"clusters"}, {"environmentMap"}, {"specularTable"}, {"screenOcclusion"},
		{"bloomMap", "silhouettes"}, {"depthMap"}, {"effects"},
	}
	blockNames = []string{"View", "Lighting", "Material", "Pass"}
)

// brokenSurface stands in for a material shader that has never compiled.
const brokenSurface = `void surface(inout Surface s) { s.baseColor = vec4(1, 0, 1, 1); s.emissive = vec3(0.5, 0, 0.5); }`

// programs are compiled when they are first needed.
type programs struct {
	builtin       map[glsl.Variant]*gpu.Program
	customShaders cache[assets.Shader, customShader]
	inUse         *gpu.Program
}

// customShader is the variants of one game shader.
type customShader struct {
	revision uint64 // one more than the shader's
	good     string // the last source that compiled
	err      error  // of the current source
	variants map[glsl.Variant]*gpu.Program
}

func (c *customShader) free() {
	for _, p := range c.variants {
		if p != nil {
			p.Delete()
		}
	}
	clear(c.variants)
}

func (r *Renderer) closePrograms() {
	(&customShader{variants: r.builtin}).free()
	r.customShaders.sweep(true)
}

func (r *Renderer) compile(v glsl.Variant, custom string) (*gpu.Program, error) {
	defer r.options.Profiler.Begin(compileLabel).End()
	r.inUse = nil
	r.stats.Compiled++
	return r.device.NewProgram(v.Source(gpu.Dialect, glsl.Vertex, custom), v.Source(gpu.Dialect, glsl.Fragment, custom), samplerNames, blockNames)
}

// use switches to one of the engine's programs. It returns nil if the driver refuses it.
func (r *Renderer) use(program glsl.Program, features glsl.Features) *gpu.Program {
	v := glsl.Variant{Program: program, Features: features}.Canonical()
	p, ok := r.builtin[v]
	if !ok && program != glsl.Prefilter && r.putsOffCompiling() { // what that one draws is kept
		return nil
	}
	if !ok {
		var err error
		if p, err = r.compile(v, ""); err != nil {
			r.report(fmt.Errorf("the driver refuses the engine's %s shader (features %#x): %w", program, v.Features, err))
		}
		if r.builtin == nil {
			r.builtin = map[glsl.Variant]*gpu.Program{}
		}
		r.builtin[v] = p
	}
	return r.switchTo(p)
}

func (r *Renderer) switchTo(p *gpu.Program) *gpu.Program {
	if p != nil && p != r.inUse {
		p.Use()
		r.inUse = p
	}
	return p
}

// useCustom is use for a game's shader. While the source is broken it uses the last that worked.
func (r *Renderer) useCustom(s *assets.Shader, c *customShader, program glsl.Program, features glsl.Features) *gpu.Program {
	v := glsl.Variant{Program: program, Features: features}.Canonical()
	if c.variants == nil {
		c.variants = map[glsl.Variant]*gpu.Program{}
	}
	if _, known := c.variants[v]; !known && r.putsOffCompiling() {
		return nil
	}
	if c.revision != s.Revision()+1 {
		c.revision, c.err = s.Revision()+1, nil
		if p, err := r.compile(v, s.Source); err != nil {
			r.blame(s, c, err)
		} else {
			c.free()
			c.good, c.variants[v] = s.Source, p
		}
	}
	p, ok := c.variants[v]
	if !ok {
		fallback := pick(program == glsl.Mesh, brokenSurface, "")
		var err error
		if p, err = r.compile(v, pick(c.good == "" && c.err != nil, fallback, c.good)); err != nil {
			r.blame(s, c, err)
			p, _ = r.compile(v, fallback) // nil, and so skipped, if even this fails
		}
		c.variants[v] = p
	}
	return r.switchTo(p)
}

// compilerPlace matches the place in a message from Mesa, NVIDIA, AMD, Intel or Apple.
var compilerPlace = regexp.MustCompile(`^(?:ERROR: )?\d+[:(](\d+)\)?(?:\(\d+\))? ?: ?`)

// blame reports the compiler's first error as "name:line: message", once for each edit.
func (r *Renderer) blame(s *assets.Shader, c *customShader, err error) {
	if c.err != nil {
		return
	}
	lines := strings.Split(err.Error(), "\n")
	message := lines[0]
	for _, line := range lines {
		if strings.Contains(strings.ToLower(line), "error") {
			message = line
			break
		}
	}
	place := cmp.Or(s.Name, "shader")
	if match := compilerPlace.FindStringSubmatch(message); match != nil {
		place, message = place+":"+match[1], message[len(match[0]):]
	}
	c.err = errors.New(place + ": " + message)
	r.report(c.err)
}
