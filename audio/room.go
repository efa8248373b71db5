package audio

import (
	"cmp"
	"errors"
	"slices"

	"github.com/takt3d/takt/audio/internal/mixer"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/systems"
)

// ReverbZone is a component that makes sounds at a place echo while the ears are inside its box. Where
// zones overlap, the smaller counts, so a cave can have a hall in it.
type ReverbZone struct {
	ecs.Presentation
	Size    geom.Vec3 `scene:"short"` // metres, about its entity
	Seconds float64   // for an echo to die away: 0.5 in a room, and 4 in a cathedral; 1.5 if zero
	Wet     float64   // the echo's level, up to 1; 0.4 if zero
	Damping float64   // from 0, bare stone, to 1, carpets
	Fade    float64   // the metres outside the box over which it ends; 2 if zero
}

// Validate refuses a zone with no size.
func (z *ReverbZone) Validate() error {
	if !(min(z.Size.X, z.Size.Y, z.Size.Z) > 0) || z.Seconds < 0 || z.Wet < 0 || z.Wet > 1 || z.Damping < 0 || z.Damping > 1 || z.Fade < 0 {
		return errors.New(`it needs a "size"; wet and damping go from 0 to 1, and seconds and fade cannot be negative`)
	}
	return nil
}

var zones = ecs.NewQuery1(ecs.Read[ReverbZone]())

type nearZone struct {
	mixer.Room
	volume, weight float64
}

// maxEcho is in seconds.
const maxEcho = 20

// room blends the zones around the first ear, the smallest last.
func (e *engine) room(w *ecs.World) mixer.Room {
	e.zones = e.zones[:0]
	zones.Each(w, func(entity ecs.Entity, z *ReverbZone) {
		place := systems.Drawn(w, entity)
		size := z.Size.Mul(place.Scale).Abs()
		outside := place.Pose().Unapply(e.ears[0].position).Abs().Sub(size.Scale(0.5)).Max(geom.Vec3{}).Len()
		if weight := 1 - outside/cmp.Or(z.Fade, 2); weight > 0 {
			room := mixer.Room{Seconds: within(cmp.Or(z.Seconds, 1.5), 0, maxEcho), Damping: within(z.Damping, 0, 1), Wet: within(cmp.Or(z.Wet, 0.4), 0, 1)}
			e.zones = append(e.zones, nearZone{room, size.X * size.Y * size.Z, min(weight, 1)})
		}
	})
	slices.SortStableFunc(e.zones, func(a, b nearZone) int { return cmp.Compare(b.volume, a.volume) })
	// Outside every zone nothing more is sent, and the last echo rings out as it was.
	e.echo.Wet = 0
	for i, z := range e.zones {
		if i == 0 {
			e.echo.Seconds, e.echo.Damping = z.Seconds, z.Damping
		}
		e.echo = mixer.Room{Seconds: geom.Lerp(e.echo.Seconds, z.Seconds, z.weight), Damping: geom.Lerp(e.echo.Damping, z.Damping, z.weight), Wet: geom.Lerp(e.echo.Wet, z.Wet, z.weight)}
	}
	return e.echo
}

const (
	// muffleTime is the seconds in which a sound makes most of its change, as a wall comes between.
	muffleTime = 0.1
	// muffledGain is what is left of a hidden sound's low notes.
	muffledGain = 0.5
	// clearance is the metres around a sound in which a collider is taken for its source, or the floor that it struck.
	clearance = 0.5
)

// hidden returns 1 if scenery lies between a sound and the nearest ear, and otherwise 0.
func (e *engine) hidden(p *playing) float64 {
	w := e.world
	if !p.Muffle || !p.placed || !systems.HasPhysics(w) {
		return 0
	}
	from := nearest(e.ears, p.position).position
	filter := systems.Filter{SkipDynamic: true, Skip: p.source, Accept: func(other ecs.Entity) bool { return !ecs.Has[systems.Character](w, other) }}
	if _, hit := systems.RayCast(w, geom.Ray{Origin: from, Direction: p.position.Sub(from)}, from.Dist(p.position)-clearance, filter); hit {
		return 1
	}
	return 0
}
