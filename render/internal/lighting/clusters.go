package lighting

import (
	"math"
	"slices"
)

// The grid of clusters: tiles of the screen, in slices of depth. The shaders have the same numbers.
const (
	TilesX       = 16
	TilesY       = 9
	Slices       = 24
	clusterCount = TilesX * TilesY * Slices
	// MaxPerCluster lights reach one cluster; later ones are dropped there.
	MaxPerCluster = 1<<countBits - 1
	countBits     = 10
)

// Sphere bounds a light in view space, with Depth along the view.
type Sphere struct{ X, Y, Depth, Radius float32 }

// Frustum is the shape of a view.
type Frustum struct {
	HalfX, HalfY float32 // in perspective, at 1 m
	Orthographic bool
}

// Clusters lists the lights that reach each cell of a view.
type Clusters struct {
	// Data holds each cluster's (first << 10 | count), and then the lists that they point to.
	Data []uint32
	// A depth lies in slice log2(depth)*Scale + Offset, clamped to the grid.
	Scale, Offset float32

	spans []span
}

// span is the tiles of one slice that one light reaches.
type span struct {
	light                 uint32
	slice, x0, x1, y0, y1 uint8
}

// Assign fills the clusters. The slices span only the depths at which there are lights.
func (c *Clusters) Assign(f Frustum, lights []Sphere) {
	var near, far float32 = math.MaxFloat32, 0
	for _, s := range lights {
		near, far = min(near, s.Depth-s.Radius), max(far, s.Depth+s.Radius)
	}
	near = min(max(near, far/200, 0.01), 1e9)
	far = max(far, 2*near)
	// The last slice lies beyond every light.
	c.Scale = (Slices - 1) / log2(far/near)
	c.Offset = -log2(near) * c.Scale
	var edges [Slices + 1]float32
	for i := 1; i <= Slices; i++ {
		edges[i] = float32(math.Exp2(float64((float32(i) - c.Offset) / c.Scale)))
	}

	c.spans = c.spans[:0]
	for i, s := range lights {
		for slice := c.Slice(s.Depth - s.Radius); slice <= c.Slice(s.Depth+s.Radius); slice++ {
			from, to := max(edges[slice], s.Depth-s.Radius, 1e-4), min(edges[slice+1], s.Depth+s.Radius)
			// Within the slice the sphere is no wider than its widest cut.
			gap := max(from-s.Depth, s.Depth-to, 0)
			radius := float32(math.Sqrt(float64(max(s.Radius*s.Radius-gap*gap, 0))))
			if f.Orthographic {
				from, to = 1, 1
			}
			x0, x1 := tileRange(s.X, radius, from*f.HalfX, to*f.HalfX, TilesX)
			y0, y1 := tileRange(s.Y, radius, from*f.HalfY, to*f.HalfY, TilesY)
			c.spans = append(c.spans, span{uint32(i), uint8(slice), x0, x1, y0, y1})
		}
	}
	c.fill()
}

// Slice returns the slice that holds a depth.
func (c *Clusters) Slice(depth float32) int {
	return int(min(max(log2(max(depth, 1e-6))*c.Scale+c.Offset, 0), Slices-1))
}

// tileRange returns the tiles [first, end) that centre ± radius covers at any half width from near to far.
func tileRange(centre, radius, near, far, tiles float32) (first, end uint8) {
	low, high := min((centre-radius)/near, (centre-radius)/far), max((centre+radius)/near, (centre+radius)/far)
	if !(low < 1 && high > -1) {
		return 0, 0
	}
	return uint8(max((low+1)/2*tiles, 0)), uint8(min((high+1)/2*tiles+1, tiles))
}

func (c *Clusters) fill() {
	c.Data = slices.Grow(c.Data[:0], clusterCount)[:clusterCount]
	clear(c.Data)
	for _, s := range c.spans {
		for y := s.y0; y < s.y1; y++ {
			row := c.Data[(int(s.slice)*TilesY+int(y))*TilesX:]
			for x := s.x0; x < s.x1; x++ {
				row[x]++
			}
		}
	}
	total := uint32(clusterCount)
	for i, count := range c.Data {
		c.Data[i] = total << countBits
		total += min(count, MaxPerCluster)
	}
	c.Data = slices.Grow(c.Data, int(total)-clusterCount)[:total]
	for _, s := range c.spans {
		for y := s.y0; y < s.y1; y++ {
			row := c.Data[(int(s.slice)*TilesY+int(y))*TilesX:]
			for x := s.x0; x < s.x1; x++ {
				if count := row[x] & MaxPerCluster; count < MaxPerCluster {
					c.Data[row[x]>>countBits+count] = s.light
					row[x]++
				}
			}
		}
	}
}

// Lights returns the list of one cluster.
func (c *Clusters) Lights(x, y, slice int) []uint32 {
	header := c.Data[(slice*TilesY+y)*TilesX+x]
	return c.Data[header>>countBits:][:header&MaxPerCluster]
}

func log2(v float32) float32 { return float32(math.Log2(float64(v))) }
