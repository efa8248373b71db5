// Package glsl assembles the variants of the engine's shaders. It uses no OpenGL.
package glsl

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/takt3d/takt/shaders"
)

// Program names a pair of vertex and fragment shaders. Each is the file of that name.
type Program string

// The programs.
const (
	Mesh          Program = "mesh"
	Matte         Program = "matte" // a cheap stand-in for Mesh, lit at the vertices
	Sky           Program = "sky"
	CoarseSky     Program = "sky_coarse"
	Particles     Program = "particles"
	Lines         Program = "lines"
	Decal         Program = "decal"
	Outline       Program = "outline"
	Overlay       Program = "overlay"
	Encode        Program = "encode"
	Prefilter     Program = "prefilter"
	Occlusion     Program = "occlusion"
	OcclusionBlur Program = "occlusion_blur"
	BloomDown     Program = "bloom_down"
	BloomUp       Program = "bloom_up"
	ToneMap       Program = "tonemap"
	FXAA          Program = "fxaa"
	Post          Program = "post"
	Pass          Program = "pass" // a plugin's
)

// Features is a set of preprocessor switches. What is off costs nothing, which matters most on a
// software rasteriser, since it runs both sides of every branch.
type Features uint32

// The features.
const (
	Deform  Features = 1 << iota // skinning and morph targets
	BaseMap                      // vertex colours and the base colour texture
	AllMaps                      // the other textures too, and meshes without normals
	AlphaMask
	Unlit
	DepthOnly // for shadow maps and the depth pass
	SunShadows
	SoftShadows
	MoreLights     // any beyond the first directional one
	EnvironmentMap // in place of the built-in sky
	AmbientOcclusion
	Fog
	Direct     // the output is for display: tone map, or encode, it here
	FullScreen // a Pass with no mesh
	Effects    // some instances flash, glow or fade
	Silhouette // with DepthOnly, the mask from which outlines are made
	SoftEdges
	Ribbon
)

var featureNames = [...]string{
	"DEFORM", "BASE_MAP", "ALL_MAPS", "ALPHA_MASK", "UNLIT", "DEPTH_ONLY", "SUN_SHADOWS", "SOFT_SHADOWS",
	"MORE_LIGHTS", "ENVIRONMENT_MAP", "AMBIENT_OCCLUSION", "FOG", "DIRECT", "FULL_SCREEN",
	"EFFECTS", "SILHOUETTE", "SOFT_EDGES", "RIBBON",
}

// Dialect is a version of GLSL, as the lines that start a shader. The sources tell them apart by GL_ES.
type Dialect string

// The dialects.
const (
	Desktop Dialect = "#version 410 core\n"
	Web     Dialect = "#version 300 es\nprecision highp float; precision highp int; precision highp sampler2D; " +
		"precision highp usampler2D; precision highp samplerCube; precision highp sampler2DArrayShadow;\n"
)

// Stage is a stage of the pipeline.
type Stage string

// The stages.
const (
	Vertex   Stage = "VERTEX"
	Fragment Stage = "FRAGMENT"
)

// Variant is a program with some features on.
type Variant struct {
	Program  Program
	Features Features
}

// Canonical drops the features that have no effect, so that equal shaders are compiled once.
func (v Variant) Canonical() Variant {
	f := v.Features
	switch v.Program {
	case Mesh:
		f &^= FullScreen | SoftEdges | Ribbon
		if f&Silhouette != 0 {
			f = f&^Effects | DepthOnly
		}
		if f&AllMaps != 0 {
			f |= BaseMap
		}
		if f&(SunShadows|MoreLights) == 0 {
			f &^= SoftShadows
		}
		if f&Unlit != 0 {
			f &^= SunShadows | SoftShadows | MoreLights | EnvironmentMap | AmbientOcclusion
		}
		if f&DepthOnly != 0 {
			f &= DepthOnly | Deform | BaseMap | AllMaps | AlphaMask | Effects | Silhouette
		}
	case Matte:
		f &= Deform | BaseMap | SunShadows | EnvironmentMap | Fog | Effects
	case CoarseSky:
		f &= Fog
	case Sky:
		f &= EnvironmentMap | Fog | Direct
	case Particles:
		f &= BaseMap | Fog | Direct | SoftEdges | Ribbon
	case Decal:
		f &= BaseMap | SunShadows | SoftShadows | MoreLights | EnvironmentMap | AmbientOcclusion | Fog | Direct
	case Outline:
		f &= Silhouette | Direct
	case Pass:
		f &= FullScreen | Fog | Direct
	case Lines, Post:
		f &= Direct
	default:
		f = 0
	}
	return Variant{v.Program, f}
}

