package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/systems"
)

// Draft reads a scene file a piece at a time, for an editor. Unlike [Read] it passes over keys that it does not know,
// and leaves out a component that is at fault, so that whatever has been typed can be shown and mended.
type Draft struct {
	// Named returns the entities of the file that have a name.
	Named func(name string) []ecs.Entity

	scene    *Scene
	reader   *reader
	text     []byte // the header, and then the entity being read
	parts    codec.Parts
	world    *ecs.World
	outer    []ecs.Entity // that the entity being read refers to
	ids      []ecs.Entity // by place: the entity being read, its children, and then outer
	fault    *jsonc.Error
	children map[ecs.Entity]map[string]ecs.Entity // by their paths from an entity of the file
}

// Child is an entity that another has under [ChildrenKey], or from its prefab.
type Child struct {
	Entity ecs.Entity
	Path   string // from the file's entity, as in "table/candle"
}

// NewDraft returns a draft of a file on the disk, which it neither reads nor needs. Paths must stay inside assetDir.
func NewDraft(file, assetDir string) (*Draft, error) {
	root, err := codec.DiskRoot(file, assetDir)
	if err != nil {
		return nil, err
	}
	d := &Draft{scene: &Scene{file: file, index: codec.NewFile(root, nil)}, children: map[ecs.Entity]map[string]ecs.Entity{}}
	d.Named = func(string) []ecs.Entity { return nil }
	return d, d.SetHeader(nil, "{}")
}

// SetHeader takes the file's text less its entities, and gives a world, unless it is nil, the settings.
// If the prefabs have changed, [Draft.Put] the entities that use them again.
func (d *Draft) SetHeader(w *ecs.World, text string) error {
	d.text = []byte(text + "\n")
	s := d.newScene(d.text)
	s.index.Lasting, s.chains, s.branches = jsonc.Position(len(d.text)), map[string][]jsonc.Position{}, map[jsonc.Position]*branch{}
	err := s.outline()
	d.scene, d.reader = s, s.reader(nil)
	d.reader.outer, d.reader.tolerate = outerScope{d}, func(err *jsonc.Error) { d.fault = cmp.Or(d.fault, err) }
	if w == nil {
		return plain(err)
	}
	for _, f := range codec.Settings() {
		if held := store.Of(w).Resource(f.Type); held != nil {
			f.Type.At(held).SetZero()
			codec.SetDefaults(f.Type.At(held))
		}
	}
	for _, res := range s.resources {
		r := d.begin(w, "")
		v := r.resource(res)
		if r.Err != nil {
			err = cmp.Or(err, within(r.Err, res.key))
		} else if len(d.outer) == 0 {
			res.typ.Copy(store.Of(w).AddResource(res.typ, false), v.Addr().UnsafePointer(), 1)
		}
	}
	return plain(err)
}

func (d *Draft) newScene(text []byte) *Scene {
	s := &Scene{file: d.scene.file, text: jsonc.NewReader(text), forms: codec.Components(), index: codec.NewFile(d.scene.index.Assets, nil)}
	s.text.Lenient = true
	return s
}

// plain drops the line from an error, since it is that of a piece.
func plain(err error) error {
	if fault, ok := errors.AsType[*jsonc.Error](err); ok && fault != nil {
		return errors.New(strings.TrimPrefix(fault.Path+": "+fault.Message, ": "))
	} else if ok {
		return nil
	}
	return err
}

// begin makes a text the only entity of the scene, with no children yet.
func (d *Draft) begin(w *ecs.World, text string) *reader {
	s, r := d.scene, d.reader
	d.text = append(d.text[:s.index.Lasting], text...)
	s.text = jsonc.NewReader(d.text)
	s.text.Lenient = true
	s.index.Items, s.nests = append(s.index.Items[:0], s.index.Lasting), s.nests[:0]
	s.nests = append(s.nests, nest{branch: &branch{layers: s.index.Items[:1:1]}, holder: noItem})
	r.Reader.Reader, r.Entities, r.item = s.text.From(0), nil, noItem
	d.world, d.outer, d.fault = w, d.outer[:0], nil
	return r
}

