package physics

import (
	"slices"

	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/physics/internal/broad"
	"github.com/takt3d/takt/physics/internal/collide"
	"github.com/takt3d/takt/physics/internal/store"
)

// A Snapshot is a world's whole state, in memory. The zero value is ready for
// [World.Snapshot]. Reuse it: saving again copies only what differs, and does not allocate.
// The snapshots of one world share whatever is the same in them.
type Snapshot struct {
	taken                  bool
	tables                 [tableCount]store.Saved
	staticTree, movingTree broad.Snapshot
	shapes                 []collide.Shape // shared, and never written
}

// Snapshot copies the world's state into s.
func (w *World) Snapshot(s *Snapshot) {
	w.weighBodies()
	if w.copyTables(s, saving) {
		if !slices.Equal(w.copying.shapes, w.shapes) {
			w.copying.shapes = slices.Clone(w.shapes)
		}
		s.shapes = w.copying.shapes
	}
	s.taken = true
	w.staticTree.Save(&s.staticTree)
	w.movingTree.Save(&s.movingTree)
}

// Restore returns the world to a state that was saved from it or from any other.
// Handles of that time are valid again. The last step's events and moved bodies are forgotten.
func (w *World) Restore(s *Snapshot) {
	if !s.taken {
		panic("physics: Restore from an empty Snapshot; fill it with World.Snapshot first")
	}
	if w.copyTables(s, restoring) {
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
	job.tables, job.task = w.all(), hashing
	for _, t := range job.tables {
		t.Seal()
	}
	w.spreadCopy()
	hash := value.Mix(w.staticTree.Hash(), w.movingTree.Hash())
	for _, t := range job.tables {
		hash = value.Mix(hash, t.Hash())
	}
	return hash
}

// Hash returns what [World.Hash] was when s was saved. With it, rollback need hash only the steps that it keeps.
func (s *Snapshot) Hash() uint64 {
	hash := value.Mix(s.staticTree.Hash(), s.movingTree.Hash())
	for i := range s.tables {
		hash = value.Mix(hash, s.tables[i].Hash())
	}
	return hash
}

// copyTables saves or restores the tables, and reports whether the shapes need copying too.
func (w *World) copyTables(s *Snapshot, task copyTask) (geometryDiffers bool) {
	job := &w.copying
	job.tables, job.snapshot, job.task = w.all(), s, task
	begin := store.Any.BeginSave
	if task == restoring {
		begin = store.Any.BeginRestore
	}
	for i, t := range job.tables {
		if !begin(t, &s.tables[i]) {
			job.tables[i] = nil
		} else if t == &w.geometry.Table {
			geometryDiffers = true
		}
	}
	w.spreadCopy()
	job.snapshot = nil
	return geometryDiffers
}

// A copyJob saves, restores or hashes a share of every table.
type copyJob struct {
	tables   [tableCount]store.Any // nil where there is nothing to do
	snapshot *Snapshot
	task     copyTask
	parts    int
	shapes   []collide.Shape // as last saved
}

type copyTask uint8

const (
	saving copyTask = iota
	restoring
	hashing
)

func (w *World) spreadCopy() {
	const workPerWorker = 8192 // awake bodies and contacts: some 50 µs of copying
	workers := min(w.workers, 1+(w.awake.Len()+w.active.Len())/workPerWorker)
	w.copying.parts = 4*workers - 3
	pool.For(workers, w.copying.parts, 1, &w.copying)
}

// Run implements pool.Job.
func (j *copyJob) Run(lo, hi, _ int) {
	for part := lo; part < hi; part++ {
		for i, t := range j.tables {
			turned := (part + i) % j.parts // so that small tables fall to different workers
			switch {
			case t == nil:
			case j.task == saving:
				t.SavePart(&j.snapshot.tables[i], turned, j.parts)
			case j.task == restoring:
				t.RestorePart(&j.snapshot.tables[i], turned, j.parts)
			default:
				t.HashPart(turned, j.parts)
			}
		}
	}
}
