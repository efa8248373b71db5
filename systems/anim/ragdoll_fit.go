package anim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/transform"
)

// A limbShape is a capsule that fits what one bone moves.
type limbShape struct {
	node, parent   int       // parent is the limb that it hangs from, or -1
	centre, axis   geom.Vec3 // in the bone's space
	radius, length float64   // likewise; the length includes the ends
}

const (
	// maxLimbs bounds a ragdoll's cost. A person needs 11.
	maxLimbs = 24
	// smallestLimb is the least length of a limb, as a part of the model's size. Smaller bones, such as fingers, ride on their parents.
	smallestLimb = 0.06
	// snugness shrinks a capsule from the box of its vertices, whose corners are mostly empty.
	snugness = 0.85
)

// fleshOf returns the vertices that each node moves most, in the model's space at rest. With a skin
// it leaves out rigid parts, which are mostly weapons and hats.
func fleshOf(r *rig.Rig) [][]geom.Vec3 {
	m := r.Model
	flesh, rest := make([][]geom.Vec3, len(m.Nodes)), m.Compose(nil, nil)
	for i, n := range m.Nodes {
		for _, part := range n.Parts {
			if n.Skin < 0 || len(part.Mesh.Joints) == 0 {
				for v := 0; len(m.Skins) == 0 && v < len(part.Mesh.Positions); v++ {
					flesh[i] = append(flesh[i], rest[i].Point(part.Mesh.Vertex(uint32(v))))
				}
				continue
			}
			skin := &m.Skins[n.Skin]
			joints := skin.Matrices(nil, rest)
			for v, weights := range part.Mesh.Weights {
				if joint := int(part.Mesh.Joints[v][slices.Index(weights[:], slices.Max(weights[:]))]); joint < len(joints) {
					flesh[skin.Joints[joint]] = append(flesh[skin.Joints[joint]], part.Mesh.DeformedVertex(uint32(v), joints, nil))
				}
			}
		}
	}
	return flesh
}

func boxOf(points []geom.Vec3, in *assets.Affine) geom.AABB {
	box := geom.EmptyAABB()
	for _, p := range points {
		box = box.Include(in.Point(p))
	}
	return box
}

func longest(size geom.Vec3) float64 { return max(size.X, size.Y, size.Z) }

// fitLimbs makes limbs of the named nodes, or if there are none, of those that move enough flesh. Parents come first.
func fitLimbs(r *rig.Rig, named []string) []limbShape {
	own := fleshOf(r)
	size := longest(boxOf(slices.Concat(own...), &assets.IdentityAffine).Size())
	for least := float64(smallestLimb * size); ; least *= 1.25 {
		flesh := slices.Clone(own)
		var limbs []limbShape
		for node, n := range slices.Backward(r.Model.Nodes) {
			isLimb := slices.Contains(named, n.Name)
			if len(named) == 0 && len(flesh[node]) > 0 {
				isLimb = longest(boxOf(flesh[node], &assets.IdentityAffine).Size()) > least && !isExtremity.MatchString(n.Name)
			}
			if isLimb && len(flesh[node]) > 0 {
				limbs = append(limbs, fitCapsule(r, node, flesh[node]))
			} else if n.Parent >= 0 {
				flesh[n.Parent] = slices.Concat(flesh[n.Parent], flesh[node])
			}
		}
		if len(limbs) <= maxLimbs || len(named) > 0 || !(least > 0) {
			slices.Reverse(limbs)
			return linkLimbs(r, limbs[:min(len(limbs), maxLimbs)])
		}
	}
}

var (
	// These ride on their parents whatever their size: light bodies at the end of a chain only make it jitter.
	isExtremity = regexp.MustCompile(`(?i)toe|finger|thumb|index|pinky|wrist|hand|foot`)
	// These bend one way.
	isHinge = regexp.MustCompile(`(?i)lower[ _.]?(arm|leg)|fore[ _.]?arm|shin|calf|knee|elbow|(left|right)leg`)
)

func fitCapsule(r *rig.Rig, node int, flesh []geom.Vec3) limbShape {
	rest := r.RestNodes[node].Affine()
	back, _ := rest.Inverse()
	box := boxOf(flesh, &back)
	size := box.Size()
	limb := limbShape{node: node, centre: box.Center(), axis: up, length: longest(size)}
	if size.Y < limb.length && size.X == limb.length {
		limb.axis = geom.V(1, 0, 0)
	} else if size.Y < limb.length {
		limb.axis = geom.V(0, 0, 1)
	}
	limb.radius = max(snugness*(size.X+size.Y+size.Z-limb.length)/4, limb.length/20)
	return limb
}

// linkLimbs hangs each limb from the nearest above it, or else from the first.
func linkLimbs(r *rig.Rig, limbs []limbShape) []limbShape {
	for i := range limbs {
		limbs[i].parent = min(i-1, 0)
		for node := r.Parent(limbs[i].node); node >= 0; node = r.Parent(node) {
			if parent := slices.IndexFunc(limbs[:i], func(l limbShape) bool { return l.node == node }); parent >= 0 {
				limbs[i].parent = parent
				break
			}
		}
	}
	return limbs
}

// poseOf returns where the capsule is, given its bone.
func (l *limbShape) poseOf(bone transform.Transform) geom.Pose {
	return geom.Pose{Position: bone.Apply(l.centre), Rotation: bone.Rotation.Mul(geom.RotationBetween(up, l.axis))}
}

type fitKey struct {
	model *assets.Model
	named string
}

// fits caches the limbs of models.
type fits struct{ byModel map[fitKey][]limbShape }

// maxFits bounds the models that the cache keeps alive.
const maxFits = 64

func (f *fits) of(r *rig.Rig, named []string) []limbShape {
	key := fitKey{r.Model, strings.Join(named, "\x00")}
	if _, known := f.byModel[key]; !known {
		if f.byModel == nil || len(f.byModel) >= maxFits {
			f.byModel = map[fitKey][]limbShape{}
		}
		f.byModel[key] = fitLimbs(r, named)
	}
	return f.byModel[key]
}
