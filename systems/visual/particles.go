package visual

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
	"github.com/takt3d/takt/systems/internal/history"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/transform"
)

// Emitter releases particles from where its entity is drawn, spread evenly along its path whatever
// the tick and frame rates. Particles are for show, follow the game's clock, and outlive the emitter.
// [Particles] adds curves, flipbooks, timed bursts, stretching and soft edges.
type Emitter struct {
	ecs.Presentation
	Rate  float64 // particles a second
	Burst int     // particles released at once, when the emitter appears or Take changes
	Take  int
	Max   int // alive at once; 10,000 if zero

	Lifetime float64   // seconds; 1 if zero
	Radius   float64   // of the ball in which they start
	Velocity geom.Vec3 // in the entity's space
	Spread   float64   // metres a second, added in a random direction
	Gravity  geom.Vec3 // in the world
	Drag     float64   // per second
	Spin     float64   // radians a second, at most, either way
	Vary     float64   // from 0 to 1: how much lifetimes and sizes differ
	Local    bool      // they move with the entity, rather than stay in the world

	Size, EndSize   float64      // metres; 0.2 if both are zero
	Color, EndColor assets.Color // white if zero; and Color, faded out, if zero
	Texture         string       `scene:"path"` // a soft disc if there is none
	Image           *assets.Image
	Additive        bool
}

// maxParticles bounds one emitter.
const maxParticles = 1 << 20

// Validate refuses negative amounts.
func (e *Emitter) Validate() error {
	if min(e.Rate, e.Lifetime, e.Size, e.EndSize, e.Drag, float64(e.Burst), float64(e.Max)) < 0 || e.Max > maxParticles {
		return errors.New("rate, burst, lifetime, size, endSize and drag cannot be negative, and max goes from 0 to 1048576")
	}
	return nil
}

var emitterType = store.TypeOf[Emitter]()

// particle holds only its start: where it is now follows in closed form, so the frame rate cannot matter.
type particle struct {
	position, velocity geom.Vec3
	born               float64
	life, scale        float32
	angle, spin        float32
	random             float32 // from 0 to 1
}

// plume is the particles of one emitter.
type plume struct {
	entity     store.Entity
	emitter    Emitter
	style      Particles
	styled     bool
	began, age float64 // of the emitter, for bursts
	layers     draw.Layers
	at         transform.Transform
	owed       float64 // the fraction of a particle left over
	seen       uint64  // the last frame in which the emitter existed
	particles  []particle
}

type plumes struct {
	all, spare []*plume
	byEntity   store.ByIndex[*plume]
	frame      uint64
	time       float64
	rand       geom.Rand
}

func emitParticles(w *ecs.World, list *draw.List) {
	s := store.Of(w)
	ps, now := store.Local[plumes](s), w.Time()
	dt := max(0, now-ps.time)
	ps.frame, ps.time = ps.frame+1, now
	column, entities := s.Presented(emitterType)
	for i, e := range entities {
		emitter, at, visibility := (*Emitter)(column.At(i)), display.Drawn(w, ecs.Entity(e)), visibilityOf(s, e)
		p, fresh := ps.plumeOf(e)
		burst := fresh || p.emitter.Take != emitter.Take
		if fresh || p.at.Position.Dist(at.Position) > history.JumpSpeed*dt || wasTeleported(w, ecs.Entity(e)) {
			p.at = at
		}
		p.emitter, p.layers, p.seen = *emitter, visibility.Layers, ps.frame
		style := (*Particles)(s.Raw(e, particlesType))
		p.styled = style != nil
		p.style.copyFrom(style)
		if burst {
			p.began, p.age = now, -1
		}
		if !visibility.Hidden && !fresh {
			p.stream(&ps.rand, at, now, dt)
		}
		for n := 0; burst && !visibility.Hidden && n < min(emitter.Burst, maxParticles); n++ {
			p.release(&ps.rand, at, now)
		}
		p.at = at
		if p.releaseBursts(&ps.rand, now, visibility.Hidden) {
			ecs.Resource[display.Screen](w).Redraw = true
		}
	}
	ps.all = slices.DeleteFunc(ps.all, func(p *plume) bool {
		p.draw(w, list, now)
		if p.seen == ps.frame || len(p.particles) > 0 {
			return false
		}
		*p = plume{particles: p.particles, style: p.style}
		ps.spare = append(ps.spare, p)
		return true
	})
}

// wasTeleported reports whether an entity or an ancestor has jumped since the previous frame.
func wasTeleported(w *ecs.World, e ecs.Entity) bool {
	for jump := range ecs.Events[transform.Teleported](w) {
		for up := e; up != 0; {
			if up == jump.Entity {
				return true
			}
			parent, _ := ecs.Try[ecs.Parent](w, up)
			up = parent.Target()
		}
	}
	return false
}

func (ps *plumes) plumeOf(e store.Entity) (p *plume, fresh bool) {
	slot := ps.byEntity.At(e)
	p = *slot
	if p != nil && p.entity == e && p.seen == ps.frame-1 {
		return p, false
	}
	if n := len(ps.spare); n > 0 {
		p, ps.spare = ps.spare[n-1], ps.spare[:n-1]
	} else {
		p = &plume{}
	}
	p.entity, *slot, ps.all = e, p, append(ps.all, p)
	return p, true
}

