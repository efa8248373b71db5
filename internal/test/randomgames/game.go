// Package randomgames makes a game of random edits from a seed. Its test plays each one straight through, and then under
// rollbacks, loads, other worker counts and needless write stamps, and wants the same hash on every tick.
//
//	go test ./internal/test/randomgames -seeds 1-2000 -timeout 0
//
// A feature joins by adding a file whose init function calls join: see forces.go for a short one.
package randomgames

import (
	"cmp"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/systems"
)

// A feature is a part of the engine that games use. Only the name is needed.
type feature struct {
	name    string
	files   map[string][]byte // added to the asset root
	install func(*takt.App)
	setup   func(turn)
	// spawns add entities, and pause while the world is full. edits do anything else.
	spawns, edits []func(turn)
	// observe reads what a game can, and gives it to turn.note, so that a wrong answer changes the hash.
	observe func(turn)
	// check returns what is wrong with a world between ticks, or nil.
	check func(*ecs.World) error
}

var features []feature // by name

func join(f feature) {
	features = append(features, f)
	slices.SortFunc(features, func(a, b feature) int { return cmp.Compare(a.name, b.name) })
}

// piece marks the entities that edits may pick.
type piece struct{}

// notes is a digest of all that the game has observed.
type notes struct{ Digest uint64 }

var pieces = ecs.NewQuery(ecs.With[piece]())

// A turn is what an edit works with. Its numbers come from the world's generator.
type turn struct {
	w *ecs.World
	*geom.Rand
}

func (t turn) note(n uint64) {
	seen := ecs.Resource[notes](t.w)
	seen.Digest = value.Mix(seen.Digest, n)
}

func (t turn) oneIn(n int) bool { return t.IntN(n) == 0 }

func oneOf[T any](t turn, choices ...T) T { return choices[t.IntN(len(choices))] }

// point is in a space small enough for things to meet.
func (t turn) point() geom.Vec3 { return geom.V(t.Range(-5, 5), t.Range(0.3, 4), t.Range(-5, 5)) }

func (t turn) place() systems.Transform {
	if t.oneIn(3) {
		return systems.AtPoint(t.point()).Rotated(t.Direction(), t.Range(0, 3))
	}
	return systems.AtPoint(t.point())
}

func (t turn) spawn(components ...any) ecs.Entity { return t.w.Spawn(piece{}, t.place(), components) }

// any returns one of a query's entities, or 0.
func (t turn) any(q ecs.Query) ecs.Entity {
	if all := slices.Collect(q.Entities(t.w)); len(all) > 0 {
		return oneOf(t, all...)
	}
	return 0
}

// on makes an edit of one of a query's entities, if it has any.
func on(q ecs.Query, edit func(turn, ecs.Entity)) func(turn) {
	return func(t turn) {
		if e := t.any(q); e != 0 {
			edit(t, e)
		}
	}
}

// change makes an edit of a piece's T.
func change[T any](edit func(turn, *T)) func(turn) {
	return on(ecs.NewQuery(ecs.With[T](), ecs.With[piece]()), func(t turn, e ecs.Entity) { edit(t, ecs.Mut[T](t.w, e)) })
}

// remove makes an edit that takes a T off a piece.
func remove[T any]() func(turn) {
	return on(ecs.NewQuery(ecs.With[T](), ecs.With[piece]()), func(t turn, e ecs.Entity) { ecs.Remove[T](t.w, e) })
}

// A game is the program that a seed stands for, and the ways in which a test disturbs it.
type game struct {
	seed          uint64
	spawns, edits []func(turn)
	// detour, unless 0, sends play another way, as a wrong prediction does.
	detour int
	// stamping marks every component as written, wherever a system could.
	stamping bool
}

// newGame leaves out a third of the edits, so that the rest meet each other more often (Groce et al., "Swarm Testing").
func newGame(seed uint64) *game {
	g, random := &game{seed: seed}, geom.NewRand(seed)
	for _, f := range features {
		g.spawns, g.edits = append(g.spawns, f.spawns...), append(g.edits, f.edits...)
	}
	leftOut := func(func(turn)) bool { return random.IntN(3) == 0 }
	g.spawns, g.edits = slices.DeleteFunc(g.spawns, leftOut), slices.DeleteFunc(g.edits, leftOut)
	return g
}

func (g *game) app() *takt.App {
	files := fstest.MapFS{}
	for _, f := range features {
		for _, name := range slices.Sorted(maps.Keys(f.files)) {
			files[name] = &fstest.MapFile{Data: f.files[name]}
		}
	}
	app := takt.New(takt.Assets(files))
	for _, f := range features {
		if f.install != nil {
			f.install(app)
		}
	}
	app.Setup(g.setUp)
	app.FixedUpdate(observe, ecs.Named("observe before physics"))
	app.FixedUpdate(g.edit, ecs.Named("edit before physics"))
	app.FixedUpdate(observe, ecs.Named("observe now and then"), ecs.Every(5))
	app.FixedUpdate(g.edit, ecs.Named("edit after physics"), ecs.After("physics"))
	return app
}

func (g *game) setUp(w *ecs.World) {
	store.Of(w).Warn = func(error) {} // the edits make many mistakes on purpose
	*w.Rand() = geom.NewRand(g.seed)
	ecs.SetResource(w, notes{})
	t := turn{w, w.Rand()}
	for _, f := range features {
		if f.setup != nil {
			f.setup(t)
		}
	}
	for n := t.IntN(20); n > 0 && len(g.spawns) > 0; n-- {
		oneOf(t, g.spawns...)(t)
	}
}

const (
	maxPieces = 40
	// Each round ends with ticks that have no edits, in which bodies sleep and stamps grow old.
	roundTicks, quietTicks = 110, 40
)

func (g *game) edit(w *ecs.World) {
	t := turn{w, w.Rand()}
	for range g.detour {
		t.Uint64()
	}
	busy := w.Tick()%roundTicks < roundTicks-quietTicks || g.detour != 0
	for n := t.IntN(4); busy && n > 0; n-- {
		if t.oneIn(4) && pieces.Count(w) < maxPieces && len(g.spawns) > 0 {
			oneOf(t, g.spawns...)(t)
		} else {
			oneOf(t, g.edits...)(t)
		}
	}
	if g.stamping {
		stampAll(w)
	}
}

func observe(w *ecs.World) {
	for _, f := range features {
		if f.observe != nil {
			f.observe(turn{w, w.Rand()})
		}
	}
}

func stampAll(w *ecs.World) {
	s := store.Of(w)
	for _, table := range s.Tables() {
		for i := range table.Columns {
			for row := 0; row < table.Len(); row += store.ChunkLen {
				table.Columns[i].Touch(row, s.Now())
			}
		}
	}
}
