package codec

import (
	"math"
	"strconv"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
)

func init() {
	Define(func(r *Reader, v *geom.Vec2) { r.Numbers("[x, y]", &v.X, &v.Y) },
		func(w *Writer, v *geom.Vec2) { w.numbers(v.X, v.Y) })
	Define(func(r *Reader, v *geom.Vec3) { r.Numbers("[x, y, z]", &v.X, &v.Y, &v.Z) },
		func(w *Writer, v *geom.Vec3) { w.numbers(v.X, v.Y, v.Z) })
	Define(readRotation, func(w *Writer, q *geom.Quat) {
		if *q == (geom.Quat{}) {
			w.Raw("null")
		} else {
			w.numbers(q.X, q.Y, q.Z, q.W)
		}
	})
	Define(readColor, func(w *Writer, c *assets.Color) {
		w.List(4, func(i int) { w.Number(float64([4]float32{c.R, c.G, c.B, c.A}[i]), 32) })
	})
	Define(func(r *Reader, e *ecs.Entity) { *e = r.entity() }, func(w *Writer, e *ecs.Entity) { w.entity(*e) })
	Define(func(r *Reader, to *ecs.Relation) { *to = ecs.To(r.entity()) },
		func(w *Writer, to *ecs.Relation) { w.entity(to.Target()) })
	Define(readTimer, writeTimer)

	DeclareComponent("name", store.TypeOf[ecs.Name]())
	DeclareComponent("parent", store.TypeOf[ecs.Parent]())
}

// timerForm is an [ecs.Timer] in a file, which has no tick of its own to count from.
type timerForm struct {
	Ticks   uint64
	Elapsed int64
}

func readTimer(r *Reader, t *ecs.Timer) {
	var form timerForm
	Read(r, &form)
	if form.Ticks == 0 {
		*t = ecs.Timer{}
		return
	}
	*t = ecs.Timer{Start: r.Tick - uint64(form.Elapsed), Ticks: form.Ticks}
}

func writeTimer(w *Writer, t *ecs.Timer) {
	var form timerForm
	if t.Ticks > 0 {
		form = timerForm{t.Ticks, int64(w.World.Tick() - t.Start)}
	}
	Write(w, &form)
}

const (
	// unitSlack is how far from length 1 a rotation may be and still be read bit for bit.
	unitSlack = 1e-6
	// Between these lengths it is normalised, as people type [0, 1, 0, 1]. Beyond them it is a mistake.
	minRotation, maxRotation = 0.01, 4
)

func readRotation(r *Reader, q *geom.Quat) {
	at := r.Position()
	r.Numbers("[x, y, z, w]", &q.X, &q.Y, &q.Z, &q.W)
	switch length := q.Dot(*q); {
	case length < minRotation*minRotation:
		r.FailAt(at, "a rotation is a quaternion of length 1; no rotation is [0, 0, 0, 1]")
	case length > maxRotation*maxRotation:
		r.FailAt(at, "a rotation is a quaternion of length 1, not degrees; 90° about Y is [0, 0.707, 0, 0.707], the sine and cosine of half the angle")
	case math.Abs(length-1) > unitSlack:
		*q = q.Normalize()
	}
}

func readColor(r *Reader, c *assets.Color) {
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
	Read(r, &parts)
	if len(parts) != 3 && len(parts) != 4 {
		r.FailAt(at, `a colour is [r, g, b] or [r, g, b, a] in linear light, or "#rrggbb"`)
		return
	}
	parts = append(parts, 1)
	*c = assets.Color{R: parts[0], G: parts[1], B: parts[2], A: parts[3]}
}
