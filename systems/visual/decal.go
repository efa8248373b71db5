package visual

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/display"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/transform"
)

// Decal projects a picture, such as a scorch or a ring under a unit, down its entity's Y axis onto the
// opaque surfaces in a box. Skinned meshes do not take it. [OnSurface] places one where a ray has hit.
type Decal struct {
	ecs.Presentation
	Texture string `scene:"path,short"` // a disc if there is none
	Image   *assets.Image
	Size    geom.Vec3    // of the box, in metres; Y is how far it reaches. 1 where zero
	Color   assets.Color // white if zero
	Glow    assets.Color // light of its own
	Gloss   float32      // from 0, matte, to 1, as for a puddle
	Seconds float64      // after which it has faded away; 0 is for ever
	Order   int          // higher lies on top

	born    float64
	started bool
}

// Validate refuses amounts outside their range.
func (d *Decal) Validate() error {
	return refuseIf(min(d.Size.X, d.Size.Y, d.Size.Z, d.Seconds) < 0 || d.Gloss < 0 || d.Gloss > 1,
		"size and seconds cannot be negative, and gloss goes from 0 to 1")
}

// OnSurface returns a transform at a point whose Y axis is a surface's normal, as a [Decal] needs.
func OnSurface(point, normal geom.Vec3) transform.Transform {
	t := transform.AtPoint(point)
	t.Rotation = geom.RotationBetween(worldUp, normal)
	return t
}

var decalType = store.TypeOf[Decal]()

// decalFade is the last part of its time, over which a decal fades.
const decalFade = 0.25

// decalOrder is scratch memory for sorting.
type decalOrder struct{ rows []int }

func extractDecals(w *ecs.World, list *draw.List) {
	s := store.Of(w)
	column, entities := s.Presented(decalType)
	decals, order := store.Rows[Decal](column), store.Local[decalOrder](s)
	order.rows = order.rows[:0]
	for i := range decals {
		order.rows = append(order.rows, i)
		if d := &decals[i]; !d.started { // in place, since nothing follows this write
			d.born, d.started = w.Time(), true
		}
	}
	// Those with one picture come together, to share a draw call, and the newest lies on top.
	slices.SortFunc(order.rows, func(i, j int) int {
		a, b := &decals[i], &decals[j]
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.pictureName(), b.pictureName()), cmp.Compare(a.born, b.born), cmp.Compare(entities[i], entities[j]))
	})
	for _, i := range order.rows {
		d, e := &decals[i], entities[i]
		visibility, left := visibilityOf(s, e), 1.0
		if d.Seconds > 0 {
			left = min((1-(w.Time()-d.born)/d.Seconds)/decalFade, 1)
		}
		picture, ready := pictureOf(w, d.Image, d.Texture)
		if visibility.Hidden || left <= 0 || !ready {
			continue
		}
		if d.Seconds > 0 {
			ecs.Resource[display.Screen](w).Redraw = true
		}
		box, color := assets.Transform(display.Drawn(w, ecs.Entity(e))), d.Color.Or(assets.White)
		box.Scale = box.Scale.Mul(geom.V(cmp.Or(d.Size.X, 1), cmp.Or(d.Size.Y, 1), cmp.Or(d.Size.Z, 1)))
		color.A *= float32(left) * (1 - addEffects(s, e, draw.Effect{}).Fade)
		list.Decals = append(list.Decals, draw.Decal{
			Box: box.Affine(), Image: picture, Color: color, Glow: d.Glow, Roughness: 1 - d.Gloss, Layers: visibility.Layers,
		})
	}
}

func (d *Decal) pictureName() string {
	if d.Image != nil {
		return d.Image.Name
	}
	return d.Texture
}

// pictureOf returns an image, or else the file's. It is not ready while a file that is named has not loaded.
func pictureOf(w *ecs.World, picture *assets.Image, file string) (_ *assets.Image, ready bool) {
	if picture == nil {
		picture = library.Of(w).Image(file)
	}
	return picture, picture != nil || file == ""
}
