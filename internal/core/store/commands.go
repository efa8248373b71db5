package store

import "unsafe"

// Op is a kind of deferred operation.
type Op uint8

// The operations.
const (
	OpSet Op = iota
	OpRemove
	OpDespawn
	OpSend
	OpPart  // a component of the next OpSpawn
	OpSpawn // takes the parts before it
	OpCall
)

// Commands records operations to apply later, without allocating once warm.
type Commands struct {
	world  *World
	ops    []operation
	values []*Column // by Type.ID
	used   []*Column
	parts  []Component
}

type operation struct {
	op     Op
	row    int32 // of the value
	entity Entity
	typ    *Type
	call   func()
}

// Deferred returns the world's own buffer.
func (w *World) Deferred() *Commands {
	w.MustBeSerial("w.Defer")
	return &w.deferred
}

// World returns the world that the operations are for.
func (c *Commands) World() *World { return c.world }

// Add records an operation that has no value.
func (c *Commands) Add(op Op, e Entity, typ *Type) {
	c.ops = append(c.ops, operation{op: op, entity: e, typ: typ})
}

// Call records a function to run.
func (c *Commands) Call(f func()) { c.ops = append(c.ops, operation{op: OpCall, call: f}) }

// AddValue records an operation and returns the slot for its value.
func (c *Commands) AddValue(op Op, e Entity, typ *Type) unsafe.Pointer {
	place := slot(&c.values, typ.ID)
	if *place == nil {
		*place = new(newColumn(typ))
		c.used = append(c.used, *place)
	}
	c.ops = append(c.ops, operation{op: op, entity: e, typ: typ, row: int32((*place).n)})
	return (*place).push(0)
}

func (c *Commands) value(o operation) Component {
	return Component{o.typ, c.values[o.typ.ID].At(int(o.row))}
}

func (c *Commands) copyOps(from *Commands, lo, hi int) {
	for _, o := range from.ops[lo:hi] {
		if o.op == OpSet || o.op == OpSend || o.op == OpPart {
			o.typ.Move(c.AddValue(o.op, o.entity, o.typ), from.value(o).Value, 1)
		} else {
			c.ops = append(c.ops, o)
		}
	}
}

func (c *Commands) reset() {
	clear(c.ops)
	c.ops, c.parts = c.ops[:0], c.parts[:0]
	for _, column := range c.used {
		column.resize(0)
	}
}

// Flush applies the deferred operations in order, and any that they cause. Those
// that refer to an entity which has died in the meantime are dropped.
func (w *World) Flush() {
	c := &w.deferred
	if w.flushing || len(c.ops) == 0 {
		return
	}
	w.flushing = true
	for i := 0; i < len(c.ops); i++ {
		switch o := c.ops[i]; {
		case o.op == OpCall:
			o.call()
		case o.op == OpSend:
			ptr := w.SendSlot(o.typ)
			o.typ.Move(ptr, c.value(o).Value, 1)
		case o.op == OpPart:
			c.parts = append(c.parts, c.value(o))
		case o.op == OpSpawn:
			w.spawnParts()
		case !w.Alive(o.entity):
		case o.op == OpDespawn:
			w.Despawn(o.entity)
		case o.op == OpRemove:
			w.Remove(o.entity, o.typ)
		case !w.targetIsDead(c.value(o)):
			w.Set(o.entity, c.value(o))
		}
	}
	c.reset()
	w.flushing = false
}

func (w *World) targetIsDead(c Component) bool {
	return c.Type.Relation && !w.Alive(Entity(c.Type.Key(c.Value)))
}

// spawnParts spawns as if any dead target had died just afterwards.
func (w *World) spawnParts() {
	parts := w.deferred.parts
	w.deferred.parts = parts[:0]
	kept := parts[:0]
	for _, part := range parts {
		if !w.targetIsDead(part) {
			kept = append(kept, part)
		} else if part.Type.Cascade {
			return
		}
	}
	w.Spawn(false, kept)
}
