package profile

import "sync"

// Label names a kind of span. Make each once, in a package-level variable.
type Label uint32

// Counter names a figure that is sampled once a frame. Make each once, in a
// package-level variable.
type Counter uint32

var labels, counters names

// NewLabel returns the label with a name. The category groups labels in
// reports: a stage for a system, "physics" for a phase, "gpu" for a pass.
func NewLabel(category, name string) Label { return Label(labels.intern(category, name)) }

// Name returns the label's name.
func (l Label) Name() string { return labels.at(uint32(l)).name }

// Category returns the label's category.
func (l Label) Category() string { return labels.at(uint32(l)).category }

// NewCounter returns the counter with a name.
func NewCounter(name string) Counter { return Counter(counters.intern("", name)) }

// Name returns the counter's name.
func (c Counter) Name() string { return counters.at(uint32(c)).name }

type qualified struct{ category, name string }

// names numbers strings for the life of the process.
type names struct {
	mu    sync.Mutex
	list  []qualified
	index map[qualified]uint32
}

func (n *names) intern(category, name string) uint32 {
	n.mu.Lock()
	defer n.mu.Unlock()
	key := qualified{category, name}
	id, ok := n.index[key]
	if !ok {
		if n.index == nil {
			n.index = map[qualified]uint32{}
		}
		id = uint32(len(n.list))
		n.list, n.index[key] = append(n.list, key), id
	}
	return id
}

func (n *names) at(id uint32) qualified {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.list[id]
}
