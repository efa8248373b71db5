package render

import (
	"time"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/render/draw"
)

// Costs is what the things in a frame take to draw.
type Costs struct {
	Meshes []MeshCost
	Lights []LightCost
}

// Cost is time, on the GPU and in its driver, and the work that it went on.
type Cost struct {
	Time                 time.Duration
	Triangles, DrawCalls int
}

// MeshCost is the cost of all instances of a mesh with a material, in every pass.
type MeshCost struct {
	Mesh     *assets.Mesh
	Material *assets.Material
	Cost
}

// LightCost is the cost of a light's shadow maps. A point or spot light's time also has its share, by the
// part of the screen that it reaches, of what all such lights add to shading.
type LightCost struct {
	Light draw.Light
	Cost
}
