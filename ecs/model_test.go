package ecs_test

import (
	"flag"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/takt3d/takt/ecs"
)

// thing is an entity of the naive world: a component is nil if it is absent.
type thing struct {
	position  *Position
	health    *Health
	inventory *Inventory
	glow      *Glow
	name      *ecs.Name
	parent    ecs.Entity
	follows   ecs.Entity
}

// naive never changes a component in place, so a copy of the map is a snapshot.
type naive map[ecs.Entity]thing

func (n naive) despawn(e ecs.Entity) {
	delete(n, e)
	for other, th := range n {
		if th.follows == e {
			th.follows = 0
			n[other] = th
		}
	}
	for other, th := range n {
		if th.parent == e {
			n.despawn(other)
		}
	}
}

func (n naive) descends(e, ancestor ecs.Entity) bool {
	return e == ancestor || e != 0 && n.descends(n[e].parent, ancestor)
}

type saved struct {
	snapshot *ecs.Snapshot
	naive    naive
	hash     uint64
	order    []ecs.Entity
}

type machine struct {
	world, spare *ecs.World
	naive        naive
	dead         []ecs.Entity
	saves        []saved
}

func (m *machine) pick(t *rapid.T) (ecs.Entity, thing) {
	if len(m.naive) == 0 {
		t.Skip("no entities")
	}
	e := rapid.SampledFrom(slices.Sorted(maps.Keys(m.naive))).Draw(t, "entity")
	return e, m.naive[e]
}

func number(t *rapid.T) int { return rapid.IntRange(0, 9).Draw(t, "number") }

func (m *machine) Spawn(t *rapid.T) {
	p, h := Position{X: float32(number(t))}, Health{number(t)}
	switch number(t) % 3 {
	case 0:
		m.naive[m.world.Spawn(p, Glow{Level: 1})] = thing{position: &p, glow: &Glow{Level: 1}}
	case 1:
		m.naive[ecs.Spawn2(m.world, h, p)] = thing{position: &p, health: &h}
	default:
		m.world.SpawnBatch(number(t)*15, func(_ int, e ecs.Entity) { m.naive[e] = thing{position: &p, name: new(ecs.Name("b"))} }, p, ecs.Name("b"))
	}
}

func (m *machine) Despawn(t *rapid.T) {
	e, _ := m.pick(t)
	m.world.Despawn(e)
	m.naive.despawn(e)
	m.dead = append(m.dead, e)
}

func toggle[T any](w *ecs.World, e ecs.Entity, add bool, model **T, value T) {
	if *model = nil; add {
		*model = &value
		ecs.Set(w, e, value)
	} else {
		ecs.Remove[T](w, e)
	}
}

func (m *machine) SetOrRemove(t *rapid.T) {
	e, th := m.pick(t)
	add, n := number(t) > 2, number(t)
	switch number(t) % 5 {
	case 0:
		toggle(m.world, e, add, &th.position, Position{Y: float32(n)})
	case 1:
		toggle(m.world, e, add, &th.health, Health{n})
	case 2:
		toggle(m.world, e, add, &th.glow, Glow{Level: n})
	case 3:
		toggle(m.world, e, add, &th.name, ecs.Name(rune('a'+n%3)))
	default:
		toggle(m.world, e, add, &th.inventory, Inventory{"ada", []int{n}, map[string]int{"gold": n, "keys": 1}})
	}
	m.naive[e] = th
}

func (m *machine) WriteInsideASliceAndAMap(t *rapid.T) {
	e, th := m.pick(t)
	if th.inventory == nil {
		t.Skip("no inventory")
	}
	inventory := ecs.Mut[Inventory](m.world, e)
	inventory.Items[0]++
	inventory.Counts["gold"]++
	n := th.inventory.Items[0] + 1
	th.inventory = &Inventory{"ada", []int{n}, map[string]int{"gold": n, "keys": 1}}
	m.naive[e] = th
}

func (m *machine) Relate(t *rapid.T) {
	e, th := m.pick(t)
	target, _ := m.pick(t)
	if m.naive.descends(target, e) || number(t) < 4 {
		ecs.Set(m.world, e, Follows{ecs.To(target)})
		th.follows = target
	} else {
		ecs.Set(m.world, e, ecs.ChildOf(target))
		th.parent = target
	}
	m.naive[e] = th
}

var wounded = ecs.NewQuery2(ecs.Write[Position](), ecs.Read[Health]().Optional())