// stream releases each particle of the last dt seconds at its own moment, and so at its own place.
func (p *plume) stream(rand *geom.Rand, to transform.Transform, now, dt float64) {
	rate := p.emitter.Rate
	if !(rate > 0) || dt == 0 {
		return
	}
	due := p.owed + float64(rate*dt)
	count := math.Floor(due)
	p.owed = due - count
	// After a long gap, only the latest can still be alive.
	count = min(count, float64(rate*2*cmp.Or(p.emitter.Lifetime, 1))+1, float64(p.limit()))
	for n := int(count) - 1; n >= 0; n-- {
		ago := (p.owed + float64(n)) / rate
		p.release(rand, to.Lerp(p.at, min(ago/dt, 1)), now-ago)
	}
}

func (p *plume) limit() int { return min(cmp.Or(p.emitter.Max, 10000), maxParticles) }

func (p *plume) release(rand *geom.Rand, at transform.Transform, born float64) {
	e := &p.emitter
	if len(p.particles) >= p.limit() {
		return
	}
	inBall := func(radius float64) geom.Vec3 {
		if radius == 0 {
			return geom.Vec3{}
		}
		// The greatest of three draws is distributed as the cube root of one.
		return rand.Direction().Scale(radius * max(rand.Float64(), rand.Float64(), rand.Float64()))
	}
	vary := min(max(e.Vary, 0), 0.95)
	q := particle{
		position: inBall(e.Radius), velocity: e.Velocity.Add(inBall(e.Spread)), born: born,
		life: float32(cmp.Or(e.Lifetime, 1) * rand.Range(1-vary, 1+vary)), scale: float32(rand.Range(1-vary, 1+vary)),
	}
	if e.Spin != 0 {
		q.angle, q.spin = float32(rand.Range(0, 2*math.Pi)), float32(rand.Range(-e.Spin, e.Spin))
	}
	if p.style.Flipbook.Random {
		q.random = float32(rand.Float64())
	}
	if !e.Local {
		q.position, q.velocity = at.Apply(q.position), at.Rotation.Rotate(q.velocity)
	}
	p.particles = append(p.particles, q)
}

func (p *plume) draw(w *ecs.World, list *draw.List, now float64) {
	// One born in the future has been rewound past.
	p.particles = slices.DeleteFunc(p.particles, func(q particle) bool { return now-q.born >= float64(q.life) || q.born > now })
	if len(p.particles) == 0 {
		return
	}
	ecs.Resource[display.Screen](w).Redraw = true
	e := &p.emitter
	style := draw.ParticleStyle{Image: e.Image, Additive: e.Additive, Layers: p.layers}
	if style.Image == nil {
		style.Image = library.Of(w).Image(e.Texture)
	}
	if !p.styled {
		out := list.AddParticles(style, len(p.particles))
		for i := range out {
			out[i] = p.look(&p.particles[i], now)
		}
		return
	}
	s := &p.style
	out := list.AddSprites(draw.SpriteStyle{ParticleStyle: style, Columns: s.Flipbook.Columns, Rows: s.Flipbook.Rows, Soft: float32(s.Soft)}, len(p.particles))
	for i := range out {
		q := &p.particles[i]
		age := now - q.born
		out[i] = draw.Sprite{Particle: p.look(q, now), Frame: s.Flipbook.frame(age, age/float64(q.life), q.random)}
		if s.Stretch > 0 {
			// The streak is the way that it has just come, so it never reaches behind the emitter.
			tail := p.positionAt(q, max(age-s.Stretch, 0))
			out[i].Stretch, out[i].Position = out[i].Position.Sub(tail), out[i].Position.Lerp(tail, 0.5)
		}
	}
}

func (p *plume) positionAt(q *particle, age float64) geom.Vec3 {
	e := &p.emitter
	coasted, fallen := age, age*age/2
	if e.Drag > 1e-4 {
		coasted = (1 - geom.Exp(-e.Drag*age)) / e.Drag
		fallen = (age - coasted) / e.Drag
	}
	position := q.position.AddScaled(q.velocity, coasted)
	if e.Local {
		position = p.at.Apply(position)
	}
	return position.AddScaled(e.Gravity, fallen)
}

// look returns a particle as it is now.
func (p *plume) look(q *particle, now float64) draw.Particle {
	e, age := &p.emitter, now-q.born
	through := age / float64(q.life)
	size, color := geom.Lerp(e.Size, e.EndSize, through), e.Color.Or(assets.White)
	if keys := p.style.Sizes; len(keys) > 0 {
		from, to, fraction := between(keys, SizeKey.at, through)
		size = geom.Lerp(from.Size, to.Size, fraction)
	} else if e.Size == 0 && e.EndSize == 0 {
		size = 0.2
	}
	if keys := p.style.Colors; len(keys) > 0 {
		from, to, fraction := between(keys, ColorKey.at, through)
		color = from.Color.Lerp(to.Color, float32(fraction))
	} else {
		color = color.Lerp(e.EndColor.Or(color.WithAlpha(0)), float32(through))
	}
	return draw.Particle{Position: p.positionAt(q, age), Size: float32(size) * q.scale, Rotation: q.angle + float32(q.spin*float32(age)), Color: color}
}
