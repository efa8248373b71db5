package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/value"
)

// Contents is an encoded simulation as text, read without the game's types.
type Contents struct {
	Entities map[Entity][]Field
	Others   []Field // resources and the rest
}

// Field is one value, such as "systems.Transform.Position.X", and its text.
type Field struct{ Path, Text string }

// Contents reads every field of an encoded simulation.
func (enc *Encoded) Contents() (*Contents, error) {
	c, d := &Contents{Entities: map[Entity][]Field{}}, &value.Decoder{Bytes: enc.Values}
	other := func(path, text string) {
		d.Spend(1, len(path)+len(text))
		c.Others = append(c.Others, Field{path, text})
	}
	var rand geom.Rand
	d.Spend(0, 0)
	other("the tick rate", fmt.Sprint(d.Uint()))
	d.Value(randPlan, unsafe.Pointer(&rand))
	other("the random generator", fmt.Sprint(rand))
	d.Uint()
	other("the free ids", fmt.Sprintf("#%016x", xxh3.HashString(fmt.Sprint(readEntities(d)))))
	for d.Uint() == listItem {
		entities := readEntities(d)
		var stored []storedType
		for n := min(d.Count(2), maxColumns); n > 0; n-- {
			stored = append(stored, storedType{name: d.Text(), schema: d.Schema()})
		}
		for _, e := range entities {
			c.Entities[e] = []Field{}
		}
		for _, s := range stored {
			for i := 0; i < len(entities) && d.Err == nil; i++ {
				add := func(path, text string) {
					d.Spend(1, len(path)+len(text))
					c.Entities[entities[i]] = append(c.Entities[entities[i]], Field{path, text})
				}
				d.Walk(s.schema, s.name, add)
				if s.schema.MinEncodedSize() == 0 {
					add(s.name, "present")
				}
			}
		}
	}
	for d.Uint() == listItem {
		if name, schema := d.Text(), d.Schema(); d.Uint() == 1 {
			d.Walk(schema, "resource "+name, other)
		}
	}
	other("the physics caches and pending events", fmt.Sprintf("#%016x", xxh3.Hash(enc.Exact)))
	return c, d.Err
}

// Diff returns up to limit differences, entities first and in the order of their slots.
func (c *Contents) Diff(other *Contents, limit int) []Difference {
	d := differ{limit: limit}
	all := slices.AppendSeq(slices.Collect(maps.Keys(c.Entities)), maps.Keys(other.Entities))
	slices.SortFunc(all, func(a, b Entity) int { return cmp.Or(bySlot(a, b), cmp.Compare(a, b)) })
	for _, e := range slices.Compact(all) {
		a, b := c.Entities[e], other.Entities[e]
		label := e.String()
		for _, f := range slices.Concat(b, a) {
			if f.Path == NameType.Name {
				label = "entity " + f.Text
			}
		}
		if a == nil || b == nil {
			d.add(label, presence(a != nil), presence(b != nil))
		} else {
			d.fields(label+": ", a, b)
		}
	}
	d.fields("", c.Others, other.Others)
	return d.found
}

func (d *differ) fields(owner string, a, b []Field) {
	if len(d.found) >= d.limit || slices.Equal(a, b) {
		return
	}
	texts := map[string][2]string{}
	for side, fields := range [2][]Field{a, b} {
		for _, f := range fields {
			pair := texts[f.Path]
			pair[side] = f.Text
			texts[f.Path] = pair
		}
	}
	for _, f := range slices.Concat(a, b) {
		if pair := texts[f.Path]; pair[0] != pair[1] {
			d.add(owner+strings.ToValidUTF8(f.Path, "?"), cmp.Or(pair[0], "absent"), cmp.Or(pair[1], "absent"))
			delete(texts, f.Path)
		}
	}
}
