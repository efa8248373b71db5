package assets

// revision lets holders of a copy (the GPU's, above all) notice edits and releases.
type revision struct {
	edits    uint64
	releases uint32
}

// Touch says that the contents have changed, so that they are sent to the GPU again.
func (r *revision) Touch() { r.edits++ }

// Revision counts the changes so far.
func (r *revision) Revision() uint64 { return r.edits }

// Release frees the GPU copy at the next frame. Using the asset again makes a new copy.
func (r *revision) Release() { r.releases++ }

// Releases counts the calls to Release so far.
func (r *revision) Releases() uint32 { return r.releases }
