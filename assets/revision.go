package assets

import "sync/atomic"

// revision lets holders of a copy (the GPU's, above all) notice edits and releases.
type revision struct {
	edits    uint64
	releases uint32
}

// Touch says that the contents have changed, so that they are sent to the GPU again.
func (r *revision) Touch() {
	if r.edits == 0 { // perhaps a new value, assigned over one that had been touched as often
		r.edits = editSeries.Add(1) << 32 //takt:allow only holders of copies read it
	}
	r.edits++
}

var editSeries atomic.Uint64

// Revision is 0 at first, and rises with each change.
func (r *revision) Revision() uint64 { return r.edits }

// Release frees the GPU copy at the next frame. Using the asset again makes a new copy.
func (r *revision) Release() { r.releases++ }

// Releases counts the calls to Release so far.
func (r *revision) Releases() uint32 { return r.releases }
