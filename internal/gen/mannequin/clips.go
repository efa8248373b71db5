package mannequin

import (
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// A stance is the joints' angles at one moment: about X (positive swings a hanging limb back), Y and Z.
type stance struct {
	angles map[string]geom.Vec3
	moves  map[string]geom.Vec3
}

func clips(m *assets.Model) []assets.Clip {
	return []assets.Clip{
		bake(m, "Idle", 2, func(t float64) stance { return gait(t, 0.03, 0.15) }),
		bake(m, "Walk", 1, func(t float64) stance { return gait(t, 0.45, 0.3) }),
		bake(m, "Run", 0.6, func(t float64) stance { return gait(t, 0.85, 1.3) }),
		bake(m, "Strike", 0.6, strike),
		bake(m, "Flinch", 0.4, func(t float64) stance {
			return stance{angles: map[string]geom.Vec3{"spine": {X: -0.5 * geom.Sin(math.Pi*t)}, "head": {X: -0.4 * geom.Sin(math.Pi*t)}}}
		}),
		bake(m, "Circle", 2, func(t float64) stance {
			s := gait(2*t, 0.45, 0.3)
			sin, cos := geom.Sincos(math.Pi / 2 * t)
			s.angles["root"], s.moves["root"] = geom.Vec3{Y: math.Pi / 2 * t}, geom.V(1-cos, 0, sin).Scale(2)
			return s
		}),
	}
}

// gait is a cycle that starts as the left leg passes the right.
func gait(t, stride, elbow float64) stance {
	s := stance{angles: map[string]geom.Vec3{}, moves: map[string]geom.Vec3{}}
	for i, side := range []string{".l", ".r"} {
		sin, cos := geom.Sincos(2 * math.Pi * (t + float64(float64(i)/2)))
		s.angles["upperleg"+side] = geom.Vec3{X: -stride * (sin + 0.25)}
		s.angles["lowerleg"+side] = geom.Vec3{X: stride * (float64(1.5*max(cos, 0)) + 0.35)}
		s.angles["upperarm"+side] = geom.Vec3{X: 0.8 * stride * sin, Z: 0.1 * float64(1-2*i)}
		s.angles["lowerarm"+side] = geom.Vec3{X: -elbow}
		s.angles["spine"] = geom.Vec3{X: 0.25 * stride * stride, Y: 0.2 * stride * sin}
		s.moves["hips"] = geom.Vec3{Y: -0.12 * stride * sin * sin}
	}
	return s
}

// strike winds up to the right, cuts across the front from 0.2 s to 0.35 s, and comes back.
func strike(t float64) stance {
	key := func(values ...float64) float64 {
		times := [...]float64{0, 0.33, 0.58, 1}
		i := 1
		for t > times[i] {
			i++
		}
		return geom.Lerp(values[i-1], values[i], (1-geom.Cos(math.Pi*(t-times[i-1])/(times[i]-times[i-1])))/2)
	}
	return stance{angles: map[string]geom.Vec3{
		"spine":      {Y: key(0, -0.7, 0.6, 0)},
		"upperarm.r": {X: key(0, -1.6, -1.3, -0.2), Y: key(0, -1, 0.6, 0)},
		"lowerarm.r": {X: key(-0.3, -0.5, -0.1, -0.3)},
		"hand.r":     {X: key(0, 1.6, 1.4, 0)},
	}}
}

// bake takes 30 keys a second of a stance, whose argument goes from 0 to 1.
func bake(m *assets.Model, name string, seconds float64, pose func(float64) stance) assets.Clip {
	clip, keys := assets.Clip{Name: name, Duration: seconds}, int(math.Round(seconds*30))
	for i, n := range m.Nodes {
		turn, move := assets.Track{Node: i, Property: assets.Rotation}, assets.Track{Node: i, Property: assets.Translation}
		for k := range keys + 1 {
			s, time := pose(float64(k)/float64(keys)), float32(seconds*float64(k)/float64(keys))
			if a, ok := s.angles[n.Name]; ok {
				q := geom.Euler(a.Y, a.X, a.Z)
				turn.Times, turn.Values = append(turn.Times, time), append(turn.Values, float32(q.X), float32(q.Y), float32(q.Z), float32(q.W))
			}
			if by, ok := s.moves[n.Name]; ok {
				p := n.Transform.Position.Add(by).Mgl()
				move.Times, move.Values = append(move.Times, time), append(move.Values, p[:]...)
			}
		}
		for _, t := range []assets.Track{turn, move} {
			if len(t.Times) > 0 {
				clip.Tracks = append(clip.Tracks, t)
			}
		}
	}
	return clip
}
