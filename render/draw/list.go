// Package draw describes a frame as plain data, which package render draws. It uses no OpenGL and
// no ECS.
//
//   - Show a mesh: [Instances.Add], then [Instances.Place] whenever it moves. Instances stay in
//     the list, and one that does not change costs no upload.
//   - Look at the scene: append a [View] to [List.Views], each frame. Split screens, weapon
//     layers and render targets are further views.
//   - Light it: append to [List.Lights], and set [List.Environment].
//   - Draw debug lines: [List.Line], [List.Box], [List.Sphere], [List.Axes].
//   - Draw particles: [List.AddParticles], [List.AddSprites], [List.AddRibbon].
//   - Mark things: [Instances.SetEffect], [List.Decals].
//   - Draw with your own GLSL, which can read the scene's depth: append a [Pass] to [List.Passes].
//   - Draw in 2D, over everything: [Overlay].
//   - Trade looks for speed: [List.Quality], [List.Scale].
//   - Get something ready before it shows: [Rehearsal].
//   - Find what is under the cursor: [View.Ray], then [Instances.RayCast].
package draw

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// List is everything that is drawn. Make one with NewList.
type List struct {
	// These stay from frame to frame.
	Instances   Instances
	Environment Environment
	Quality     Quality
	Time        float64 // seconds, for shaders
	// Scale draws the screen's views with that share of their pixels a side, from [MinScale] to 1, and stretches
	// them. The overlay stays sharp. Zero is 1.
	Scale float64

	// These are emptied by Reset.
	Views          []View
	Lights         []Light
	Lines          []Line
	Particles      []Particle
	ParticleGroups []ParticleGroup
	Overlay        Overlay
	Underlay       Overlay // drawn before the Overlay, for what belongs to the world
	Passes         []Pass
	Decals         []Decal
	Sprites        []Sprite
	SpriteGroups   []SpriteGroup
	RibbonPoints   []RibbonPoint
	Ribbons        []SpriteGroup
	Rehearsals     []*Rehearsal
}

// MinScale is the least [List.Scale].
const MinScale = 0.25

// NewList returns an empty list under the default sky.
func NewList() *List { return &List{Environment: DefaultEnvironment()} }

// Reset empties the parts that are filled each frame, and keeps their memory.
func (l *List) Reset() {
	clear(l.Views)
	clear(l.ParticleGroups)
	l.Views, l.Lights, l.Lines = l.Views[:0], l.Lights[:0], l.Lines[:0]
	l.Particles, l.ParticleGroups = l.Particles[:0], l.ParticleGroups[:0]
	l.Overlay.Reset()
	l.Underlay.Reset()
	clear(l.Passes)
	clear(l.Decals)
	clear(l.SpriteGroups)
	clear(l.Ribbons)
	clear(l.Rehearsals)
	l.Rehearsals = l.Rehearsals[:0]
	l.Passes, l.Decals = l.Passes[:0], l.Decals[:0]
	l.Sprites, l.SpriteGroups, l.RibbonPoints, l.Ribbons = l.Sprites[:0], l.SpriteGroups[:0], l.RibbonPoints[:0], l.Ribbons[:0]
}

// Layers is a set of up to 32 layers. A view shows what shares a layer with it. Zero stands for
// DefaultLayer.
type Layers uint32

// The layer of everything that names none, and every layer.
const (
	DefaultLayer Layers = 1
	AllLayers    Layers = 1<<32 - 1
)

// OrDefault returns DefaultLayer in place of zero.
func (l Layers) OrDefault() Layers {
	if l == 0 {
		return DefaultLayer
	}
	return l
}

// Light is a light in its place. Up to 4 directional lights are used, and the first of them that
// asks for shadows gets them. Quality says how many other lights get theirs: the nearest do.
type Light struct {
	assets.Light
	Position  geom.Vec3
	Direction geom.Vec3 // in which the light travels
}

// DefaultSun returns a warm afternoon sun with shadows, which suits the default sky.
func DefaultSun() Light {
	return Light{
		Light:     assets.Light{Kind: assets.DirectionalLight, Color: assets.RGB(1, 0.94, 0.84), Intensity: 2.8, Shadows: true},
		Direction: geom.Vec3{X: 0.48, Y: -0.72, Z: -0.5},
	}
}

// Particle is a square that faces the camera.
type Particle struct {
	Position geom.Vec3
	Size     float32 // metres across
	Rotation float32 // radians
	Color    assets.Color
}

// ParticleStyle says how a group of particles looks. They are not lit.
type ParticleStyle struct {
	Image    *assets.Image // nil for a soft disc
	Additive bool
	Layers   Layers
}

// ParticleGroup is a run of List.Particles that is sorted and drawn in one call.
type ParticleGroup struct {
	ParticleStyle
	First, Count int
}

// AddParticles starts a group of n particles for this frame, and returns them to be filled in.
func (l *List) AddParticles(style ParticleStyle, n int) []Particle {
	l.ParticleGroups = append(l.ParticleGroups, ParticleGroup{style, len(l.Particles), n})
	return extend(&l.Particles, n)
}

// PostPass is a game's own full-screen shader.
type PostPass struct {
	Shader *assets.Shader
	Params [4]mgl32.Vec4
	Inputs [2]assets.Texture
	// AfterToneMapping runs the pass on display colours from 0 to 1, rather than on scene light.
	AfterToneMapping bool
}
