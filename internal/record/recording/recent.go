package recording

import (
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// recentStates are snapshots of the last keyframes that a game has asked for. An instant replay
// then starts by restoring one, which takes a tenth as long as decoding it.
type recentStates struct {
	states [8]struct {
		hash     uint64
		snapshot ecs.Snapshot
	}
	count int
}

func keepRecent(w *ecs.World) {
	r := store.Local[recentStates](store.Of(w))
	kept := &r.states[r.count%len(r.states)]
	kept.hash, r.count = w.Hash(), r.count+1
	w.Snapshot(&kept.snapshot)
}

// restoreRecent reports whether the player's world had a keyframe as a snapshot, and has gone to it.
func (p *Player) restoreRecent(keyframe chunk) bool {
	r := store.Local[recentStates](store.Of(p.World))
	var stored storedState
	if r.count == 0 || p.File.unpack(keyframe, &stored) != nil {
		return false
	}
	for i := range min(r.count, len(r.states)) {
		if r.states[i].hash == stored.Hash {
			p.World.Restore(&r.states[i].snapshot)
			return true
		}
	}
	return false
}
