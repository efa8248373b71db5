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
	"github.com/takt3d/takt/systems/internal/history"
)

// Trail leaves a ribbon behind where its entity is drawn, as behind an arrow or a blade. It follows
// the game's clock, breaks at a teleport, and outlives the entity.
type Trail struct {
	ecs.Presentation
	Seconds         float64      // that a point lasts; 0.5 if zero
	Width, EndWidth float64      // metres; 0.2, narrowing to nothing, if both are zero
	Color, EndColor assets.Color // white if zero; and Color, faded out, if zero
	// Across, in the entity's space, is the direction of the width, such as the length of a blade.
	// Zero turns the ribbon to face the camera.
	Across   geom.Vec3
	Texture  string `scene:"path"` // its left edge is at the entity
	Image    *assets.Image
	Additive bool
	Soft     float64 // metres over which it fades in front of a surface
	Off      bool    // it adds no more, and what is there dies away
}

// Validate refuses negative amounts.
func (t *Trail) Validate() error {
	return refuseIf(min(t.Seconds, t.Width, t.EndWidth, t.Soft) < 0, "seconds, width, endWidth and soft cannot be negative")
}

var trailType = store.TypeOf[Trail]()

// trailPoints is how many points a trail's time is divided into at most, whatever the frame rate.
const trailPoints = 128

type trailPoint struct {
	position, across geom.Vec3
	time             float64
}

// ribbon is one unbroken stretch of a trail.
type ribbon struct {
	entity store.Entity
	trail  Trail
	layers draw.Layers
	seen   uint64       // the last frame in which it was fed
	points []trailPoint // the oldest first
}

type ribbons struct {
	all, spare []*ribbon
	byEntity   store.ByIndex[*ribbon]
	frame      uint64
	time       float64
}

func extractTrails(w *ecs.World, list *draw.List) {
	s := store.Of(w)
	rs, now := store.Local[ribbons](s), w.Time()
	dt := now - rs.time
	rs.frame, rs.time = rs.frame+1, now
	column, entities := s.Presented(trailType)
	for i, e := range entities {
		trail, visibility := (*Trail)(column.At(i)), visibilityOf(s, e)
		if trail.Off || visibility.Hidden {
			continue
		}
		at, slot := display.Drawn(w, ecs.Entity(e)), rs.byEntity.At(e)
		r := *slot
		if r == nil || r.entity != e || r.seen != rs.frame-1 || dt < 0 || wasTeleported(w, ecs.Entity(e)) ||
			dt > 0 && r.points[len(r.points)-1].position.Dist(at.Position) > history.JumpSpeed*dt {
			r = rs.start(e)
			*slot = r
		}
		r.trail, r.layers, r.seen = *trail, visibility.Layers, rs.frame
		r.add(trailPoint{at.Position, at.Rotation.Rotate(trail.Across), now})
	}
	rs.all = slices.DeleteFunc(rs.all, func(r *ribbon) bool {
		r.expire(now)
		r.draw(w, list, now)
		if len(r.points) > 0 {
			return false
		}
		*r = ribbon{points: r.points}
		rs.spare = append(rs.spare, r)
		return true
	})
}

func (rs *ribbons) start(e store.Entity) (r *ribbon) {
	if n := len(rs.spare); n > 0 {
		r, rs.spare = rs.spare[n-1], rs.spare[:n-1]
	} else {
		r = new(ribbon)
	}
	r.entity, rs.all = e, append(rs.all, r)
	return r
}

func (r *ribbon) seconds() float64 { return cmp.Or(max(r.trail.Seconds, 0), 0.5) }

// add moves the newest point, until it is far enough in time from the one before to be left behind.
func (r *ribbon) add(p trailPoint) {
	if n := len(r.points); n >= 2 && r.points[n-1].time-r.points[n-2].time < r.seconds()/trailPoints {
		r.points = r.points[:n-1]
	}
	r.points = append(r.points, p)
}

// expire keeps one point that is too old, towards which the tail is cut.
func (r *ribbon) expire(now float64) {
	for n := len(r.points); n > 0 && r.points[n-1].time > now; n-- { // rewound past
		r.points = r.points[:n-1]
	}
	alive := slices.IndexFunc(r.points, func(p trailPoint) bool { return now-p.time < r.seconds() })
	if alive < 0 {
		r.points = r.points[:0]
	} else if alive > 1 {
		r.points = slices.Delete(r.points, 0, alive-1)
	}
}

func (r *ribbon) draw(w *ecs.World, list *draw.List, now float64) {
	t := &r.trail
	picture, ready := pictureOf(w, t.Image, t.Texture)
	moved := func(p trailPoint) bool { return p.position != r.points[0].position || p.across != r.points[0].across }
	if !ready || !slices.ContainsFunc(r.points, moved) {
		return
	}
	ecs.Resource[display.Screen](w).Redraw = true
	width, color := t.Width, t.Color.Or(assets.White)
	if width == 0 && t.EndWidth == 0 {
		width = 0.2
	}
	style := draw.SpriteStyle{ParticleStyle: draw.ParticleStyle{Image: picture, Additive: t.Additive, Layers: r.layers}, Soft: float32(t.Soft)}
	out := list.AddRibbon(style, len(r.points))
	for i, p := range r.points {
		through := (now - p.time) / r.seconds()
		if through > 1 {
			next := r.points[i+1]
			p.position, through = p.position.Lerp(next.position, (now-r.seconds()-p.time)/(next.time-p.time)), 1
		}
		out[i] = draw.RibbonPoint{
			Position: p.position, Across: p.across, Width: float32(geom.Lerp(width, t.EndWidth, through)), U: float32(through),
			Color: color.Lerp(t.EndColor.Or(color.WithAlpha(0)), float32(through)),
		}
	}
}
