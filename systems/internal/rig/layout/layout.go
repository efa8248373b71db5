// Package layout has the records that the pose kernels read and write.
package layout

import "github.com/takt3d/takt/internal/gfx/instances"

// Joint is a node's place in its parent's space. The fourth float of Position and Scale is 0.
type Joint struct{ Position, Rotation, Scale [4]float32 }

// Matrix is a node's place in the model's space, as the GPU takes it.
type Matrix = instances.Matrix

// Weight says how much of each part of a joint an operation changes, from 0 to 1.
type Weight struct{ Position, Rotation, Scale, Morphs float32 }

// Args is what every kernel is given. Tables are by node, but Bind and Skin are by a skin's joint.
type Args struct {
	Fraction          float32
	A, B, Out         []Joint
	Cover, Mask       []Weight
	Nodes, Bind, Skin []Matrix
}

// Links names the records of a batch of items.
type Links struct{ Item, Parent [8]int32 }
