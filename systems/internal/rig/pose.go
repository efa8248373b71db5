package rig

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems/internal/rig/layout"
)

// Pose holds a joint for each node, and the morph weights of them all.
type Pose struct {
	Joints []Joint
	Morphs []float32
}

// Set makes p a copy of another pose, in its own memory.
func (p *Pose) Set(from *Pose) {
	p.Joints, p.Morphs = append(p.Joints[:0], from.Joints...), append(p.Morphs[:0], from.Morphs...)
}

// Fit gives a pose the rig's size. What it then holds is left over.
func (r *Rig) Fit(p *Pose) {
	if len(p.Joints) != len(r.Rest.Joints) || len(p.Morphs) != len(r.Rest.Morphs) {
		p.Set(&r.Rest)
	}
}

// JointOf rounds a transform.
func JointOf(t assets.Transform) Joint {
	narrow := func(v geom.Vec3, w float64) [4]float32 {
		return [4]float32{float32(v.X), float32(v.Y), float32(v.Z), float32(w)}
	}
	q := t.Rotation
	return Joint{Position: narrow(t.Position, 0), Rotation: narrow(geom.V(q.X, q.Y, q.Z), q.W), Scale: narrow(t.Scale, 0)}
}

// TransformOf is the inverse of JointOf.
func TransformOf(j *Joint) assets.Transform {
	widen := func(v *[4]float32) geom.Vec3 { return geom.V(float64(v[0]), float64(v[1]), float64(v[2])) }
	v := widen(&j.Rotation)
	return assets.Transform{Position: widen(&j.Position), Rotation: geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: float64(j.Rotation[3])}, Scale: widen(&j.Scale)}
}

// Blend moves a pose towards another by a fraction, times each node's weights in cover and mask, where those are not nil.
func (r *Rig) Blend(p, to *Pose, fraction float64, cover, mask []Weight, plan *Plan) {
	args := layout.Args{Fraction: float32(fraction), A: to.Joints, Out: p.Joints, Cover: r.orWhole(cover), Mask: r.orWhole(mask)}
	if plan.count > 0 {
		blend(&args, plan.nodes, nil, plan.count)
	}
	r.moveMorphs(p, to, p, &args)
}

// Add moves a pose by how far a clip's pose is from that clip's first.
func (r *Rig) Add(p, sampled *Pose, c *Clip, fraction float64, mask []Weight, plan *Plan) {
	args := layout.Args{Fraction: float32(fraction), A: sampled.Joints, B: c.first.Joints, Out: p.Joints, Cover: c.Cover, Mask: r.orWhole(mask)}
	if plan.count > 0 {
		add(&args, plan.nodes, nil, plan.count)
	}
	r.moveMorphs(p, sampled, &c.first, &args)
}

func (r *Rig) orWhole(weights []Weight) []Weight {
	if weights == nil {
		return r.whole
	}
	return weights
}

func (r *Rig) moveMorphs(p, to, from *Pose, args *layout.Args) {
	for node := 0; len(p.Morphs) > 0 && node < len(r.whole); node++ {
		weight := args.Fraction * args.Cover[node].Morphs * args.Mask[node].Morphs
		for i := r.morphsAt[node]; i < r.morphsAt[node+1]; i++ {
			p.Morphs[i] += float32(weight * (to.Morphs[i] - from.Morphs[i]))
		}
	}
}

// Compose returns, in dst's memory, the matrices of a plan's nodes in the model's space, and then the identity.
func (r *Rig) Compose(dst []Matrix, p *Pose, plan *Plan) []Matrix {
	n := len(r.Rest.Joints)
	dst = slices.Grow(dst[:0], n+1)[:n+1]
	dst[n] = Matrix{Rows: [3][4]float32{{1}, {0, 1}, {0, 0, 1}}}
	if plan.count > 0 {
		compose(&layout.Args{A: p.Joints[:n], Nodes: dst}, plan.tree, nil, len(plan.tree)*width)
	}
	return dst
}

// Skin returns, in dst's memory, the joint matrices of one of the model's skins, given all that Compose gave.
func (r *Rig) Skin(dst, nodes []Matrix, index int) []Matrix {
	plan := &r.skins[index]
	dst = slices.Grow(dst[:0], len(plan.bind))[:len(plan.bind)]
	if len(dst) > 0 {
		skin(&layout.Args{Nodes: nodes[:len(r.Rest.Joints)], Bind: plan.bind, Skin: dst}, plan.links, nil, len(dst))
	}
	return dst
}
