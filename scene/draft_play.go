package scene

import (
	"bufio"
	"path"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
)

// Path returns the file's path from the asset root, as a [Level] names it.
func (d *Draft) Path() string {
	return path.Join(d.scene.index.Assets.Dir, filepath.Base(d.scene.file))
}

// Spelling returns how the file spells the path of an asset.
func (d *Draft) Spelling(asset string) string { return d.scene.index.Assets.Spelling(asset) }

// StandIn has a game's world read a text wherever a [Level] asks for the draft's file, and loads again each Level that
// holds it, with no event. What [Scene.Spawn] made of the file in setup is despawned. It reports whether any Level has
// that path. After an error the world is untouched.
func (d *Draft) StandIn(w *ecs.World, text []byte) (held bool, err error) {
	s := d.newScene(text)
	if err := s.load(); err != nil {
		return false, err
	}
	l, file := store.Local[levelLoader](store.Of(w)), d.Path()
	l.standIns = map[string]*Scene{file: s}
	for _, spawned := range *store.Local[[]spawnedScene](store.Of(w)) {
		for _, e := range spawned.entities {
			if (spawned.file == file || spawned.file == s.file) && w.Alive(e) {
				w.Despawn(e)
			}
		}
	}
	var levels []ecs.Entity
	allLevels.Each(w, func(e ecs.Entity, level *Level) {
		if path.Clean(level.Path) == file {
			held = true
			if level.Loaded == level.Path {
				levels = append(levels, e)
			}
		}
	})
	for _, e := range levels {
		if level, ok := ecs.Try[Level](w, e); ok {
			_ = l.load(w, e, level.Path) // it has been read
		}
	}
	return held, nil
}

// LoadNow loads the levels that are due, as the end of setup does, for a tool that has added one since.
func (d *Draft) LoadNow(w *ecs.World) error {
	s := store.Of(w)
	before := s.Fatal
	loadLevels(w)
	err := s.Fatal
	s.Fatal = before
	return err
}

type spawnedScene struct {
	file     string
	entities []ecs.Entity
}

func noteSpawned(w *ecs.World, file string, entities []ecs.Entity) {
	if list := store.Local[[]spawnedScene](store.Of(w)); isSetup(w) {
		*list = append(*list, spawnedScene{path.Clean(file), entities})
	}
}

func (l *levelLoader) readScene(file string) (*Scene, error) {
	if s := l.standIns[path.Clean(file)]; s != nil {
		return s, nil
	}
	return Read(l.root, path.Clean(file))
}

// Spell returns an entity of any world as the draft's file would have it. A component that no file can hold is left out.
func (d *Draft) Spell(w *ecs.World, e ecs.Entity) string {
	var members []string
	for _, f := range d.scene.forms {
		if p := store.Of(w).Raw(store.Entity(e), f.Type); p != nil {
			var text strings.Builder
			out := codec.Writer{Writer: bufio.NewWriter(&text), World: w, Names: map[ecs.Entity]string{}, RelPath: d.Spelling}
			out.Text(f.Key)
			out.Raw(": ")
			out.Value(f.Type.At(p))
			if out.Flush() == nil && out.Err == nil {
				members = append(members, text.String())
			}
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// Change reads a text over the components that an entity of any world has, and leaves the fields that it does not
// name. A component that is null is removed. Names are those of that world. After an error nothing has changed.
func (d *Draft) Change(w *ecs.World, e ecs.Entity, text string) error {
	defer func(named func(string) []ecs.Entity) { d.Named = named }(d.Named)
	d.Named = func(name string) []ecs.Entity {
		found, _ := w.Find(name)
		return []ecs.Entity{found}
	}
	r, s := d.begin(w, text), store.Of(w)
	changes := d.readOver(r, e)
	if r.Err == nil && len(d.outer) > 0 {
		d.listIDs(e, nil)
		r.Entities = d.ids
		changes = d.readOver(r, e)
	}
	if r.Err != nil {
		return plain(r.Err)
	}
	for _, c := range changes {
		if c.Value != nil && c.Type.Relation && !canRelate(s, store.Entity(e), c) {
			return errCannotRelate
		}
	}
	for _, c := range changes {
		if c.Value == nil {
			s.Remove(store.Entity(e), c.Type)
		} else {
			s.Set(store.Entity(e), c)
		}
	}
	return nil
}

// readOver returns copies of the components that the text changes, with no value for one that it removes.
func (d *Draft) readOver(r *reader, e ecs.Entity) (changes []store.Component) {
	r.MoveTo(d.scene.index.Lasting)
	for key := range r.Object() {
		typ := codec.Find(d.scene.forms, key)
		var value unsafe.Pointer
		switch {
		case typ == nil:
			r.Skip()
			continue
		case r.Null():
		default:
			value = typ.New()
			if held := store.Of(d.world).Raw(store.Entity(e), typ); held != nil {
				typ.Copy(value, held, 1)
			} else {
				codec.SetDefaults(typ.At(value))
			}
			r.Component(typ.At(value))
		}
		changes = append(changes, store.Component{Type: typ, Value: value})
	}
	return changes
}

// Spawned returns the entities that a game's world has from the draft's file, in the file's order. Some may be gone.
func (d *Draft) Spawned(w *ecs.World) (entities []ecs.Entity) {
	levelsWithOrigin.Each(w, func(_ ecs.Entity, file *levelFile, origin *levelOrigin) {
		if entities == nil && origin.Given.known && path.Clean(file.Path) == d.Path() {
			for _, it := range origin.Given.items[1:] {
				entities = append(entities, it.entity)
			}
		}
	})
	return entities
}