// expand is begin with the entity's prefabs and children.
func (d *Draft) expand(w *ecs.World, text string) *reader {
	r, s := d.begin(w, text), d.scene
	if b := r.branchOf("", s.index.Items[:1:1], 0); r.Err == nil {
		s.nests[0].branch = b
		s.addChildren()
	}
	d.recover()
	return r
}

// recover notes the reader's fault, and has it go on.
func (d *Draft) recover() {
	if r := d.reader; r.Err != nil {
		d.fault, r.Reader.Reader = cmp.Or(d.fault, r.Err), d.scene.text.From(0)
	}
}

// Put makes an entity what its text says, in place of all that it had. It spawns, keeps or despawns the children that
// the text gives, and returns them. The error is the first fault, despite which the rest has been done.
func (d *Draft) Put(w *ecs.World, e ecs.Entity, text string) (children []Child, err error) {
	r, s := d.expand(w, text), d.scene
	children = d.spawnChildren(w, e)
	for item := range s.index.Items {
		r.Entities = nil
		r.readEntity(item, &d.parts)
		d.recover()
		if d.fault != nil && err == nil {
			err = plain(d.fault)
			if item > 0 {
				err = fmt.Errorf("%s: %w", children[item-1].Path, err)
			}
		}
		target := e
		if item > 0 {
			target = children[item-1].Entity
		}
		if len(children)+len(d.outer) > 0 { // the check has only stood in for the ids
			if len(d.ids) != len(s.index.Items)+len(d.outer) || item == 0 {
				d.listIDs(e, children)
			}
			r.Entities = d.ids
			r.readEntity(item, &d.parts)
			d.recover()
		}
		err = cmp.Or(err, replace(w, target, &d.parts))
	}
	return children, err
}

func (d *Draft) listIDs(e ecs.Entity, children []Child) {
	d.ids = append(d.ids[:0], e)
	for _, child := range children {
		d.ids = append(d.ids, child.Entity)
	}
	d.ids = append(d.ids, d.outer...)
}

// spawnChildren returns an entity for each of the scene's nests but the first. One that was there before keeps its id.
func (d *Draft) spawnChildren(w *ecs.World, e ecs.Entity) (children []Child) {
	old, nests := d.children[e], d.scene.nests
	if len(old) == 0 && len(nests) == 1 {
		return nil
	}
	byPath := make(map[string]ecs.Entity, len(nests)-1)
	for _, n := range nests[1:] {
		path := n.name
		if n.holder > 0 {
			path = children[n.holder-1].Path + "/" + path
		}
		byPath[path] = old[path]
		if !w.Alive(old[path]) {
			byPath[path] = w.Spawn()
		}
		children = append(children, Child{byPath[path], path})
	}
	for path, child := range old {
		if byPath[path] == 0 {
			remove(w, child)
		}
	}
	d.children[e] = byPath
	return children
}

// Remove despawns an entity that was given to [Draft.Put], with the children that its text gave. Others lose their parent.
func (d *Draft) Remove(w *ecs.World, e ecs.Entity) {
	for _, child := range d.children[e] {
		remove(w, child)
	}
	delete(d.children, e)
	remove(w, e)
}

func remove(w *ecs.World, e ecs.Entity) {
	if !w.Alive(e) {
		return
	}
	for _, child := range slices.Clone(w.Children(e)) {
		if !child.IsVisual() && levelOf(w, child) != e {
			ecs.Remove[ecs.Parent](w, child)
		}
	}
	w.Despawn(e)
}

var (
	levelFileType   = store.TypeOf[levelFile]()
	levelOriginType = store.TypeOf[levelOrigin]()
)

// replace gives an entity some components, and takes away its others.
func replace(w *ecs.World, e ecs.Entity, p *codec.Parts) (err error) {
	s, id := store.Of(w), store.Entity(e)
	p.List = slices.DeleteFunc(p.List, func(c store.Component) bool {
		bad := c.Type.Relation && !canRelate(s, id, c)
		if bad {
			err = errCannotRelate
		}
		return bad
	})
	if s.Raw(id, transformType) == nil {
		s.Fill(id, p.List)
		return err
	}
	keepLevel(w, e, p)
	var dropped []*store.Type
	s.Components(id, func(typ *store.Type, _ unsafe.Pointer) {
		if typ != levelFileType && typ != levelOriginType && !slices.ContainsFunc(p.List, func(c store.Component) bool { return c.Type == typ }) {
			dropped = append(dropped, typ)
		}
	})
	for _, typ := range dropped {
		s.Remove(id, typ)
	}
	for _, c := range p.List {
		s.Set(id, c)
	}
	return err
}

