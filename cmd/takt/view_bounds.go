package main

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// animatedBounds returns the box of a model as it is drawn, at rest and through its first few clips.
func animatedBounds(m *assets.Model, only string) geom.AABB {
	const samples, maxClips, maxVertices = 13, 2, 1000
	box := geom.EmptyAABB()
	var posture assets.Posture
	var nodes, joints []assets.Affine
	include := func() {
		nodes = m.Compose(nodes, &posture)
		for i, n := range m.Nodes {
			for _, part := range n.Parts {
				at := nodes[i]
				joints = joints[:0]
				if n.Skin >= 0 && len(part.Mesh.Joints) > 0 {
					joints, at = m.Skins[n.Skin].Matrices(joints, nodes), assets.IdentityAffine
				} else if len(n.Weights) == 0 {
					box = box.Union(at.Box(part.Mesh.Bounds()))
					continue
				}
				// The bounds that culling uses for a deformed mesh are too loose to frame by.
				for k := 0; k < len(part.Mesh.Positions); k += 1 + len(part.Mesh.Positions)/maxVertices {
					box = box.Include(at.Point(part.Mesh.DeformedVertex(uint32(k), joints, posture.Weights[i])))
				}
			}
		}
	}
	m.Rest(&posture)
	include()
	if len(m.Skins) == 0 {
		box = box.Union(m.Bounds()) // which knows of copies
	}
	together := independent(m.Clips)
	for i, clip := range m.Clips {
		if only == clip.Name || only == "" && (i < maxClips || together && i < 16*maxClips) {
			for k := range samples + 1 {
				m.Rest(&posture)
				clip.Sample(&posture, clip.Duration*float64(k)/samples, 1, nil)
				include()
			}
		}
	}
	if box.IsEmpty() || !box.Size().IsFinite() {
		return geom.AABB{Min: geom.V(-1, -1, -1), Max: geom.V(1, 1, 1)}
	}
	return box
}
