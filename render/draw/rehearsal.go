package draw

// Rehearsal is something to draw unseen, so that its shaders are compiled and its meshes and images are on
// the GPU before it shows. The renderer does a little of that in each frame that lists it.
type Rehearsal struct {
	// List has the things, near the origin, and any lights that they will add to the frame's. Its views are not used.
	List *List
	// Environment, if set, is what they will be seen in, in place of the frame's.
	Environment *Environment
	// AtOnce has all the work done in this frame, however long that takes.
	AtOnce bool
	// Unfinished is set by the renderer if it needs another frame.
	Unfinished bool
}
