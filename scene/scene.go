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
	"github.com/takt3d/takt/internal/stock/codec"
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
	file  string
	text  *jsonc.Reader
	forms []codec.Form
	index *codec.File

	nesting

	tickRate  int
	resources []resourceAt
	decoded   [][]store.Component // by item, if it has been read ahead
}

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
		return nil, codec.OpenError(name, err)
	}
	return parse(file, name, codec.AssetRoot{FS: root, Dir: path.Dir(name)})
}

// Open reads a scene from the disk. Paths in it must stay inside assetDir, which
// is the file's own folder if empty.
func Open(name, assetDir string) (*Scene, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, codec.OpenError(name, err)
	}
	if assetDir == "" {
		assetDir = diskpath.Dir(name)
	}
	root, err := codec.DiskRoot(name, assetDir)
	if err != nil {
		file.Close()
		return nil, err
	}
	return parse(file, name, root)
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

func parse(file fs.File, name string, root codec.AssetRoot) (*Scene, error) {
	data, err := readAll(file)
	if err != nil {
		return nil, codec.OpenError(name, err)
	}
	return parseText(data, name, root, nil)
}

func parseText(data []byte, name string, root codec.AssetRoot, shapes nodeShapes) (*Scene, error) {
	s := &Scene{file: name, text: jsonc.NewReader(data), forms: codec.Components(), index: codec.NewFile(root, shapes)}
	if err := s.load(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Scene) load() error {
	for _, step := range []func() error{s.outline, s.nest, s.check} {
		if err := step(); err != nil {
			return fmt.Errorf("%s: %w", s.file, err)
		}
	}
	return nil
}

// Spawn adds the scene's entities to a world, and returns them in the file's
// order, followed by the children that their prefabs give. It also sets the resources and prefabs that the file gives, and, in
// setup, the tick rate. To swap one file's entities for another's during play, or
// to have saves follow a later version of the file, use a [Level].
func (s *Scene) Spawn(w *ecs.World) []ecs.Entity {
	r := s.begin(w)
	if prefabs := s.readPrefabs(r.Entities); isSetup(w) {
		for _, name := range slices.Sorted(maps.Keys(prefabs)) {
			prefab.DefineInProgram(w, name, prefabs[name])
		}
	} else {
		prefab.DefineInState(w, 0, prefabs)
	}
	s.fill(w, r, func(int, *codec.Parts) {})
	noteSpawned(w, s.file, r.Entities)
	return r.Entities
}

func isSetup(w *ecs.World) bool { return w.Tick() == 0 && store.Of(w).Phase == store.Outside }

// begin spawns the entities empty, so that they can refer to each other, and sets the resources.
func (s *Scene) begin(w *ecs.World) *reader {
	world := store.Of(w)
	if s.tickRate != 0 && isSetup(w) {
		w.SetTickRate(s.tickRate)
	}
	r := s.reader(make([]ecs.Entity, len(s.index.Items)))
	empty := world.Root(false)
	world.Reserve(empty, len(s.index.Items))
	for i := range r.Entities {
		r.Entities[i] = ecs.Entity(world.SpawnIn(empty, nil))
	}
	r.Tick = w.Tick()
	for _, res := range s.resources {
		v := r.resource(res)
		res.typ.Copy(world.AddResource(res.typ, false), v.Addr().UnsafePointer(), 1)
	}
	return r
}

// fill gives each entity its components, which adjust may change first.
func (s *Scene) fill(w *ecs.World, r *reader, adjust func(i int, p *codec.Parts)) {
	const largeTable = 1024
	world := store.Of(w)
	var p codec.Parts
	for i := range s.index.Items {
		r.recallEntity(i, &p)
		if r.Err != nil {
			panic(fmt.Sprintf("scene: %s was valid when it was read, and now is not: %v", s.file, r.Err))
		}
		adjust(i, &p)
		world.Fill(store.Entity(r.Entities[i]), p.List)
		if table, row := world.Locate(store.Entity(r.Entities[i])); row == largeTable {
			// Growing a large table step by step leaves several times its size as garbage, so guess where it will end.
			table.ReserveRows(int(min(1.05*largeTable/float64(i+1), 1) * float64(len(s.index.Items)-i)))
		}
	}
}

func (s *Scene) reader(entities []ecs.Entity) *reader {
	r := &reader{Reader: codec.Reader{Reader: s.text.From(0), File: s.index, Entities: entities}, scene: s, item: noItem}
	r.Scope = r
	return r
}

func (r *reader) resource(res resourceAt) reflect.Value {
	v := reflect.New(res.typ.Type).Elem()
	codec.SetDefaults(v)
	r.MoveTo(res.at)
	r.Component(v)
	return v
}
