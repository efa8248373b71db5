// Package rig compiles a model's skeleton and clips, and samples, blends and composes poses with vector kernels.
// It gives the same bits on every CPU. Methods that may compile or cache are for one goroutine, and say so.
package rig

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/systems/internal/rig/layout"
)

//go:generate go run ./kernelgen

type (
	// Joint is a node's place in its parent's space.
	Joint = layout.Joint
	// Matrix is a node's place in the model's space.
	Matrix = layout.Matrix
	// Weight says how much of a joint an operation changes.
	Weight = layout.Weight
)

// Rig is a compiled model.
type Rig struct {
	Model *assets.Model
	Rest  Pose
	// RestNodes is Rest in the model's space.
	RestNodes []Matrix
	// All is the plan that has every node.
	All *Plan
	// Radius bounds the nodes at rest, from the model's origin.
	Radius float64

	morphsAt []int // by node, and one more: where its weights start in a pose
	whole    []Weight
	skins    []skinPlan
	nodes    map[string]int
	clips    map[clipKey]*Clip
	own      map[string]*Clip // its model's, by a key that is quicker to find
	masks    map[string][]Weight
	plans    map[string]*Plan
	wanted   []byte // scratch
}

type skinPlan struct {
	links []layout.Links
	bind  []Matrix
}

// New compiles a model's skeleton. Clips follow as they are asked for.
func New(m *assets.Model) *Rig {
	r := &Rig{Model: m, nodes: map[string]int{}, clips: map[clipKey]*Clip{}, own: map[string]*Clip{}, masks: map[string][]Weight{}, plans: map[string]*Plan{}}
	var every []int
	for i, n := range m.Nodes {
		if _, taken := r.nodes[n.Name]; !taken {
			r.nodes[n.Name] = i
		}
		r.morphsAt = append(r.morphsAt, len(r.Rest.Morphs))
		r.Rest.Joints, r.Rest.Morphs = append(r.Rest.Joints, JointOf(n.Transform)), append(r.Rest.Morphs, n.Weights...)
		r.whole, every = append(r.whole, fullWeight), append(every, i)
	}
	r.morphsAt = append(r.morphsAt, len(r.Rest.Morphs))
	r.All = r.PlanFor(every)
	r.RestNodes = r.Compose(nil, &r.Rest, r.All)
	for i := range m.Nodes {
		r.Radius = max(r.Radius, r.RestNodes[i].Affine().Position.Len())
	}
	for _, s := range m.Skins {
		plan := skinPlan{links: batches(len(s.Joints), func(i int) (int, int) { return i, s.Joints[i] })}
		for i := range s.Joints {
			plan.bind = append(plan.bind, instances.MatrixOf(&s.InverseBind[i]))
		}
		r.skins = append(r.skins, plan)
	}
	return r
}

var fullWeight = Weight{Position: 1, Rotation: 1, Scale: 1, Morphs: 1}

// Node returns the index of the first node with a name, or -1.
func (r *Rig) Node(name string) int {
	if i, ok := r.nodes[name]; ok && name != "" {
		return i
	}
	return -1
}

// Parent returns the index of a node's parent, or -1.
func (r *Rig) Parent(node int) int { return r.Model.Nodes[node].Parent }

// Morphs returns the part of a pose's morph weights that is one node's.
func (r *Rig) Morphs(p *Pose, node int) []float32 {
	return p.Morphs[r.morphsAt[node]:r.morphsAt[node+1]]
}

// Mask returns weights of 1 for a node and its descendants, or for all nodes if the name is empty. It caches.
func (r *Rig) Mask(name string) []Weight {
	if name == "" {
		return r.whole
	}
	mask := r.masks[name]
	if mask == nil {
		mask = make([]Weight, len(r.whole))
		for i, n := range r.Model.Nodes {
			if n.Name == name || n.Parent >= 0 && mask[n.Parent] == fullWeight {
				mask[i] = fullWeight
			}
		}
		r.masks[name] = mask
	}
	return mask
}

// Plan is a set of nodes to pose, which has the ancestors of each. The others are left as they are.
type Plan struct {
	count int
	nodes []layout.Links
	tree  []layout.Links // each batch after those that have its parents
}

// maxPlans bounds the cache for a game whose bones keep changing.
const maxPlans = 256

// PlanFor returns the plan of some nodes and their ancestors. It caches.
func (r *Rig) PlanFor(nodes []int) *Plan {
	r.wanted = append(r.wanted[:0], make([]byte, len(r.Model.Nodes))...)
	for _, node := range nodes {
		for ; node >= 0 && r.wanted[node] == 0; node = r.Parent(node) {
			r.wanted[node] = 1
		}
	}
	if plan := r.plans[string(r.wanted)]; plan != nil {
		return plan
	}
	var list []int
	for node, wanted := range r.wanted {
		if wanted == 1 {
			list = append(list, node)
		}
	}
	plan := &Plan{count: len(list), nodes: batches(len(list), func(i int) (int, int) { return list[i], 0 }), tree: r.schedule(list)}
	if len(r.plans) >= maxPlans {
		clear(r.plans)
	}
	r.plans[string(r.wanted)] = plan
	return plan
}

const width = len(layout.Links{}.Item)

// batches fills a short last batch with its last item, as the kernels ask.
func batches(n int, link func(i int) (item, parent int)) []layout.Links {
	links := make([]layout.Links, (n+width-1)/width)
	for i := range len(links) * width {
		item, parent := link(min(i, n-1))
		links[i/width].Item[i%width], links[i/width].Parent[i%width] = int32(item), int32(parent)
	}
	return links
}

// schedule puts each node in the first batch after its parent's that has room. Those with the longest
// chains below them choose first, since the chains set the number of batches.
func (r *Rig) schedule(nodes []int) (links []layout.Links) {
	root := len(r.Model.Nodes) // the identity, after the last node
	height, batchOf := make([]int, root), make([]int, root)
	for _, node := range slices.Backward(nodes) {
		if parent := r.Parent(node); parent >= 0 {
			height[parent] = max(height[parent], height[node]+1)
		}
	}
	nodes = slices.Clone(nodes)
	slices.SortStableFunc(nodes, func(a, b int) int { return height[b] - height[a] })
	var filled []int
	open := 0 // the batches before it are full
	for _, node := range nodes {
		parent, batch := r.Parent(node), open
		if parent < 0 {
			parent = root
		} else {
			batch = max(batch, batchOf[parent]+1)
		}
		for batch < len(filled) && filled[batch] == width {
			batch++
		}
		if batch == len(filled) {
			filled, links = append(filled, 0), append(links, layout.Links{})
		}
		for i := filled[batch]; i < width; i++ {
			links[batch].Item[i], links[batch].Parent[i] = int32(node), int32(parent)
		}
		batchOf[node] = batch
		filled[batch]++
		for open < len(filled) && filled[open] == width {
			open++
		}
	}
	return links
}
