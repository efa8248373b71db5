package ecs_test

import (
	"testing"

	"github.com/takt3d/takt/ecs"
)

func TestAQueryGetsOneEntityAsEachWould(t *testing.T) {
	w := ecs.NewWorld()
	q := ecs.NewQuery2(ecs.Write[Position](), ecs.Read[Velocity]().Optional(), ecs.Without[Health]())
	both, one, filtered, gone := w.Spawn(Position{X: 1}, Velocity{X: 2}), w.Spawn(Position{X: 3}), w.Spawn(Position{}, Health{}), w.Spawn(Position{})
	w.Despawn(gone)
	hash := w.Hash()
	p, v, ok := q.Get(w, both)
	if !ok || p.X != 1 || v.X != 2 {
		t.Fatalf("got %v, %v, %v", p, v, ok)
	}
	p.X = 5
	if w.Hash() == hash || ecs.Get[Position](w, both).X != 5 {
		t.Error("the write was missed")
	}
	if p, v, ok = q.Get(w, one); !ok || p.X != 3 || v != nil {
		t.Errorf("without the optional term it got %v, %v, %v", p, v, ok)
	}
	for _, e := range []ecs.Entity{filtered, gone, 0} {
		if p, _, ok := q.Get(w, e); ok || p != nil || q.Contains(w, e) {
			t.Errorf("it has %v", e)
		}
	}
}

func TestGetFollowsAnEntityIntoNewTables(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(Position{X: 1})
	for _, move := range []func(){func() {}, func() { ecs.Set(w, e, Velocity{}) }, func() { ecs.Set(w, e, Health{}) }} {
		move()
		if ecs.Get[Position](w, e).X != 1 {
			t.Fatal("it lost the entity")
		}
	}
	w.Despawn(e)
	w.Spawn(Position{X: 2})
	defer func() {
		if recover() == nil {
			t.Error("a stale id gave its slot's new owner")
		}
	}()
	ecs.Get[Position](w, e)
}
