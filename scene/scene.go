package scene

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/prefab"
)

// Limits of a scene file.
const (
	// Version is the newest version of the format that this build reads, and the one that it writes.
	Version = 1
	// MaxFileSize is in bytes.
	MaxFileSize = 512 << 20
	// MaxEntities bounds what one file spawns.
	MaxEntities = 1 << 22
	// MaxAncestors bounds a chain of parents.
	MaxAncestors = 1024
)

// Scene is a scene file that has been read and found free of faults.
type Scene struct {
	file   string
	assets assetRoot
	text   *jsonc.Reader
	forms  []form

	tickRate  int
	resources []resourceAt
	prefabs   map[string]jsonc.Position
	entities  []jsonc.Position
	names     map[string]int // place in entities; ambiguous for a name that several have
	built     map[jsonc.Position]any
	files     map[string]struct{} // the assets that it names
	shapes    nodeShapes          // if it was rewritten from a model
}

const ambiguous = -1

type resourceAt struct {
	key string
	typ *store.Type
	at  jsonc.Position
}

// Read reads a scene from an asset root, such as an embed.FS. An error names the
// file, the line, the entity and the field.
func Read(root fs.FS, name string) (*Scene, error) {
	file, err := root.Open(name)
	if err != nil {
		return nil, openError(name, err)
	}
	return parse(file, name, assetRoot{fs: root, dir: path.Dir(name)})
}

// Open reads a scene from the disk. Paths in it must stay inside assetDir, which
// is the file's own folder if empty.
func Open(name, assetDir string) (*Scene, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, openError(name, err)
	}
	if assetDir == "" {
		assetDir = diskpath.Dir(name)
	}
	root, err := diskRoot(name, assetDir)
	if err != nil {
		file.Close()
		return nil, err
	}
	return parse(file, name, root)
}

func openError(name string, err error) error {
	return fmt.Errorf("%s: %w", name, diskpath.Reason(err))
}

func readAll(file fs.File) ([]byte, error) {
	defer file.Close()
	tooLarge := fmt.Errorf("a scene file may be at most %d MiB", MaxFileSize>>20)
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		if info.Size() > MaxFileSize {
			return nil, tooLarge
		}
		data := make([]byte, info.Size())
		_, err := io.ReadFull(file, data)
		return data, err
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if len(data) > MaxFileSize {
		return nil, tooLarge
	}
	return data, err
}

func parse(file fs.File, name string, root assetRoot) (*Scene, error) {
	data, err := readAll(file)
	if err != nil {
		return nil, openError(name, err)
	}
	return parseText(data, name, root, nil)
}

func parseText(data []byte, name string, root assetRoot, shapes nodeShapes) (*Scene, error) {
	s := &Scene{
		file: name, assets: root, text: jsonc.NewReader(data), forms: forms(),
		prefabs: map[string]jsonc.Position{}, names: map[string]int{}, built: map[jsonc.Position]any{},
		files: map[string]struct{}{}, shapes: shapes,
	}
	if err := s.outline(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := s.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

// Spawn adds the scene's entities to a world, and returns them in the file's
// order. It also sets the resources and prefabs that the file gives, and, in
// setup, the tick rate. To swap one file's entities for another's during play, or
// to have saves follow a later version of the file, use a [Level].
func (s *Scene) Spawn(w *ecs.World) []ecs.Entity {
	r := s.begin(w)
	if prefabs := s.readPrefabs(r.entities); isSetup(w) {
		for _, name := range slices.Sorted(maps.Keys(prefabs)) {
			prefab.DefineInProgram(w, name, prefabs[name])
		}
	} else {
		prefab.DefineInState(w, 0, prefabs)
	}
	s.fill(w, r, func(int, *parts) {})
	return r.entities
}

func isSetup(w *ecs.World) bool { return w.Tick() == 0 && store.Of(w).Phase == store.Outside }

// begin spawns the entities empty, so that they can refer to each other, and sets the resources.
func (s *Scene) begin(w *ecs.World) *reader {
	world := store.Of(w)
	if s.tickRate != 0 && isSetup(w) {
		w.SetTickRate(s.tickRate)
	}
	r := s.reader(make([]ecs.Entity, len(s.entities)))
	empty := world.Root(false)
	world.Reserve(empty, len(s.entities))
	for i := range r.entities {
		r.entities[i] = ecs.Entity(world.SpawnIn(empty, nil))
	}
	r.tick = w.Tick()
	for _, res := range s.resources {
		v := r.resource(res)
		res.typ.Copy(world.AddResource(res.typ, false), v.Addr().UnsafePointer(), 1)
	}
	return r
}

// fill gives each entity its components, which adjust may change first.
func (s *Scene) fill(w *ecs.World, r *reader, adjust func(i int, p *parts)) {
	const largeTable = 1024
	world := store.Of(w)
	var p parts
	for i, at := range s.entities {
		r.readEntity(at, &p)
		if r.Err != nil {
			panic(fmt.Sprintf("scene: %s was valid when it was read, and now is not: %v", s.file, r.Err))
		}
		adjust(i, &p)
		world.Fill(store.Entity(r.entities[i]), p.list)
		if table, row := world.Locate(store.Entity(r.entities[i])); row == largeTable {
			// Growing a large table step by step leaves several times its size as garbage, so guess where it will end.
			table.ReserveRows(int(min(1.05*largeTable/float64(i+1), 1) * float64(len(s.entities)-i)))
		}
	}
}

func (s *Scene) reader(entities []ecs.Entity) *reader {
	return &reader{Reader: s.text.From(0), scene: s, entities: entities}
}

func (r *reader) resource(res resourceAt) reflect.Value {
	v := reflect.New(res.typ.Type).Elem()
	setDefaults(v)
	r.MoveTo(res.at)
	r.component(v)
	return v
}
