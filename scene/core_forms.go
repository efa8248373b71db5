package scene

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/jsonc"
	"github.com/takt3d/takt/internal/base/suggest"
	"github.com/takt3d/takt/systems"
)

// Files initialise in the order of their names, so these components are written first.
func init() {
	defineCodec(func(r *reader, v *geom.Vec2) { r.numbers("[x, y]", &v.X, &v.Y) },
		func(w *writer, v *geom.Vec2) { w.numbers(v.X, v.Y) })
	defineCodec(func(r *reader, v *geom.Vec3) { r.numbers("[x, y, z]", &v.X, &v.Y, &v.Z) },
		func(w *writer, v *geom.Vec3) { w.numbers(v.X, v.Y, v.Z) })
	defineCodec(readRotation, func(w *writer, q *geom.Quat) {
		if *q == (geom.Quat{}) {
			w.raw("null")
		} else {
			w.numbers(q.X, q.Y, q.Z, q.W)
		}
	})
	defineCodec(readColor, func(w *writer, c *assets.Color) {
		w.list(4, func(i int) { w.number(float64([4]float32{c.R, c.G, c.B, c.A}[i]), 32) })
	})
	defineCodec(func(r *reader, e *ecs.Entity) { *e = r.entity() }, func(w *writer, e *ecs.Entity) { w.entity(*e) })
	defineCodec(func(r *reader, to *ecs.Relation) { *to = ecs.To(r.entity()) },
		func(w *writer, to *ecs.Relation) { w.entity(to.Target()) })
	defineCodec(readTimer, writeTimer)
	defineEnum[systems.SmoothingMode]("interpolated", "stepped", "extrapolated")

	defineComponent[ecs.Name]("name")
	defineComponent[ecs.Parent]("parent")
	defineComponent[systems.Transform]("transform")
	defineComponent[systems.Smoothing]("smoothing")
	defineComponent[systems.Lifetime]("lifetime")
	defineComponent[systems.Spawner]("spawner")
	defineComponent[systems.Look]("look")

	entityChecks = append(entityChecks, func(r *reader, p *parts) {
		if s := part[systems.Spawner](p); s != nil {
			r.prefab(s.Prefab)
		}
	})
}

// defineEnum gives names to the values 0, 1, 2... of a type.
func defineEnum[T ~uint8 | ~int](names ...string) {
	defineCodec(func(r *reader, v *T) {
		at, name := r.Position(), r.Text()
		i := slices.IndexFunc(names, func(known string) bool { return jsonc.Is(strings.TrimSpace(name), known) })
		if i < 0 {
			r.FailAt(at, "unknown value %.40q; the nearest of %s is %q", name, strings.Join(names, ", "), suggest.Nearest(name, names))
		}
		*v = T(max(i, 0))
	}, func(w *writer, v *T) {
		if int(*v) < 0 || int(*v) >= len(names) {
			w.failf("%d is no %s", *v, reflect.TypeFor[T]())
			return
		}
		w.text(names[*v])
	})
}

// timerForm is an [ecs.Timer] in a file, which has no tick of its own to count from.
type timerForm struct {
	Ticks   uint64
	Elapsed int64
}

func readTimer(r *reader, t *ecs.Timer) {
	var form timerForm
	if read(r, &form); form.Ticks == 0 {
		*t = ecs.Timer{}
		return
	}
	*t = ecs.Timer{Start: r.tick - uint64(form.Elapsed), Ticks: form.Ticks}
}

func writeTimer(w *writer, t *ecs.Timer) {
	var form timerForm
	if t.Ticks > 0 {
		form = timerForm{t.Ticks, int64(w.world.Tick() - t.Start)}
	}
	write(w, &form)
}

const (
	// unitSlack is how far from length 1 a rotation may be and still be read bit for bit.
	unitSlack = 1e-6
	// Between these lengths it is normalised, as people type [0, 1, 0, 1]. Beyond them it is a mistake.
	minRotation, maxRotation = 0.01, 4
)

func readRotation(r *reader, q *geom.Quat) {
	at := r.Position()
	r.numbers("[x, y, z, w]", &q.X, &q.Y, &q.Z, &q.W)
	switch length := q.Dot(*q); {
	case length < minRotation*minRotation:
		r.FailAt(at, "a rotation is a quaternion of length 1; no rotation is [0, 0, 0, 1]")
	case length > maxRotation*maxRotation:
		r.FailAt(at, "a rotation is a quaternion of length 1, not degrees; 90° about Y is [0, 0.707, 0, 0.707], the sine and cosine of half the angle")
	case math.Abs(length-1) > unitSlack:
		*q = q.Normalize()
	}
}

func readColor(r *reader, c *assets.Color) {
	at := r.Position()
	if r.Peek() == '"' {
		digits, marked := strings.CutPrefix(r.Text(), "#")
		if len(digits) == 6 {
			digits += "ff"
		}
		n, err := strconv.ParseUint(digits, 16, 32)
		if !marked || len(digits) != 8 || err != nil {
			r.FailAt(at, `a colour in text is "#rrggbb" or "#rrggbbaa"`)
		}
		*c = assets.FromSRGB([4]uint8{uint8(n >> 24), uint8(n >> 16), uint8(n >> 8), uint8(n)})
		return
	}
	var parts []float32
	read(r, &parts)
	if len(parts) != 3 && len(parts) != 4 {
		r.FailAt(at, `a colour is [r, g, b] or [r, g, b, a] in linear light, or "#rrggbb"`)
		return
	}
	parts = append(parts, 1)
	*c = assets.Color{R: parts[0], G: parts[1], B: parts[2], A: parts[3]}
}
