package visual

import (
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/internal/skeleton"
)

func (f *renderables) rebuildQueued() {
	for _, slot := range f.queue {
		g := f.built.At(slot)
		e := g.waiting
		g.waiting, f.wanted = 0, f.wanted[:0]
		// A rollback can leave the slot to an older entity than the one that was queued.
		if held := f.placed.At(slot).entity; !f.world.Alive(e) && f.world.Alive(held) {
			e = held
		}
		var model *assets.Model
		if f.world.Alive(e) {
			model = f.describe(e)
		}
		f.apply(e, g, model)
	}
	f.queue = f.queue[:0]
	clear(f.wanted[:cap(f.wanted)])
}

// style is how an entity, or a node of its model, wants its pieces drawn.
type style struct {
	Visibility
	material *assets.Material // nil to keep the piece's own
	paint    assets.Color     // from the material
	tint     assets.Color
	effect   draw.Effect
}

// restyle applies e's own components over what it has from the root of its model.
func (f *renderables) restyle(s style, e store.Entity) style {
	near, far := s.Near, s.Far
	s.Visibility = visibilityOf(f.world, e)
	if s.Near == 0 && s.Far == 0 {
		s.Near, s.Far = near, far
	}
	if m := (*Material)(f.world.Raw(e, materialType)); m != nil {
		s.material, s.paint = f.palette.resolve(f.library, *m)
	}
	if t := (*Tint)(f.world.Raw(e, tintType)); t != nil {
		s.tint = multiply(s.tint, t.Color.Or(assets.White))
	}
	if anyPresented(f.world, effectTypes) {
		s.effect = addEffects(f.world, e, s.effect)
	}
	return s
}

func multiply(a, b assets.Color) assets.Color {
	return assets.Color{R: a.R * b.R, G: a.G * b.G, B: a.B * b.B, A: a.A * b.A}
}

// describe lists in f.wanted what an entity draws, and returns its model.
func (f *renderables) describe(e store.Entity) (model *assets.Model) {
	s := f.restyle(style{paint: assets.White, tint: assets.White}, e)
	var levels []LODLevel
	if lod := (*LOD)(f.world.Raw(e, lodType)); lod != nil {
		levels = lod.Levels
	}
	// span narrows the style to the distances of level i, where -1 is the entity's own.
	span := func(i int) style {
		narrowed := s
		if i >= 0 {
			narrowed.Near = max(s.Near, levels[i].From)
		}
		if i+1 < len(levels) && (s.Far == 0 || levels[i+1].From < s.Far) {
			narrowed.Far = levels[i+1].From
		}
		return narrowed
	}
	mesh, m := (*Mesh)(f.world.Raw(e, meshType)), (*Model)(f.world.Raw(e, modelType))
	if mesh != nil {
		f.wantMesh(mesh.Asset, span(-1))
	}
	if m != nil {
		model = f.library.Model(m.Asset, m.Path)
		f.wantModel(e, model, m.Node, span(-1))
		if model != nil {
			library.WarnIfNoNode(f.game, model, m.Node, "Model.Node")
		}
	}
	if mesh == nil && m == nil {
		f.wantShape(e, span(-1))
	}
	for i, level := range levels {
		f.wantModel(0, f.library.Model(level.Asset, level.Model), "", span(i))
	}
	if m != nil && m.Node != "" {
		return nil
	}
	return model
}

var unpainted = assets.NewMaterial(assets.White)

func (f *renderables) wantMesh(mesh *assets.Mesh, s style) {
	if mesh != nil {
		f.want(assets.Part{Mesh: mesh, Material: unpainted}, &s)
	}
}

func (f *renderables) want(part assets.Part, s *style) *piece {
	if s.material != nil {
		part.Material = s.material
	}
	f.wanted = append(f.wanted, piece{
		Instance: draw.Instance{Mesh: part.Mesh, Material: part.Material, Layers: s.Layers, NoShadow: s.NoShadow, Near: s.Near, Far: s.Far},
		hidden:   s.Hidden, tint: multiply(s.paint, s.tint), effect: s.effect, size: unitScale,
	})
	return &f.wanted[len(f.wanted)-1]
}

