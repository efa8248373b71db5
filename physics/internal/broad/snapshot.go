package broad

import (
	"encoding/binary"
	"errors"

	"github.com/takt3d/takt/internal/core/paged"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/physics/internal/bvh"
)

// Snapshot is a saved Tree. The zero value is that of an empty tree.
type Snapshot struct {
	nodes        paged.Saved[bvh.Node]
	free, places paged.Saved[int32]
	pending      paged.Saved[bvh.Item]
	refits       int64
}

// Save makes s a copy of the tree, at the cost of what differs between them.
func (t *Tree) Save(s *Snapshot) {
	t.nodes.Save(&s.nodes)
	t.free.Save(&s.free)
	t.places.Save(&s.places)
	t.pending.Save(&s.pending)
	s.refits = t.refits
}

// Restore makes the tree what it was when s was saved, at the cost of what differs between them.
func (t *Tree) Restore(s *Snapshot) {
	t.nodes.Restore(&s.nodes)
	t.free.Restore(&s.free)
	t.places.Restore(&s.places)
	t.pending.Restore(&s.pending)
	t.refits = s.refits
}

// Hash returns a hash of the tree's whole state, at the cost of what changed since the last.
func (t *Tree) Hash() uint64 {
	return treeHash(t.nodes.Hash(), t.free.Hash(), t.pending.Hash(), t.refits)
}

// Hash returns what the tree's was.
func (s *Snapshot) Hash() uint64 {
	return treeHash(s.nodes.Hash(), s.free.Hash(), s.pending.Hash(), s.refits)
}

// treeHash leaves out the places, which follow from the nodes and the pending boxes.
func treeHash(nodes, free, pending uint64, refits int64) uint64 {
	return value.Mix(value.Mix(nodes, free), value.Mix(pending, uint64(refits)))
}

// EncodedSize returns at least the number of bytes that Encode appends.
func (t *Tree) EncodedSize() int {
	return 8 + t.nodes.EncodedSize() + t.free.EncodedSize() + t.pending.EncodedSize()
}

// Encode appends the tree's whole state, in a form that is the same on every CPU.
func (t *Tree) Encode(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, uint64(t.refits))
	return t.pending.AppendTo(t.free.AppendTo(t.nodes.AppendTo(dst)))
}

var errDamaged = errors.New("the broad-phase tree is damaged")

// Decode replaces the tree by what Encode wrote, and returns the bytes after it. The bytes need not be trusted: unless
// they describe a sound tree whose ids are below maxID, it returns an error and leaves the tree as it was.
func (t *Tree) Decode(src []byte, maxID int) (rest []byte, err error) {
	if len(src) < 8 {
		return nil, errDamaged
	}
	s := &state{refits: int64(binary.LittleEndian.Uint64(src))}
	rest = src[8:]
	for _, decode := range [...]func([]byte) ([]byte, error){s.nodes.Decode, s.free.Decode, s.pending.Decode} {
		if rest, err = decode(rest); err != nil {
			return nil, err
		}
	}
	if !s.relink(maxID) {
		return nil, errDamaged
	}
	t.state = *s
	return rest, nil
}

// relink fills in places, and reports whether the rest of the state is sound.
func (s *state) relink(maxID int) bool {
	c := checker{state: s, maxID: maxID, seen: make([]bool, s.nodes.Len())}
	if s.nodes.Len() > 0 && !c.node(0, 0, 0) {
		return false
	}
	for _, node := range s.free.Items {
		if !c.claim(node) {
			return false
		}
	}
	for i := range s.pending.Items {
		if item := &s.pending.Items[i]; !item.Box.Valid() || !c.leaf(item.ID, ^int32(i)) {
			return false
		}
	}
	return s.refits >= 0 && c.claimed == s.nodes.Len()
}

type checker struct {
	*state
	maxID, claimed int
	seen           []bool
}

func (c *checker) claim(node int32) bool {
	if uint(node) >= uint(len(c.seen)) || c.seen[node] {
		return false
	}
	c.seen[node] = true
	c.claimed++
	return true
}

func (c *checker) leaf(id, place int32) bool {
	if id < 0 || int(id) >= c.maxID {
		return false
	}
	c.places.Resize(max(c.places.Len(), int(id)+1))
	unused := c.places.Items[id] == 0
	*c.places.Mut(int(id)) = place
	return unused
}

func (c *checker) node(node, parent int32, depth int) bool {
	if depth >= bvh.MaxDepth || !c.claim(node) {
		return false
	}
	n, empty := &c.nodes.Items[node], bvh.Empty()
	children, leaves := 0, int32(0)
	for slot, child := range &n.Child {
		box, place := n.Box(slot), 4*node+int32(slot)
		switch {
		case child == 0 && box == empty.Box(0):
			continue
		case child < 0 && box.Valid() && c.leaf(^child, place+1):
			leaves++
		case child > 0 && c.node(child, place, depth+1) && box == c.nodes.Items[child].Bounds():
			leaves += c.nodes.Items[child].Leaves
		default:
			return false
		}
		children++
	}
	return n.Parent == parent && n.Leaves == leaves && (children >= 2 || node == 0)
}
