package devtools

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/record/inputframe"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/systems"
)

// crateWorld returns a crate on a floor, and a function that sends an edit and runs two ticks.
func crateWorld(t *testing.T) (*ecs.World, ecs.Entity, func(edit)) {
	w, s := ecs.NewWorld(), new(ecs.Schedule)
	new(Tools).Install(w, s)
	systems.AddCore(s)
	systems.AddPhysics(s)
	s.RunSetup(w)
	w.Spawn(systems.At(0, -1, 0), systems.Box(9, 1, 9))
	crate := w.Spawn(ecs.Name("crate"), systems.At(0, 0, 0), systems.Box(1, 1, 1), systems.Dynamic())
	return w, crate, func(e edit) {
		if err := editCommand.Send(w, e); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			inputframe.Gather(w, inputframe.Current(w))
			s.RunTick(w)
		}
	}
}

func TestAnInvalidEditChangesNothing(t *testing.T) {
	plain, crate, send := crateWorld(t)
	send(edit{})
	move := func(e ecs.Entity, field, text string) edit { return edit{e, "systems.Transform", field, text} }
	for _, c := range []struct {
		edit
		match, takes bool
	}{
		{edit: move(crate, "Position.X", "3"), takes: true},
		{edit: move(crate, "Position.X", "3"), match: true},
		{edit: move(crate, "Position.X", "Inf")},
		{edit: move(crate, "Position.W", "3")},
		{edit: move(crate+1000, "Position.X", "3")},
		{edit: move(crate|1<<31, "Position.X", "3")},
		{edit: edit{crate, "systems.Camera", "Off", "true"}},
		{edit: edit{crate, "no.Such", "", "1"}},
	} {
		w, _, send := crateWorld(t)
		recording.Manual(w, c.match)
		if send(c.edit); (w.Hash() != plain.Hash()) != c.takes {
			t.Errorf("%+v", c)
		}
	}
}

func TestNoNumberInAnyFieldOfABodyEndsTheGame(t *testing.T) {
	w, crate, _ := crateWorld(t)
	store.Of(w).Components(store.Entity(crate), func(typ *store.Type, ptr unsafe.Pointer) {
		leaves(reflect.NewAt(typ.Type, ptr).Elem(), "", func(path string, _ reflect.Value) {
			for _, text := range []string{"0", "-1", "1e9", "1e-300", "true"} {
				w, _, send := crateWorld(t)
				if send(edit{crate, typ.Name, path, text}); store.Of(w).Fatal != nil {
					t.Errorf("%s %s = %s: %v", typ.Name, path, text, store.Of(w).Fatal)
				}
			}
		})
	})
}
