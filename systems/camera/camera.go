package camera

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/display"
)

// Camera shows the world from its entity, along -Z, or along the entity's [Look]. The zero value is a
// 60° camera on the whole screen. While no camera is on, one is supplied that shows all that moves.
type Camera struct {
	ecs.Presentation
	assets.Lens
	Off      bool
	Order    int         // lower is drawn first
	Viewport draw.Rect   // a part of the screen, for split screens
	Layers   draw.Layers // what it sees
	// Stacked draws over the nearest ancestor's camera, or else the camera before it, with its own
	// depth and lens: for a weapon in first person.
	Stacked bool
	Target  *assets.Image // from assets.NewTarget, to draw into in place of the screen

	Exposure float64 // in stops
	ToneMap  draw.ToneMap
	Bloom    float64         // the share of light that spreads: 0.04 if zero, and none if negative
	Post     []draw.PostPass `json:"-"`
}

// Validate refuses a lens that cannot be.
func (c *Camera) Validate() error {
	switch {
	case c.FOV < 0 || c.FOV >= math.Pi:
		return errors.New("fov is in radians, between 0 and 3.14; 60° is 1.047")
	case c.Near < 0 || c.Far < 0 || c.Height < 0 || c.Far > 0 && c.Far <= c.Near:
		return errors.New("near, far and height cannot be negative, and far must be beyond near")
	}
	return nil
}

var (
	cameraType = store.TypeOf[Camera]()
	parentType = store.TypeOf[ecs.Parent]()
)

// viewer holds the scratch memory of cameras.
type viewer struct {
	order []placedCamera
	views []draw.View
}

// placedCamera is a camera, and the one that decides its place in the order: itself, or the one that it is stacked on.
type placedCamera struct {
	*Camera
	entity     store.Entity
	base       *Camera
	baseEntity store.Entity
}

func placeCamera(s *store.World, e store.Entity, c *Camera) placedCamera {
	for up := e; c.Stacked; {
		parent := (*ecs.Parent)(s.Raw(up, parentType))
		if parent == nil {
			break
		}
		up = store.Entity(parent.Target())
		if base := (*Camera)(s.Raw(up, cameraType)); base != nil && !base.Stacked {
			return placedCamera{c, e, base, up}
		}
	}
	return placedCamera{c, e, c, e}
}

// rank puts, at one Order, pictures before the screen that may show them, and stacked cameras last.
func (c *Camera) rank() int {
	switch {
	case c.Stacked:
		return 2
	case c.Target == nil:
		return 1
	}
	return 0
}

func compareCameras(a, b *Camera, ea, eb store.Entity) int {
	return cmp.Or(cmp.Compare(a.Order, b.Order), a.rank()-b.rank(), ea.Index()-eb.Index(), ea.Range()-eb.Range())
}

// AppendViews appends the views of the cameras that are on, in the order of drawing.
//
//prelude:omit
func AppendViews(w *ecs.World, views []draw.View) []draw.View {
	s := store.Of(w)
	column, entities := s.Presented(cameraType)
	cameras, v := store.Rows[Camera](column), store.Local[viewer](s)
	v.order = v.order[:0]
	for i := range cameras {
		if c := placeCamera(s, entities[i], &cameras[i]); !c.Off && !c.base.Off {
			v.order = append(v.order, c)
		}
	}
	slices.SortFunc(v.order, func(a, b placedCamera) int {
		return cmp.Or(compareCameras(a.base, b.base, a.baseEntity, b.baseEntity), a.rank()-b.rank(), compareCameras(a.Camera, b.Camera, a.entity, b.entity))
	})
	for _, c := range v.order {
		e := ecs.Entity(c.entity)
		drawn := display.Drawn(w, e)
		views = append(views, draw.View{
			Position: drawn.Position, Rotation: viewRotation(w, e, &drawn), Lens: c.Lens, Viewport: c.Viewport, Layers: c.Layers,
			Target: c.Target, Stacked: c.Stacked, Exposure: c.Exposure, ToneMap: c.ToneMap, Bloom: cmp.Or(c.Bloom, 0.04), Post: c.Post,
		})
	}
	return views
}

// screenViews returns the views that are on the screen and not stacked, the topmost last.
func screenViews(w *ecs.World) []draw.View {
	v := store.Local[viewer](store.Of(w))
	v.views = slices.DeleteFunc(AppendViews(w, v.views[:0]), func(v draw.View) bool { return v.Target != nil || v.Stacked })
	return v.views
}

// ViewAt returns the view that shows at a point of the screen, in logical pixels.
//
//prelude:omit
func ViewAt(w *ecs.World, at geom.Vec2) (draw.View, bool) {
	screen := ecs.Resource[display.Screen](w)
	for _, v := range slices.Backward(screenViews(w)) {
		r, x, y := v.Mended().Viewport, at.X/screen.Width, at.Y/screen.Height
		if x >= r.X && x <= r.X+r.Width && y >= r.Y && y <= r.Y+r.Height {
			return v, true
		}
	}
	return draw.View{}, false
}

// ScreenRay returns the ray through a point of the screen in logical pixels, such as the cursor, from
// the camera that shows there. It is false if none does.
func ScreenRay(w *ecs.World, at geom.Vec2) (geom.Ray, bool) {
	v, ok := ViewAt(w, at)
	screen := ecs.Resource[display.Screen](w)
	return v.Ray(at.X, at.Y, screen.Width, screen.Height), ok
}

// ScreenPoint returns where a camera shows a point of the world, in logical pixels, or false if it is
// behind. Camera 0 is the first on the screen, and a split screen has more.
func ScreenPoint(w *ecs.World, camera int, point geom.Vec3) (at geom.Vec2, ok bool) {
	if views, screen := screenViews(w), ecs.Resource[display.Screen](w); camera >= 0 && camera < len(views) {
		at.X, at.Y, ok = views[camera].Project(point, screen.Width, screen.Height)
	}
	return at, ok
}
