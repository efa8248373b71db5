package physics

import (
	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/store"
)

// A Snapshot is a world's whole state, in memory. The zero value is ready for
// [World.Snapshot]. Reuse it: saving again copies only what differs, and does not allocate.
type Snapshot struct {
	tables                 tables
	staticTree, movingTree broad.Snapshot
	shapes                 []collide.Shape
}

// Snapshot copies the world's state into s.
func (w *World) Snapshot(s *Snapshot) {
	w.weighBodies()
	if w.copyTables(&s.tables, &w.tables) {
		s.shapes = append(s.shapes[:0], w.shapes...)
	}
	w.staticTree.Save(&s.staticTree)
	w.movingTree.Save(&s.movingTree)
}

// Restore returns the world to a state that was saved from it or from any other.
// Handles of that time are valid again. The last step's events and moved bodies are forgotten.
func (w *World) Restore(s *Snapshot) {
	if s.tables.settings.Len() == 0 {
		panic("physics: Restore from an empty Snapshot; fill it with World.Snapshot first")
	}
	if w.copyTables(&w.tables, &s.tables) {
		w.shapes = append(w.shapes[:0], s.shapes...)
		w.indexShapes()
	}
	w.staticTree.Restore(&s.staticTree)
	w.movingTree.Restore(&s.movingTree)
	w.forgetStep()
}

func (w *World) indexShapes() {
	clear(w.geometrySlots)
	for id, shape := range w.shapes {
		if shape.Data != nil {
			w.geometrySlots[shape.Data] = int32(id)
		}
	}
}

// Hash returns a hash of the whole state, which is the same on every CPU. It costs what has changed since the last.
func (w *World) Hash() uint64 {
	w.weighBodies()
	job := &w.copying
	job.to, job.hashing = w.all(), true
	for _, t := range job.to {
		t.Seal()
	}
	w.spreadCopy()
	return w.hash(w.staticTree.Hash(), w.movingTree.Hash())
}

// Hash returns what [World.Hash] was when s was saved. With it, rollback need hash only the steps that it keeps.
func (s *Snapshot) Hash() uint64 { return s.tables.hash(s.staticTree.Hash(), s.movingTree.Hash()) }

func (t *tables) hash(staticTree, movingTree uint64) uint64 {
	hash := value.Mix(staticTree, movingTree)
	for _, table := range t.all() {
		hash = value.Mix(hash, table.Hash())
	}
	return hash
}

// copyTables reports whether the shapes need copying too.
func (w *World) copyTables(to, from *tables) (geometryDiffers bool) {
	job := &w.copying
	job.to, job.from, job.hashing = to.all(), from.all(), false
	for i, t := range job.to {
		if !t.Match(job.from[i]) {
			job.to[i] = nil
		} else if t == &to.geometry.Table {
			geometryDiffers = true
		}
	}
	w.spreadCopy()
	job.to, job.from = [tableCount]store.Any{}, [tableCount]store.Any{}
	return geometryDiffers
}

// A copyJob copies or hashes a share of every table.
type copyJob struct {
	to, from [tableCount]store.Any
	hashing  bool
	parts    int
}

func (w *World) spreadCopy() {
	const workPerWorker = 8192 // awake bodies and contacts: some 50 µs of copying
	workers := min(w.workers, 1+(w.awake.Len()+w.active.Len())/workPerWorker)
	w.copying.parts = 4*workers - 3
	pool.For(workers, w.copying.parts, 1, &w.copying)
}

// Run implements pool.Job.
func (j *copyJob) Run(lo, hi, _ int) {
	for part := lo; part < hi; part++ {
		for i, t := range j.to {
			if j.hashing {
				t.HashPart((part+i)%j.parts, j.parts) // turned, so that small tables fall to different workers
			} else if t != nil {
				t.CopyPart(j.from[i], (part+i)%j.parts, j.parts)
			}
		}
	}
}
