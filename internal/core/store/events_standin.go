package store

import (
	"slices"
	"unsafe"

	"github.com/takt3d/takt/internal/core/value"
)

// A file may hold pending events of a type that this run has not met, since a type is
// known only once it is first sent or read. They wait in a channel of a stand-in
// type, each as the string of its encoding, until then. Events are hashed as they
// are encoded, so the wait changes no hash.
type standIn struct {
	storedName  string
	schema      *value.Schema
	schemaBytes []byte
}

// maxStandIns bounds the unknown types whose events one file can leave waiting. Those of others are dropped.
const maxStandIns = 1024

var stringPlan = value.For[string]()

func newStandIn(storedName string, schema *value.Schema, schemaBytes []byte) *Type {
	t := &Type{Plan: stringPlan, ID: -1, standsIn: &standIn{storedName, schema, slices.Clone(schemaBytes)}}
	t.setName(splitName(storedName))
	return t
}

// canStandIn is false for events that hold shared values, whose encodings refer to each other.
func canStandIn(schema *value.Schema) bool { return !schema.Holds(value.Shared) }

func encodedEvents(h *value.Hasher, typ *Type, q *Queue) []byte {
	if typ.standsIn == nil {
		return h.Encode(typ.Plan, q.Values.Data, q.Values.n)
	}
	var all []byte
	for _, event := range Rows[string](&q.Values) {
		all = append(all, event...)
	}
	return all
}

func (w *World) standInChannel(typ *Type) *channel {
	for _, c := range w.events.waiting {
		if c.typ == typ {
			return c
		}
	}
	c := w.addChannel(typ, Sent)
	w.events.waiting = append(w.events.waiting, c)
	return c
}

func (w *World) restoreStandIn(saved *savedQueue) {
	w.standInChannel(saved.typ).ticks.copyFrom(&saved.Queue)
	if typ := w.typeOfStandIn(saved.typ); typ != nil {
		w.claimWaiting(typ)
	}
}

// typeOfStandIn returns the type that its events have, or nil while that is unknown.
func (w *World) typeOfStandIn(t *Type) *Type {
	typ, _ := w.typeInFile(t.standsIn.storedName, t.standsIn.schema) // an ambiguous name stays unknown
	if typ == nil || !typ.Storable() || typ.Visual {
		return nil
	}
	return typ
}

// claimWaiting moves the events that were waiting for a type into its own channel.
func (w *World) claimWaiting(typ *Type) {
	for _, waiting := range slices.Clone(w.events.waiting) {
		if w.typeOfStandIn(waiting.typ) != typ {
			continue
		}
		w.removeStandIn(waiting)
		from, to := waiting.queues(), w.channel(typ, Sent).queues()
		for i := range from {
			for n, event := range Rows[string](&from[i].Values) {
				decodeEvent(waiting.typ.standsIn.schema, event, typ, to[i].push(from[i].stamps[n]))
			}
		}
	}
}

func decodeEvent(schema *value.Schema, event string, typ *Type, ptr unsafe.Pointer) {
	typ.Zero(ptr, 1)
	if !schema.Describes(typ.Plan) {
		typ.SetDefaults(ptr)
	}
	d := value.Decoder{Bytes: []byte(event)} // the loader has checked it against the schema
	d.Convert(schema, typ.Plan, ptr, "", func(string) {})
}

func (c *channel) queues() [4]*Queue {
	return [...]*Queue{&c.ticks, &c.frames, &c.cancelled, &c.delivered}
}

func (w *World) removeStandIn(c *channel) {
	is := func(other *channel) bool { return other == c }
	w.events.waiting = slices.DeleteFunc(w.events.waiting, is)
	w.events.channels = slices.DeleteFunc(slices.Clone(w.events.channels), is)
}

// dropIdleStandIns forgets the stand-ins whose events have all expired unread.
func (w *World) dropIdleStandIns() {
	for i := len(w.events.waiting) - 1; i >= 0; i-- {
		c := w.events.waiting[i]
		if queues := c.queues(); !slices.ContainsFunc(queues[:], func(q *Queue) bool { return q.Values.n > 0 }) {
			w.removeStandIn(c)
		}
	}
}
