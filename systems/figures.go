package systems

import (
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/gfx/instances"
	"github.com/takt3d/takt/render/draw"
)

// figures keeps the draw list's instances in step with the world. A figure is all that one entity
// draws. It follows the write stamps, so an entity that neither moves nor changes costs nothing.
type figures struct {
	world     *store.World
	library   *library
	history   *poseHistory
	puppets   *puppets
	list      *draw.List
	instances *draw.Instances // nil until the first frame is drawn

	// placed is all that a moving entity with one mesh touches; built has the rest.
	placed store.ByIndex[placedFigure]
	built  store.ByIndex[figure]
	game   *ecs.World
	owners []store.Entity // by draw.ID
	queue  []store.Entity // one entity of each slot to rebuild
	lit    []store.Entity // figures of models with lights

	mark, restores, assetRevision uint64
	redrawn                       redrawMark

	palette palette
	shapes  shapeMeshes
	rests   map[*assets.Model][]assets.Affine
	wanted  []piece
	joints  []assets.Affine
}

type placedFigure struct {
	entity store.Entity
	sole   draw.ID    // if the figure is one mesh at the entity itself
	size   [3]float32 // by which that mesh is scaled
}

type figure struct {
	waiting store.Entity // to be rebuilt; 0 if the slot is not in the queue
	count   int
	first   piece
	*composite
}

// composite is what only a figure of several pieces, or of a model, needs.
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
	size   geom.Vec3 // by which the mesh is scaled
	// A piece of a model is at one of its nodes, and perhaps at one of that node's copies. With
	// alone, that node stands at the entity itself.
	model      *assets.Model
	node, copy int32
	alone      bool
}

func (g *figure) piece(i int) *piece {
	if i == 0 {
		return &g.first
	}
	return &g.more[i-1]
}

var appearanceTypes = []*store.Type{meshType, modelType, materialType, tintType, lodType, morphType}

func figuresOf(w *ecs.World) *figures { return store.Local[figures](store.Of(w)) }

func (f *figures) attach(w *ecs.World) {
	f.world, f.library, f.puppets = store.Of(w), libraryOf(w), puppetsOf(w)
	f.game, f.rests = w, map[*assets.Model][]assets.Affine{}
	for _, typ := range appearanceTypes {
		f.world.OnRemove(typ, f.enqueue)
	}
	f.world.OnRemove(colliderType, f.enqueue)
	f.world.OnRemove(characterType, f.enqueue)
	f.world.OnRemove(visibilityType, f.enqueueTree)
	f.world.OnRemove(parentType, f.enqueue)
}

