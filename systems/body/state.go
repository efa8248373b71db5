package body

import (
	"errors"

	"github.com/takt3d/takt/internal/core/paged"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/physics"
)

// physicsState is the resource that holds the physics world, and which of its objects stand for each entity. It is a
// store.Custom, whose zero value is filled from the components.
type physicsState struct {
	world *physics.World
	links
}

// links are by entity index. A handle in them may be stale, since destroying a body takes its colliders and joints.
type links struct {
	solids paged.Slice[solidLink]
	extras paged.Slice[extraLink]
}

type solidLink struct {
	body     physics.Body
	collider physics.Collider
	digest   uint64 // of what the collider was last made from, or refused for
}

type extraLink struct {
	joint     physics.Joint
	digest    uint64 // likewise
	character physics.Body
}

func linkOf[T any](s *paged.Slice[T], e store.Entity) (link T) {
	if i := e.Index(); i < s.Len() && !e.Visual() {
		return s.Items[i]
	}
	return link
}

func mutLink[T any](s *paged.Slice[T], e store.Entity) *T {
	if e.Index() >= s.Len() {
		s.Resize(e.Index() + 1)
	}
	return s.Mut(e.Index())
}

func (l *links) hash() uint64 { return value.Mix(l.solids.Hash(), l.extras.Hash()) }

func (s *physicsState) start() {
	s.world, _ = physics.NewWorld(physics.DefaultSettings()) // The defaults are valid.
}

type savedPhysics struct {
	started bool
	world   physics.Snapshot
	solids  paged.Saved[solidLink]
	extras  paged.Saved[extraLink]
}

// SaveState implements store.Custom.
func (s *physicsState) SaveState(reuse store.Saved) store.Saved {
	saved, ok := reuse.(*savedPhysics)
	if !ok {
		saved = new(savedPhysics)
	}
	if saved.started = s.world != nil; saved.started {
		s.world.Snapshot(&saved.world)
	}
	s.solids.Save(&saved.solids)
	s.extras.Save(&saved.extras)
	return saved
}

// LoadState implements store.Custom.
func (s *physicsState) LoadState(from store.Saved) {
	saved := from.(*savedPhysics)
	s.solids.Restore(&saved.solids)
	s.extras.Restore(&saved.extras)
	if !saved.started {
		s.world = nil
		return
	}
	if s.world == nil {
		s.start()
	}
	s.world.Restore(&saved.world)
}

// HashState implements store.Custom.
func (s *physicsState) HashState() uint64 {
	if s.world == nil {
		return 0
	}
	return value.Mix(s.world.Hash(), s.hash())
}

// HashState implements store.Saved.
func (s *savedPhysics) HashState() uint64 {
	if !s.started {
		return 0
	}
	return value.Mix(s.world.Hash(), value.Mix(s.solids.Hash(), s.extras.Hash()))
}

// AppendExact implements store.Custom. A state too large to encode is left out, to be rebuilt.
func (s *physicsState) AppendExact(b []byte) []byte {
	if s.world == nil {
		return b
	}
	b = value.Reserve(b, s.solids.EncodedSize()+s.extras.EncodedSize())
	whole, err := s.world.AppendBinary(s.extras.AppendTo(s.solids.AppendTo(b)))
	if err != nil {
		return b
	}
	return whole
}

// DecodeExact implements store.Custom. The links need no check, since each use checks its handle.
func (s *physicsState) DecodeExact(b []byte) (err error) {
	var decoded physicsState
	if len(b) > 0 {
		decoded.start()
		if b, err = decoded.solids.Decode(b); err != nil {
			return err
		}
		if b, err = decoded.extras.Decode(b); err != nil {
			return err
		}
		if err = decoded.world.UnmarshalBinary(b); errors.Is(err, physics.ErrRevision) {
			decoded = physicsState{}
		} else if err != nil {
			return err
		}
	}
	*s = decoded
	return nil
}
