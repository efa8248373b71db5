package lighting

import (
	"math"
	"math/bits"
	"sync"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// Harmonics is the light that a white matte surface returns, as a polynomial in its normal, with
// the terms 1, y, y², x, xy, xz, z, zy and x² - z² (Ramamoorthi and Hanrahan 2001).
type Harmonics [9][4]float32

// add gathers the light from one direction, over the given solid angle.
func (h *Harmonics) add(d geom.Vec3, light assets.Color, angle float64) {
	// Each band's share of the clamped cosine, times (2l + 1) / 4π.
	const band0, band1, band2 = 1 / (4 * math.Pi), 2 / (4 * math.Pi), 1.25 / (4 * math.Pi)
	zonal := band2 * (3*d.Y*d.Y - 1) / 4
	for i, weight := range [9]float64{
		band0 - zonal, band1 * d.Y, 3 * zonal,
		band1 * d.X, 3 * band2 * d.X * d.Y, 3 * band2 * d.X * d.Z,
		band1 * d.Z, 3 * band2 * d.Z * d.Y, 0.75 * band2 * (d.X*d.X - d.Z*d.Z),
	} {
		w := float32(weight * angle)
		h[i][0] += light.R * w
		h[i][1] += light.G * w
		h[i][2] += light.B * w
	}
}

// Scale returns the harmonics of light that is k times as bright.
func (h Harmonics) Scale(k float32) Harmonics {
	for i := range h {
		h[i] = [4]float32{h[i][0] * k, h[i][1] * k, h[i][2] * k}
	}
	return h
}

// SkyHarmonics integrates the built-in sky. Only its first three terms mean anything.
func SkyHarmonics(zenith, horizon, ground assets.Color) Harmonics {
	const rings = 64
	var h Harmonics
	for i := range rings {
		y := (float64(i)+0.5)*2/rings - 1
		haze := float32(1 - math.Abs(y))
		haze *= haze * haze * haze
		light := zenith.Lerp(horizon, haze)
		if y < 0 {
			light = ground.Lerp(horizon, haze*haze)
		}
		// Clouds and bounces, which the gradient lacks, make real shade far less blue than the sky.
		grey := 0.2126*light.R + 0.7152*light.G + 0.0722*light.B
		h.add(geom.Vec3{Y: y}, light.Lerp(assets.RGB(grey, grey, grey), 0.65), 4*math.Pi/rings)
	}
	return h
}

// ImageHarmonics integrates an equirectangular map. It reads every pixel, so a small sun counts.
func ImageHarmonics(m *assets.Image) Harmonics {
	var h Harmonics
	if m.Format != assets.RGBFloat && m.Format != assets.RGBA8 {
		return h
	}
	const columns, rows = 128, 64
	for row := range rows {
		top, bottom := math.Cos(math.Pi*float64(row)/rows), math.Cos(math.Pi*float64(row+1)/rows)
		y := (top + bottom) / 2
		y0 := row * m.Height / rows
		for column := range columns {
			x0 := column * m.Width / columns
			mean := meanColor(m, x0, y0, max(x0+1, (column+1)*m.Width/columns), max(y0+1, (row+1)*m.Height/rows))
			sin, cos := math.Sincos(2 * math.Pi * ((float64(column)+0.5)/columns - 0.5))
			across := math.Sqrt(1 - y*y)
			h.add(geom.V(across*sin, y, -across*cos), mean, (top-bottom)*2*math.Pi/columns)
		}
	}
	return h
}

func meanColor(m *assets.Image, x0, y0, x1, y1 int) (sum assets.Color) {
	for y := y0; y < y1; y++ {
		for i := y*m.Width + x0; i < y*m.Width+x1; i++ {
			var c assets.Color
			if m.Format == assets.RGBFloat {
				c = assets.RGB(m.Floats[3*i], m.Floats[3*i+1], m.Floats[3*i+2])
			} else {
				c = assets.FromSRGB([4]uint8(m.Pix[4*i:]))
			}
			sum.R, sum.G, sum.B = sum.R+c.R, sum.G+c.G, sum.B+c.B
		}
	}
	return sum.Scale(1 / float32((x1-x0)*(y1-y0)))
}

// TableSide is the width and height of SpecularTable.
const TableSide = 32

// SpecularTable holds, by the square root of the view's cosine (across) and roughness (down), the
// scale and bias that turn facing reflectance into directional albedo (Karis 2013).
var SpecularTable = sync.OnceValue(func() [][2]float32 {
	const samples = 256
	table := make([][2]float32, TableSide*TableSide)
	for row := range TableSide {
		a2 := math.Pow(max(float64(row)/(TableSide-1), 0.045), 4)
		for i := range uint32(samples) {
			u := (float64(i) + 0.5) / samples
			hz := math.Sqrt((1 - u) / (1 + (a2-1)*u))
			hx := math.Sqrt(1-hz*hz) * math.Cos(math.Pi*(float64(bits.Reverse32(i))/(1<<32)+0.5/samples))
			for column := range TableSide {
				nv := max(float64(column*column)/((TableSide-1)*(TableSide-1)), 1e-3)
				vh := math.Sqrt(1-nv*nv)*hx + nv*hz
				nl := 2*vh*hz - nv
				if nl <= 0 {
					continue
				}
				masking := nl*math.Sqrt(nv*nv*(1-a2)+a2) + nv*math.Sqrt(nl*nl*(1-a2)+a2)
				weight, edge := 2*nl*vh/(hz*masking*samples), 1-vh
				edge *= edge * edge * edge * edge
				table[row*TableSide+column][0] += float32(weight * (1 - edge))
				table[row*TableSide+column][1] += float32(weight * edge)
			}
		}
	}
	return table
})