// keepLevel spares a level that has not changed from being loaded again, and takes away what a former one brought.
func keepLevel(w *ecs.World, e ecs.Entity, p *codec.Parts) {
	old, had := ecs.Try[Level](w, e)
	if next := codec.Part[Level](p); had && next != nil && next.Path == old.Path {
		next.Loaded = old.Loaded
	} else if had {
		_ = store.Local[levelLoader](store.Of(w)).load(w, e, "") // nothing is read
	}
}

// LoadLevels spawns what the [Level]s that have been put hold, as their children, so that it moves with them.
// It returns the fault of each that could not be read.
func (d *Draft) LoadLevels(w *ecs.World) (faults map[ecs.Entity]error) {
	l := store.Local[levelLoader](store.Of(w))
	for loaded := 0; loaded < maxLevelsAtOnce; {
		var due []ecs.Entity
		allLevels.Each(w, func(e ecs.Entity, level *Level) {
			if level.Loaded != level.Path {
				due = append(due, e)
			}
		})
		for _, e := range due {
			level := ecs.Mut[Level](w, e)
			level.Loaded = level.Path
			if err := l.load(w, e, level.Path); err != nil {
				if faults == nil {
					faults = map[ecs.Entity]error{}
				}
				faults[e] = err
			}
			for _, member := range slices.Clone(ecs.Related[InLevel](w, e)) {
				if !ecs.Has[ecs.Parent](w, member) {
					systems.Attach(w, member, e)
				}
			}
		}
		loaded += len(due)
		if len(due) == 0 {
			break
		}
	}
	return faults
}

// Layers returns the objects that describe an entity, or its child at a path: those of its prefabs first, and last its
// own, if it has one. Each overrides those before it.
func (d *Draft) Layers(text, path string) (layers []string) {
	r, s := d.expand(nil, text), d.scene
	item, found := 0, true
	if path != "" {
		item, found = s.follow(0, path)
	}
	for i := 0; found && i < len(s.nests[item].layers); i++ {
		at := s.nests[item].layers[i]
		r.MoveTo(at)
		r.Skip()
		layers = append(layers, string(d.text[at:r.Offset()]))
	}
	return layers
}

// outerScope gives places, after the scene's own items, to the entities that a piece refers to.
type outerScope struct{ *Draft }

func (o outerScope) Find(name string) (place int, found bool) {
	named := o.Named(name)
	if first, rest, isPath := strings.Cut(name, "/"); len(named) == 0 && isPath {
		named = o.Named(first)
		if len(named) == 1 {
			named = []ecs.Entity{o.children[named[0]][rest]}
		}
	}
	switch {
	case len(named) > 1:
		return codec.Ambiguous, true
	case len(named) == 0 || named[0] == 0:
		return 0, false
	}
	i := slices.Index(o.outer, named[0])
	if i < 0 {
		i, o.outer = len(o.outer), append(o.outer, named[0])
	}
	return len(o.scene.index.Items) + i, true
}

func (o outerScope) Has(place int, keys ...string) bool {
	e := store.Entity(o.outer[place-len(o.scene.index.Items)])
	return slices.ContainsFunc(keys, func(key string) bool {
		typ := codec.Find(o.scene.forms, key)
		return typ != nil && store.Of(o.world).Raw(e, typ) != nil
	})
}

var errCannotRelate = errors.New("its parent, or another relation's target, is missing or lies below it")

// canRelate reports whether the world would take a relation from an entity.
func canRelate(s *store.World, e store.Entity, c store.Component) bool {
	up := store.Entity(c.Type.Key(c.Value))
	if !s.Alive(up) || up.Visual() && !e.Visual() {
		return false
	}
	for c.Type.Cascade && up != e && s.Raw(up, c.Type) != nil {
		up = store.Entity(c.Type.Key(s.Raw(up, c.Type)))
	}
	return !c.Type.Cascade || up != e
}
