package draw

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
)

// Pass is a plugin's own drawing, blended into each view once the opaque meshes and the sky are
// there. Its shader can read their depth, as water, mist and shields need to.
type Pass struct {
	// Shader defines "vec4 pass(Pixel p)", and may define "void vertex(inout Vertex v)". See docs/rendering.md.
	Shader *assets.Shader
	// Mesh is drawn, on both sides, at Placement, of which zero stands for the origin. Nil covers the view.
	Mesh      *assets.Mesh
	Placement assets.Affine
	Params    [4]mgl32.Vec4
	Inputs    [2]assets.Texture
	Layers    Layers
	OnTop     bool // the mesh shows through whatever is in front
	Late      bool // it is drawn after transparent meshes and particles, and not before them
}