// enqueue has an entity's figure rebuilt before the next frame is drawn.
func (f *figures) enqueue(e store.Entity) {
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

func (f *figures) enqueueTree(e store.Entity) {
	if f.instances == nil {
		return
	}
	f.enqueue(e)
	for _, child := range f.world.Indexed(parentType, uint64(e)) {
		f.enqueueTree(child)
	}
}

func (f *figures) update(w *ecs.World) {
	first := f.instances == nil
	f.instances, f.history = &f.list.Instances, presentedHistory(w, "extract")
	f.findChanges()
	f.rebuildQueued()
	if first {
		f.library.waitForFirstFrame(w)
		animate(w)
		f.findChanges()
		f.rebuildQueued()
	}
	for _, p := range f.puppets.all {
		if p.settle(f.world) {
			f.pose(p.entity)
		}
	}
	f.history.eachRedrawn(&f.redrawn, f.placeRoots, f.placeChild)
}

func (f *figures) findChanges() {
	since := f.mark
	f.mark = f.world.Mark()
	if revision := f.library.store.Revision(); revision != f.assetRevision {
		f.assetRevision = revision
		clear(f.rests)
		f.palette.detachFiles()
		f.eachLookWritten(materialType, 0, func(e store.Entity) {
			if (*Material)(f.world.Raw(e, materialType)).namesFiles() {
				f.enqueue(e)
			}
		})
		f.eachLookWritten(modelType, 0, f.enqueue)
		f.eachLookWritten(lodType, 0, f.enqueue)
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
		f.eachLookWritten(typ, since, f.enqueue)
	}
	f.eachLookWritten(visibilityType, since, f.enqueueTree)
	f.eachWritten(colliderType, since, f.enqueue)
	f.eachWritten(characterType, since, f.enqueue)
	if column, _ := f.world.Looks(visibilityType); column.Len() > 0 && since > 0 {
		f.eachWritten(parentType, since, f.enqueueTree)
	}
}

func (f *figures) eachLookWritten(typ *store.Type, since uint64, visit func(store.Entity)) {
	column, entities := f.world.Looks(typ)
	eachRowWritten(column, entities, since, visit)
}

func (f *figures) eachWritten(typ *store.Type, since uint64, visit func(store.Entity)) {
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

// placeRoots is the hot loop of a frame. A lone mesh that turned little in the tick is blended
// straight into its instance; the rest take the general way.
func (f *figures) placeRoots(entities []store.Entity, poses []Transform, settled bool) {
	h, table, placed := f.history, (*instances.Table)(f.instances), f.placed[entities[0].Range()]
	quick, count := settled && h.smoothings.Len() == 0, 0
	var blends [store.ChunkLen]instances.Blend
	for i, e := range entities {
		index := e.Index()
		if index >= len(placed) || placed[index].entity != e {
			continue
		}
		p := &placed[index]
		if quick && p.sole != 0 && index < len(h.nodes) {
			n := &h.nodes[index]
			if n.entity == e && n.movedIn == h.step && n.from.Rotation.Dot(n.to.Rotation) > nearlyAligned {
				b := &blends[count]
				b.From, b.To, b.Size, b.Slot = (*assets.Transform)(&n.from), (*assets.Transform)(&n.to), p.size, uint32(p.sole)-1
				count++
				continue
			}
		}
		f.placeRoot(p, h.blend(e, 0, &poses[i], &h.scratch))
	}
	table.PlaceBlended(blends[:count], h.world.Alpha)
}

func (f *figures) placeRoot(p *placedFigure, t *Transform) {
	if p.sole == 0 {
		f.placeComposite(p.entity, assets.Transform(*t).Affine())
		return
	}
	scale := t.Scale.Mul(geom.Vec3FromMgl(p.size))
	(*instances.Table)(f.instances).Place(uint32(p.sole)-1, &t.Position, &t.Rotation, &scale)
}

func (f *figures) placeChild(e store.Entity, a *assets.Affine) {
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

func (f *figures) placeComposite(e store.Entity, a assets.Affine) {
	if g := f.built.At(e); g.placement != a {
		g.placement = a
		f.placePieces(e, g)
	}
}

func (f *figures) placePieces(e store.Entity, g *figure) {
	for i := range g.count {
		p, at := g.piece(i), g.placement
		if p.model != nil {
			// A skin's joints already lead to the model's own space.
			n := &p.model.Nodes[p.node]
			if !p.alone && (n.Skin < 0 || len(p.Mesh.Joints) == 0) {
				at = at.Mul(&f.nodesOf(e, p.model)[p.node])
			}
			if len(n.Copies) > 0 {
				local := n.Copies[p.copy].Affine()
				at = at.Mul(&local)
			}
		}
		f.placePiece(p, at)
	}
}

func (f *figures) placePiece(p *piece, at assets.Affine) {
	at.X, at.Y, at.Z = at.X.Scale(p.size.X), at.Y.Scale(p.size.Y), at.Z.Scale(p.size.Z)
	f.instances.PlaceAffine(p.id, &at)
}

// nodesOf returns the matrices of a model's nodes as an entity shows them.
func (f *figures) nodesOf(e store.Entity, m *assets.Model) []assets.Affine {
	if p := f.puppets.of(e); p != nil && p.model == m && len(p.nodes) > 0 {
		return p.nodes
	}
	nodes, ok := f.rests[m]
	if !ok {
		if len(f.rests) >= maxShared {
			clear(f.rests)
		}
		nodes = m.Compose(nil, nil)
		f.rests[m] = nodes
	}
	return nodes
}

// pose sends a figure's joints and morph weights, and places its pieces.
func (f *figures) pose(e store.Entity) {
	p, g := f.placed.At(e), f.built.At(e)
	if p.entity != e {
		return
	}
	for i := range g.count {
		if p := g.piece(i); len(p.Mesh.Joints) > 0 || len(p.Mesh.Targets) > 0 {
			f.deform(e, p)
		}
	}
	if p.sole == 0 {
		f.placePieces(e, g)
	}
}

func (f *figures) deform(e store.Entity, p *piece) {
	var weights []float32
	morph := (*Morph)(f.world.Raw(e, morphType))
	f.joints = f.joints[:0]
	if p.model != nil {
		n, nodes := &p.model.Nodes[p.node], f.nodesOf(e, p.model)
		weights = n.Weights
		if puppet := f.puppets.of(e); puppet != nil && puppet.model == p.model {
			weights = puppet.posture.Weights[p.node]
			if own := (*Morph)(f.world.Raw(puppet.entityOf(int(p.node)), morphType)); own != nil {
				morph = own
			}
		}
		if n.Skin >= 0 {
			f.joints = p.model.Skins[n.Skin].Matrices(f.joints, nodes)
		}
		if p.alone {
			back, _ := nodes[p.node].Inverse()
			for i := range f.joints {
				f.joints[i] = back.Mul(&f.joints[i])
			}
		}
	}
	if morph != nil {
		weights = morph.Weights
	}
	f.instances.Deform(p.id, f.joints, weights)
}
