package ext

import (
	"iter"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
)

// Stamp is a moment of a world's write clock. The zero value is before every write.
type Stamp uint64

// Mark returns a stamp that all later writes reach, and no earlier one does. Keep it in a [Cache].
func Mark(w *ecs.World) Stamp {
	s := store.Of(w)
	s.MustBeSerial("Mark")
	return Stamp(s.Mark())
}

// Written yields, for reading, each T that may have been added or written since a mark. Components at rest cost nothing.
//
// Stamps say only where to look. They cover 64 rows each, and a rollback leaves more of them than
// the run that it repeats. So a tick must compare values, and do nothing for one that is unchanged.
// Use ecs.OnRemove for removals.
func Written[T any](w *ecs.World, since Stamp) iter.Seq2[ecs.Entity, *T] {
	return func(yield func(ecs.Entity, *T) bool) {
		s, typ := store.Of(w), store.TypeOf[T]()
		s.MustBeSerial("Written")
		s.MustBeVisible(typ)
		s.Lock()
		defer s.Unlock()
		if typ.Visual {
			column, entities := s.Presented(typ)
			yieldWritten(column, entities, since, yield)
			return
		}
		for _, table := range s.Tables() {
			if table.Visual && s.Phase == store.Tick || !yieldWritten(table.Column(typ), table.Entities(), since, yield) {
				return
			}
		}
	}
}

func yieldWritten[T any](column *store.Column, entities []store.Entity, since Stamp, yield func(ecs.Entity, *T) bool) bool {
	if !column.WrittenSince(uint64(since)) {
		return true
	}
	rows := store.Rows[T](column)
	for lo := 0; lo < len(rows); lo += store.ChunkLen {
		if !column.ChunkWrittenSince(lo, uint64(since)) {
			continue
		}
		for row := lo; row < min(lo+store.ChunkLen, len(rows)); row++ {
			if !yield(ecs.Entity(entities[row]), &rows[row]) {
				return false
			}
		}
	}
	return true
}
