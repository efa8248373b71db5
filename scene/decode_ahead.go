package scene

import (
	"reflect"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
)

// decodeAhead keeps the components of each item that is the same whatever ids and tick a spawn has, so that
// the spawn only copies them. It finds those by reading every item as for two spawns that share neither.
func (s *Scene) decodeAhead() {
	n := len(s.index.Items)
	var readers [2]*reader
	var parts [2]codec.Parts
	for k := range readers {
		readers[k] = s.reader(make([]ecs.Entity, n))
		readers[k].Tick = uint64(k)
		for i := range n {
			readers[k].Entities[i] = ecs.Entity(1 + k*n + i)
		}
	}
	same := func(a, b store.Component) bool {
		return a.Type == b.Type && reflect.DeepEqual(a.Type.At(a.Value).Interface(), b.Type.At(b.Value).Interface())
	}
	s.decoded = make([][]store.Component, n)
	for i := range n {
		readers[0].readEntity(i, &parts[0])
		readers[1].readEntity(i, &parts[1])
		if readers[0].Err != nil || !slices.EqualFunc(parts[0].List, parts[1].List, same) {
			continue
		}
		for _, c := range parts[0].List {
			kept := store.Component{Type: c.Type, Value: c.Type.New()}
			c.Type.Copy(kept.Value, c.Value, 1)
			s.decoded[i] = append(s.decoded[i], kept)
		}
	}
}

// recallEntity is readEntity, from what was read ahead if it can be.
func (r *reader) recallEntity(item int, p *codec.Parts) {
	if r.scene.decoded == nil || r.scene.decoded[item] == nil {
		r.readEntity(item, p)
		return
	}
	p.List = p.List[:0]
	for _, c := range r.scene.decoded[item] {
		c.Type.Copy(r.Add(p, c.Type).Addr().UnsafePointer(), c.Value, 1)
	}
}
