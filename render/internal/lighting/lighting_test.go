package lighting

import (
	"math"
	"slices"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// The lens is no input of FitCascades, so sweeping it cannot matter.
func TestShadowTexelsHoldStillAsTheCameraMovesAndTurns(t *testing.T) {
	const size, distance = 2048, 34 // the last cascade covers 40 m
	light := geom.V(0.48, -0.72, -0.5).Normalize()
	for _, origin := range []geom.Vec3{{}, geom.V(500, 0, 500), geom.V(-80_000, 0, 90_000)} {
		point := origin.Add(geom.V(1.234, 0.2, -0.777))
		var first [MaxCascades][2]float64
		for frame := range 720 {
			eye := origin.Add(geom.V(0.001*float64(frame), 1.7, 0))
			c := FitCascades(light, eye, geom.Euler(float64(frame)*geom.Degree/2, -0.2, 0).Rotate(geom.V(0, 0, -1)), distance, 4, size)
			if texel := 2 * c.Cubes[3].Radius / size; texel != 40.0/size {
				t.Fatalf("frame %d: a texel is %v m", frame, texel)
			}
			for i, cube := range c.Cubes {
				// As the GPU has it: float32, from the cube's centre.
				from := point.Sub(c.Origin(i)).Mgl()
				for k, axis := range []geom.Vec3{c.Right, c.Up} {
					texels := float64(from.Dot(axis.Mgl()) / float32(cube.Radius) * size / 2)
					if frame == 0 {
						first[i][k] = texels
					} else if drift := math.Remainder(texels-first[i][k], 1); math.Abs(drift) > 0.02 {
						t.Fatalf("at %v, frame %d, cascade %d: the point moved %v of a texel", origin, frame, i, drift)
					}
				}
			}
		}
	}
}

func TestAClusterListsEveryLightThatReachesIt(t *testing.T) {
	rand := geom.NewRand(3)
	between := func(low, high float64) float32 { return float32(rand.Range(low, high)) }
	for _, f := range []Frustum{{HalfX: 1, HalfY: 0.56}, {HalfX: 30, HalfY: 17, Orthographic: true}} {
		lights := make([]Sphere, 1000)
		for i := range lights {
			lights[i] = Sphere{between(-40, 40), between(-20, 20), between(-3, 60), between(0.5, 4)}
		}
		var c Clusters
		c.Assign(f, lights)
		listed, reached := 0, 0
		for range 3000 {
			x, y, depth := between(-1, 1), between(-1, 1), between(0.1, 70)
			list := c.Lights(int((x+1)/2*TilesX), int((y+1)/2*TilesY), c.Slice(depth))
			if x, y = x*f.HalfX, y*f.HalfY; !f.Orthographic {
				x, y = x*depth, y*depth
			}
			listed += len(list)
			for i, l := range lights {
				if geom.V(float64(l.X-x), float64(l.Y-y), float64(l.Depth-depth)).Len() < float64(l.Radius) {
					if reached++; !slices.Contains(list, uint32(i)) {
						t.Fatalf("light %v is missing at %v, %v, %v", l, x, y, depth)
					}
				}
			}
		}
		if reached == 0 || listed > 25*3000 {
			t.Errorf("%d lights were listed for the %d that reach", listed, reached)
		}
	}
}

func TestHarmonicsGiveTheCosineWeightedMeanOfTheMap(t *testing.T) {
	// Light that is linear in direction has an exact answer: its slope is scaled by 2/3.
	slope := geom.V(0.3, 0.5, -0.2)
	m := assets.NewImage(256, 128, assets.RGBFloat)
	for i := range 256 * 128 {
		down, round := (float64(i/256)+0.5)/128*math.Pi, ((float64(i%256)+0.5)/256-0.5)*2*math.Pi
		m.Floats[3*i] = float32(1 + slope.Dot(geom.V(math.Sin(down)*math.Sin(round), math.Cos(down), -math.Sin(down)*math.Cos(round))))
	}
	h := ImageHarmonics(m)
	for i, want := range [9]float64{0: 1, 1: slope.Y * 2 / 3, 3: slope.X * 2 / 3, 6: slope.Z * 2 / 3} {
		if math.Abs(float64(h[i][0])-want) > 0.002 {
			t.Errorf("term %d is %v, want %v", i, h[i][0], want)
		}
	}
}

func BenchmarkAssignAThousandLights(b *testing.B) {
	rand, lights := geom.NewRand(1), make([]Sphere, 1000)
	for i := range lights {
		depth := rand.Range(2, 80)
		lights[i] = Sphere{float32(rand.Range(-depth, depth)), float32(rand.Range(-depth, depth) / 2), float32(depth), 3}
	}
	var c Clusters
	for b.Loop() {
		c.Assign(Frustum{HalfX: 1, HalfY: 0.56}, lights)
	}
}