func (f *renderables) wantModel(e store.Entity, m *assets.Model, only string, root style) {
	if m == nil {
		return
	}
	first, end := 0, len(m.Nodes)
	if only != "" {
		first = library.NodeIndex(m, only)
		first, end = max(first, 0), first+1
	}
	k := f.skeletonOf(e, m)
	var hidden []bool
	if own := (*Model)(f.world.Raw(e, modelType)); own != nil {
		hidden = hiddenNodes(f.game, m, own.Hide)
	}
	for i := first; i < end; i++ {
		n, s := &m.Nodes[i], root
		if hidden != nil && hidden[i] {
			continue
		}
		if len(n.Parts) > 0 && k != nil {
			s = f.styleOfNode(k, i, root)
		}
		for c := range max(1, len(n.Copies)) {
			for _, part := range n.Parts {
				p := f.want(part, &s)
				p.model, p.node, p.copy, p.alone = m, int32(i), int32(c), only != ""
			}
		}
	}
}

// styleOfNode applies the components of the entities that stand for a node and its ancestors.
func (f *renderables) styleOfNode(p *skeleton.Skeleton, node int, root style) style {
	if node < 0 {
		return root
	}
	s := f.styleOfNode(p, p.Rig.Parent(node), root)
	if e := p.EntityOf(node); f.world.Alive(e) {
		s = f.restyle(s, e)
	}
	return s
}

func (f *renderables) nodeHidden(e store.Entity, m *assets.Model, node int) bool {
	p := f.skeletonOf(e, m)
	return p != nil && f.styleOfNode(p, node, style{}).Hidden
}

// apply makes a slot's instances those of f.wanted, keeping the ones that are right already.
func (f *renderables) apply(e store.Entity, g *renderable, model *assets.Model) {
	for i := len(f.wanted); i < g.count; i++ {
		f.instances.Remove(g.piece(i).id)
		*g.piece(i) = piece{}
	}
	placed, kept := f.placed.At(e), min(g.count, len(f.wanted))
	if g.composite != nil && g.model != nil {
		f.lit = slices.DeleteFunc(f.lit, func(lit store.Entity) bool { return lit == placed.entity })
	}
	sole := len(f.wanted) == 1 && f.wanted[0].model == nil
	g.count = len(f.wanted)
	if g.count == 0 && model == nil {
		*placed, g.composite = placedRenderable{}, nil
		return
	}
	if sole {
		g.composite = nil
	} else {
		if g.composite == nil {
			g.composite = &composite{}
		}
		g.more = slices.Grow(g.more[:max(kept-1, 0)], g.count)[:max(g.count-1, 0)]
		g.model, g.hidden = nil, visibilityOf(f.world, e).Hidden
		if model != nil && slices.ContainsFunc(model.Nodes, func(n assets.Node) bool { return n.Light != nil }) {
			g.model, f.lit = model, append(f.lit, e)
		}
	}
	moved := placed.entity != e || (placed.sole != 0) != sole
	for i := range f.wanted {
		if i >= kept {
			*g.piece(i) = piece{}
		}
		moved = f.applyPiece(e, g.piece(i), &f.wanted[i]) || moved
	}
	*placed = (placedRenderable{entity: e})
	if sole {
		placed.sole, placed.size = g.first.id, g.first.size.Mgl()
	}
	if moved {
		if at := f.history.DrawnAffine(e); sole {
			f.placePiece(&g.first, at)
		} else {
			g.placement = at
		}
	}
	if moved || g.count > 0 && f.deforms(g) {
		f.sendPose(e, true)
	}
}

func (f *renderables) deforms(g *renderable) bool {
	for i := range g.count {
		if len(g.piece(i).Mesh.Targets) > 0 {
			return true
		}
	}
	return false
}

// applyPiece reports whether the piece must be placed.
func (f *renderables) applyPiece(e store.Entity, have, want *piece) (moved bool) {
	moved = have.model != want.model || have.node != want.node || have.copy != want.copy || have.alone != want.alone || have.size != want.size
	if have.Instance != want.Instance {
		if have.id != 0 {
			f.instances.Remove(have.id)
		}
		*have, moved = piece{id: f.instances.Add(want.Instance), tint: assets.White}, true
	}
	if have.tint != want.tint {
		f.instances.SetTint(have.id, want.tint)
	}
	if have.effect != want.effect {
		f.instances.SetEffect(have.id, want.effect)
	}
	if have.hidden != want.hidden {
		f.instances.SetHidden(have.id, want.hidden)
	}
	want.id = have.id
	*have = *want
	if missing := int(have.id) + 1 - len(f.owners); missing > 0 {
		f.owners = append(f.owners, make([]store.Entity, missing)...)
	}
	f.owners[have.id] = e
	return moved
}
