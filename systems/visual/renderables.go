package visual

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/internal/history"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/internal/skeleton"
	"github.com/takt3d/takt/systems/transform"
)

// renderables keeps the draw list's instances in step with the world. A renderable is all that one entity
// draws. It follows the write stamps, so an entity that neither moves nor changes costs nothing.
type renderables struct {
	world     *store.World
	library   *library.Library
	history   *history.Poses
	skeletons *skeleton.Set
	list      *draw.List
	instances *draw.Instances // nil until the first frame is drawn

	// placed is all that a moving entity with one mesh touches; built has the rest.
	placed store.ByIndex[placedRenderable]
	built  store.ByIndex[renderable]
	game   *ecs.World
	owners []store.Entity // by draw.ID
	queue  []store.Entity // one entity of each slot to rebuild
	lit    []store.Entity // renderables of models with lights

	mark, restores, assetRevision uint64
	redrawn                       history.RedrawMark

	palette palette
	shapes  shapeMeshes
	rests   map[*assets.Model][]assets.Affine
	wanted  []piece
	joints  []assets.Affine
}

type placedRenderable struct {
	entity store.Entity
	sole   draw.ID    // if the renderable is one mesh at the entity itself
	size   [3]float32 // by which that mesh is scaled
}

type renderable struct {
	waiting store.Entity // to be rebuilt; 0 if the slot is not in the queue
	count   int
	first   piece
	*composite
}

// composite is what only a renderable of several pieces, or of a model, needs.
type composite struct {
	more      []piece
	model     *assets.Model
	placement assets.Affine
	hidden    bool
}

// piece is one instance.
type piece struct {
	draw.Instance
	id     draw.ID
	hidden bool
	tint   assets.Color
	effect draw.Effect
	size   geom.Vec3 // by which the mesh is scaled
	// A piece of a model is at one of its nodes, and perhaps at one of that node's copies. With
	// alone, that node stands at the entity itself.
	model      *assets.Model
	node, copy int32
	alone      bool
}

func (g *renderable) piece(i int) *piece {
	if i == 0 {
		return &g.first
	}
	return &g.more[i-1]
}

var appearanceTypes = []*store.Type{meshType, modelType, materialType, tintType, lodType, morphType}

// inheritedTypes hold for an entity's descendants too.
var inheritedTypes = append([]*store.Type{visibilityType}, effectTypes...)

func renderablesOf(w *ecs.World) *renderables { return store.Local[renderables](store.Of(w)) }

func (f *renderables) attach(w *ecs.World) {
	f.world, f.library, f.skeletons = store.Of(w), library.Of(w), skeleton.Of(w)
	f.skeletons.ModelOf, f.skeletons.Adopted = f.modelOf, f.enqueue
	f.game, f.rests = w, map[*assets.Model][]assets.Affine{}
	for _, typ := range appearanceTypes {
		f.world.OnRemove(typ, f.enqueue)
	}
	f.world.OnRemove(colliderType, f.enqueue)
	f.world.OnRemove(characterType, f.enqueue)
	for _, typ := range inheritedTypes {
		f.world.OnRemove(typ, f.enqueueTree)
	}
	f.world.OnRemove(parentType, f.enqueueTree)
}

// enqueue has an entity's renderable rebuilt before the next frame is drawn.
func (f *renderables) enqueue(e store.Entity) {
	if f.instances == nil {
		return
	}
	if node := (*modelNode)(f.world.Raw(e, modelNodeType)); node != nil {
		f.enqueue(store.Entity(node.owner))
	}
	g := f.built.At(e)
	if g.waiting == 0 {
		f.queue = append(f.queue, e)
	}
	if g.waiting == 0 || !f.world.Alive(g.waiting) {
		g.waiting = e
	}
}

func (f *renderables) enqueueTree(e store.Entity) {
	if f.instances == nil {
		return
	}
	f.enqueue(e)
	for _, child := range f.world.Indexed(parentType, uint64(e)) {
		f.enqueueTree(child)
	}
}

func (f *renderables) update(w *ecs.World) {
	first := f.instances == nil
	f.instances, f.history = &f.list.Instances, history.Presented(w, "extract")
	f.findChanges()
	f.rebuildQueued()
	if first {
		waitForFirstFrame(w)
		followModels(w)
		if f.library.Animate != nil {
			f.library.Animate(w)
		}
		f.findChanges()
		f.rebuildQueued()
	}
	f.poseSkeletons(w)
	f.history.EachRedrawn(&f.redrawn, f.placeRoots, f.placeChild)
}

