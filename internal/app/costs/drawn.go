package costs

import (
	"cmp"
	"fmt"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/render"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

var (
	models    = ecs.NewQuery1(ecs.Read[systems.Model]())
	lods      = ecs.NewQuery1(ecs.Read[systems.LOD]())
	meshes    = ecs.NewQuery1(ecs.Read[systems.Mesh]())
	materials = ecs.NewQuery1(ecs.Read[systems.Material]())
	lights    = ecs.NewQuery(ecs.With[systems.Light]())
)

// names knows what the game's author calls the things that the renderer sees.
type names struct {
	meshes    map[*assets.Mesh]string
	materials map[*assets.Material]string
	lights    map[geom.Vec3]string // by position
}

func namesIn(w *ecs.World) names {
	n := names{map[*assets.Mesh]string{}, map[*assets.Material]string{}, map[geom.Vec3]string{}}
	seen := map[*assets.Model]bool{}
	addModel := func(e ecs.Entity, m *assets.Model, file string) {
		if h := systems.Assets(w).FindModel(file); m == nil && h != nil {
			m = h.Get()
		}
		if m != nil && !seen[m] {
			seen[m] = true
			n.addModel(m, cmp.Or(file, m.Name, "the model of "+ext.Label(w, e)))
		}
	}
	models.Each(w, func(e ecs.Entity, m *systems.Model) { addModel(e, m.Asset, m.Path) })
	lods.Each(w, func(e ecs.Entity, lod *systems.LOD) {
		for _, level := range lod.Levels {
			addModel(e, level.Asset, level.Model)
		}
	})
	meshes.Each(w, func(e ecs.Entity, m *systems.Mesh) {
		if m.Asset != nil && n.meshes[m.Asset] == "" {
			n.meshes[m.Asset] = cmp.Or(m.Asset.Name, "mesh") + ", as on " + ext.Label(w, e)
		}
	})
	materials.Each(w, func(e ecs.Entity, m *systems.Material) {
		if m.Asset != nil && m.Asset.Name == "" && n.materials[m.Asset] == "" {
			n.materials[m.Asset] = "the material of " + ext.Label(w, e)
		}
	})
	for e := range lights.Entities(w) {
		n.lights[rounded(systems.Drawn(w, e).Position)] = ext.Label(w, e)
	}
	return n
}

func rounded(v geom.Vec3) geom.Vec3 { return geom.Vec3FromMgl(v.Mgl()) }

func (n names) addModel(m *assets.Model, name string) {
	for i := range m.Nodes {
		for _, part := range m.Nodes[i].Parts {
			n.meshes[part.Mesh] = name
			if part.Material != nil {
				n.materials[part.Material] = name + ": " + describe(part.Material)
			}
		}
	}
}

// describe names a material by what it has, if it has no name.
func describe(m *assets.Material) string {
	switch {
	case m.Name != "":
		return m.Name
	case m.Shader != nil:
		return "shader " + m.Shader.Name
	case m.BaseColorTexture.Image != nil:
		return "texture " + m.BaseColorTexture.Image.Name
	case m.Alpha >= assets.Blend:
		return "transparent paint"
	}
	return fmt.Sprintf("paint, roughness %.2g, metallic %.2g", m.Roughness, m.Metallic)
}

func (n names) light(l draw.Light) string {
	kind := [...]string{"point light", "spot light", "sun"}[min(l.Kind, assets.DirectionalLight)]
	if entity := n.lights[rounded(l.Position)]; entity != "" {
		return kind + ", " + entity
	}
	if l.Kind == assets.DirectionalLight {
		return kind
	}
	return fmt.Sprintf("%s at (%.1f, %.1f, %.1f)", kind, l.Position.X, l.Position.Y, l.Position.Z)
}

func (l *Ledger) addDrawn(w *ecs.World, drawn *render.Costs) {
	n := namesIn(w)
	add := func(to *sums, name string, c render.Cost) {
		to.add(name, c.Time.Seconds()*1e3, float64(c.Triangles), float64(c.DrawCalls))
	}
	for _, m := range drawn.Meshes {
		add(&l.models, cmp.Or(n.meshes[m.Mesh], m.Mesh.Name, "colliders and other unnamed meshes"), m.Cost)
		add(&l.materials, cmp.Or(n.materials[m.Material], describe(m.Material)), m.Cost)
	}
	for _, light := range drawn.Lights {
		add(&l.lights, n.light(light.Light), light.Cost)
	}
}