// Variants returns every canonical variant of every program.
func Variants() []Variant {
	var all []Variant
	for _, p := range []Program{Mesh, Matte, Sky, CoarseSky, Particles, Lines, Overlay, Encode, Prefilter, Occlusion, OcclusionBlur, BloomDown, BloomUp, ToneMap, FXAA, Post, Pass, Decal, Outline} {
		for f := range Features(1 << len(featureNames)) {
			if v := (Variant{p, f}); v == v.Canonical() {
				all = append(all, v)
			}
		}
	}
	return all
}

var (
	includeLine = regexp.MustCompile(`(?m)^#include "(\w+\.glsl)"\r?$`)
	comment     = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/`)
	hook        = regexp.MustCompile(`\b(?:void|vec3)\s+(vertex|surface|post)\s*\(|\bvec4\s+(pass)\s*\(\s*Pixel\b`)
)

// Source returns one stage's text. custom is a game's own GLSL for Mesh, Post or Pass, or empty. It comes
// last, as source string 1, and keeps its own line numbers in the compiler's messages.
func (v Variant) Source(dialect Dialect, stage Stage, custom string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s#define %s\n", dialect, stage)
	features := v.Features
	if stage == Fragment {
		features &^= Deform
	} else if v.Program == Mesh {
		features &= Deform | BaseMap | AllMaps | Effects | Silhouette
	}
	for i, name := range featureNames {
		if features&(1<<i) != 0 {
			fmt.Fprintf(&text, "#define %s\n", name)
		}
	}
	// Comments become blanks, so that hooks and braces in them do not count and lines keep their numbers.
	custom = comment.ReplaceAllStringFunc(custom, blank)
	hooks, used := hook.FindAllStringSubmatchIndex(custom, -1), false
	for _, at := range hooks {
		name := custom[max(at[2], at[4]):max(at[3], at[5])] // the group that did not match is at -1
		if (name == "vertex") == (stage == Vertex) {
			fmt.Fprintf(&text, "#define CUSTOM_%s\n", strings.ToUpper(name))
			used = true
		} else {
			custom = blankFunction(custom, at[0]) // it may use what this stage lacks, such as discard
		}
	}
	text.WriteString(expand(string(v.Program) + ".glsl"))
	if used {
		text.WriteString("\n#line 1 1\n" + custom + "\n")
	} else if custom != "" && len(hooks) == 0 {
		text.WriteString("\n#line 1 1\n#error define vertex(), surface(), post() or pass()\n")
	}
	return text.String()
}

// blank returns as many spaces as text has bytes, keeping its line breaks.
func blank(text string) string {
	out := []byte(text)
	for i, c := range out {
		if c != '\n' {
			out[i] = ' '
		}
	}
	return string(out)
}

// blankFunction blanks from start to the end of the first block after it.
func blankFunction(text string, start int) string {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return text[:start] + blank(text[start:i+1]) + text[i+1:]
			}
		}
	}
	return text
}

func expand(name string) string {
	text, err := shaders.Files.ReadFile(name)
	if err != nil {
		panic("glsl: there is no " + name + ": use one of the Program constants")
	}
	return includeLine.ReplaceAllStringFunc(string(text), func(line string) string {
		return expand(includeLine.FindStringSubmatch(line)[1])
	})
}