func (f *renderables) findChanges() {
	since := f.mark
	f.mark = f.world.Mark()
	if revision := f.library.Store.Revision(); revision != f.assetRevision {
		f.assetRevision = revision
		clear(f.rests)
		f.palette.detachFiles()
		f.eachPresentedWritten(materialType, 0, func(e store.Entity) {
			if (*Material)(f.world.Raw(e, materialType)).namesFiles() {
				f.enqueue(e)
			}
		})
		f.eachPresentedWritten(modelType, 0, f.enqueue)
		f.eachPresentedWritten(lodType, 0, f.enqueue)
	}
	// A restore takes simulation components away without running their hooks.
	if f.restores != f.world.Restores() {
		f.restores = f.world.Restores()
		for _, p := range f.placed[0] {
			if p.entity != 0 && f.world.Raw(p.entity, colliderType) == nil {
				f.enqueue(p.entity)
			}
		}
	}
	for _, typ := range appearanceTypes {
		f.eachPresentedWritten(typ, since, f.enqueue)
	}
	for _, typ := range inheritedTypes {
		f.eachPresentedWritten(typ, since, f.enqueueTree)
	}
	f.eachWritten(colliderType, since, f.enqueue)
	f.eachWritten(characterType, since, f.enqueue)
	if since > 0 && anyPresented(f.world, inheritedTypes) {
		f.eachWritten(parentType, since, f.enqueueTree)
	}
}

func (f *renderables) eachPresentedWritten(typ *store.Type, since uint64, visit func(store.Entity)) {
	column, entities := f.world.Presented(typ)
	eachRowWritten(column, entities, since, visit)
}

func (f *renderables) eachWritten(typ *store.Type, since uint64, visit func(store.Entity)) {
	for _, table := range f.world.Tables() {
		eachRowWritten(table.Column(typ), table.Entities(), since, visit)
	}
}

func eachRowWritten(column *store.Column, entities []store.Entity, since uint64, visit func(store.Entity)) {
	if !column.WrittenSince(since) {
		return
	}
	for lo := 0; lo < len(entities); lo += store.ChunkLen {
		if column.ChunkWrittenSince(lo, since) {
			for _, e := range entities[lo:min(lo+store.ChunkLen, len(entities))] {
				visit(e)
			}
		}
	}
}

// gentleTurn is the dot product of two rotations above which Transform.Lerp blends them straight, as PlaceBlended does.
const gentleTurn = 0.995

// placeRoots is the hot loop of a frame. A lone mesh that Turned little in the tick is blended
// straight into its instance; the rest take the general way.
func (f *renderables) placeRoots(entities []store.Entity, poses []transform.Transform, settled bool) {
	h, table, placed := f.history, (*instances.Table)(f.instances), f.placed[entities[0].Range()]
	quick, count := settled && h.AllInterpolated(), 0
	var blends [store.ChunkLen]instances.Blend
	for i, e := range entities {
		index := e.Index()
		if index >= len(placed) || placed[index].entity != e {
			continue
		}
		p := &placed[index]
		if quick && p.sole != 0 {
			if from, to := h.Move(e); from != nil && from.Rotation.Dot(to.Rotation) > gentleTurn {
				b := &blends[count]
				b.From, b.To, b.Size, b.Slot = (*assets.Transform)(from), (*assets.Transform)(to), p.size, uint32(p.sole)-1
				count++
				continue
			}
		}
		f.placeRoot(p, h.DrawnRoot(e, &poses[i]))
	}
	table.PlaceBlended(blends[:count], f.world.Alpha)
}

func (f *renderables) placeRoot(p *placedRenderable, t *transform.Transform) {
	if p.sole == 0 {
		f.placeComposite(p.entity, assets.Transform(*t).Affine())
		return
	}
	scale := t.Scale.Mul(geom.Vec3FromMgl(p.size))
	(*instances.Table)(f.instances).Place(uint32(p.sole)-1, &t.Position, &t.Rotation, &scale)
}

func (f *renderables) placeChild(e store.Entity, a *assets.Affine) {
	p := f.placed.Peek(e)
	if p == nil || p.entity != e {
		return
	}
	if p.sole != 0 {
		f.placePiece(&f.built.At(e).first, *a)
		return
	}
	f.placeComposite(e, *a)
}

func (f *renderables) placeComposite(e store.Entity, a assets.Affine) {
	if g := f.built.At(e); g.placement != a {
		g.placement = a
		f.placePieces(e, g)
	}
}

func (f *renderables) placePieces(e store.Entity, g *renderable) {
	for i := range g.count {
		f.placeInModel(e, g, g.piece(i))
	}
}

func (f *renderables) placePiece(p *piece, at assets.Affine) {
	at.X, at.Y, at.Z = at.X.Scale(p.size.X), at.Y.Scale(p.size.Y), at.Z.Scale(p.size.Z)
	f.instances.PlaceAffine(p.id, &at)
}