func (m *machine) Tick(t *rapid.T) {
	doomed := number(t)
	tick(m.world, func(w *ecs.World) {
		wounded.Each(w, func(e ecs.Entity, p *Position, h *Health) {
			if p.Z++; h != nil && h.Points == doomed {
				w.Defer().Despawn(e)
			}
		})
	})
	var dying []ecs.Entity
	for e, th := range m.naive {
		if th.position != nil {
			th.position = &Position{th.position.X, th.position.Y, th.position.Z + 1}
			if m.naive[e] = th; th.health != nil && th.health.Points == doomed {
				dying = append(dying, e)
			}
		}
	}
	for _, e := range dying {
		m.naive.despawn(e)
	}
}

func (m *machine) Snapshot(t *rapid.T) {
	s := saved{new(ecs.Snapshot), maps.Clone(m.naive), m.world.Hash(), slices.Collect(every.Entities(m.world))}
	if i := number(t); i < len(m.saves) {
		s.snapshot = m.saves[i].snapshot
		m.saves = slices.Delete(m.saves, i, i+1)
	}
	if m.world.Snapshot(s.snapshot); number(t)%2 == 0 && s.snapshot.Hash() != s.hash {
		t.Fatal("the snapshot's hash is not the world's")
	}
	m.saves = append(m.saves, s)
}

func (m *machine) Restore(t *rapid.T) {
	if len(m.saves) == 0 {
		t.Skip("no snapshots")
	}
	s := m.saves[number(t)%len(m.saves)]
	if number(t)%2 == 0 && s.snapshot.Hash() != s.hash {
		t.Fatal("the snapshot's hash changed with the world")
	}
	switch number(t) {
	case 0:
		m.world = ecs.NewWorld()
	case 1, 2:
		m.world, m.spare = m.spare, m.world
	}
	m.world.Restore(s.snapshot)
	m.naive = maps.Clone(s.naive)
	if m.world.Hash() != s.hash || !slices.Equal(slices.Collect(every.Entities(m.world)), s.order) {
		t.Fatal("the restore changed the hash or the order")
	}
}

func agrees[T any](t *rapid.T, w *ecs.World, e ecs.Entity, want *T) {
	if got, ok := ecs.Try[T](w, e); ok != (want != nil) || ok && !reflect.DeepEqual(got, *want) {
		t.Fatalf("%v has %T %v (%v), want %v", e, got, got, ok, want)
	}
}

func (m *machine) Check(t *rapid.T) {
	w, withPosition := m.world, 0
	children, followers, names := map[ecs.Entity]int{}, map[ecs.Entity]int{}, map[ecs.Name]bool{}
	for e, th := range m.naive {
		agrees(t, w, e, th.position)
		agrees(t, w, e, th.health)
		agrees(t, w, e, th.inventory)
		agrees(t, w, e, th.glow)
		agrees(t, w, e, th.name)
		parent, _ := ecs.Try[ecs.Parent](w, e)
		if follows, _ := ecs.Try[Follows](w, e); parent.Target() != th.parent || follows.Target() != th.follows {
			t.Fatalf("%v has the wrong relations", e)
		}
		children[th.parent]++
		followers[th.follows]++
		if th.position != nil {
			if withPosition++; ecs.NewLookup[Position](w).Get(e) != *th.position {
				t.Fatalf("the lookup of %v is wrong", e)
			}
		}
		if th.name != nil {
			names[*th.name] = true
		}
	}
	for e := range m.naive {
		if len(w.Children(e)) != children[e] || len(ecs.Related[Follows](w, e)) != followers[e] {
			t.Fatalf("the index of %v is wrong", e)
		}
	}
	for _, name := range []ecs.Name{"a", "b", "c"} {
		if e, ok := w.Find(string(name)); ok != names[name] || ok && *m.naive[e].name != name {
			t.Fatalf("Find(%q) gave %v, %v", name, e, ok)
		}
	}
	for _, e := range m.dead {
		if _, alive := m.naive[e]; w.Alive(e) != alive {
			t.Fatalf("Alive(%v) is wrong", e)
		}
	}
	if w.Len() != len(m.naive) || placed.Count(w) != withPosition {
		t.Fatalf("%d entities and %d placed, want %d and %d", w.Len(), placed.Count(w), len(m.naive), withPosition)
	}
}

func TestTheWorldAgreesWithANaiveOne(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.steps": "80", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		t.Repeat(rapid.StateMachineActions(&machine{world: ecs.NewWorld(), spare: ecs.NewWorld(), naive: naive{}}))
	})
}
