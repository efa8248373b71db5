package studio

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/editor/internal/thumbnail"
	"github.com/takt3d/takt/systems"
)

// pictures makes the browser's thumbnails, as they come into view and one in a frame.
type pictures struct {
	store   *assets.Store // of its own, so that a model that is only looked at is let go again
	drewOne bool
}

func (p *pictures) beginFrame() {
	p.store.Update()
	p.drewOne = false
}

// pictureOf returns nil until the picture is made, and for an asset that shows nothing.
func (p *pictures) pictureOf(e *Editor, a *asset) *assets.Image {
	if a.drawn || p.drewOne || e.screen.Headless || e.viewport.gesture != nil {
		return a.picture
	}
	var pieces []thumbnail.Piece
	if a.path == "" {
		pieces = e.piecesOf(a.text)
	} else {
		h := p.store.Model(a.path)
		if done, asked := p.store.Progress(); done < asked || h.Get() == nil && h.Err() == nil {
			return nil
		}
		pieces = appendModel(nil, h.Get(), -1, assets.Transform(systems.At(0, 0, 0)).Affine())
		defer p.store.Unload(a.path)
	}
	a.picture, a.drawn, p.drewOne = thumbnail.Draw(pieces, int(math.Ceil(thumbnailSize*e.pixelScale()))), true, true
	return a.picture
}

func appendModel(pieces []thumbnail.Piece, model *assets.Model, only int, at assets.Affine) []thumbnail.Piece {
	if model != nil {
		model.EachPart(func(node int, part assets.Part, own *assets.Affine) {
			if only < 0 || node == only {
				pieces = append(pieces, thumbnail.Piece{Part: part, At: pick(only < 0, at.Mul(own), at)})
			}
		})
	}
	return pieces
}

// piecesOf returns what an entity would draw, by putting it in the level for a moment.
func (e *Editor) piecesOf(text string) (pieces []thumbnail.Piece) {
	l, w := e.level, e.level.World
	root := w.Spawn()
	defer l.Draft.Remove(w, root)
	_, _ = l.Draft.Put(w, root, text) // whatever can be read is shown
	l.AwaitModels()
	for all := []ecs.Entity{root}; len(all) > 0; all = append(all[1:], w.Children(all[0])...) {
		at := assets.Transform(systems.WorldTransform(w, all[0])).Affine()
		model, node := l.ModelOf(all[0])
		pieces = appendModel(pieces, model, node, at)
		collider, solid := ecs.Try[systems.Collider](w, all[0])
		paint, painted := ecs.Try[systems.Material](w, all[0])
		if solid && !ecs.Has[systems.Model](w, all[0]) {
			pieces = append(pieces, shapePiece(collider, pick(painted, paint.Color, pick(collider.Sensor, sensorColor, assets.White)), at))
		}
	}
	return pieces
}

func shapePiece(c systems.Collider, color assets.Color, at assets.Affine) thumbnail.Piece {
	corners, _ := c.Shape.Triangulate()
	mesh := &assets.Mesh{Positions: make([]mgl32.Vec3, len(corners))}
	for i, corner := range corners {
		mesh.Positions[i] = c.Offset.Add(c.Rotation.Normalize().Rotate(corner)).Mgl()
	}
	return thumbnail.Piece{Part: assets.Part{Mesh: mesh, Material: assets.NewMaterial(color)}, At: at}
}
