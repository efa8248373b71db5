package main

import (
	"maps"
	"math"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

// A pose turns bones by pitch, yaw and roll, in radians. A positive pitch swings a hanging limb forward, and leans
// the spine back. The entry "lift" moves the hips, in metres.
type pose map[string][3]float64

const (
	spine, head, hips, lift         = "spine", "head", "hips", "lift"
	armL, elbowL, armR, elbowR      = "upperarm.l", "lowerarm.l", "upperarm.r", "lowerarm.r"
	wrist, legL, kneeL, legR, kneeR = "hand.r", "upperleg.l", "lowerleg.l", "upperleg.r", "lowerleg.r"
)

func (p pose) and(more pose) pose {
	both := maps.Clone(p)
	maps.Copy(both, more)
	return both
}

var (
	ready = pose{
		lift: {0, -0.03}, spine: {-0.08}, armL: {0.2, 0, -0.25}, elbowL: {0.9}, armR: {0.05, 0, 0.25}, elbowR: {0.7}, wrist: {-0.3},
		legL: {0.3, 0, -0.08}, kneeL: {-0.35}, legR: {0, 0, 0.08}, kneeR: {-0.3},
	}
	lunge = ready.and(pose{lift: {0, -0.12}, legL: {0.8}, kneeL: {-0.8}, legR: {-0.45}, kneeR: {-0.4}})
)

type key struct {
	time float64
	pose pose
}

// eased joins keys with a slow start and end.
func eased(keys ...key) (seconds float64, sample func(t float64) pose) {
	return keys[len(keys)-1].time, func(t float64) pose {
		i := 1
		for i < len(keys)-1 && keys[i].time < t {
			i++
		}
		from, to, between := keys[i-1], keys[i], pose{}
		share := (t - from.time) / (to.time - from.time)
		share *= share * (3 - 2*share)
		for name := range from.pose.and(to.pose) {
			a, b := from.pose[name], to.pose[name]
			between[name] = [3]float64{geom.Lerp(a[0], b[0], share), geom.Lerp(a[1], b[1], share), geom.Lerp(a[2], b[2], share)}
		}
		return between
	}
}

// stride is a loop of two steps.
func stride(seconds, swing, lean float64) (float64, func(float64) pose) {
	return seconds, func(t float64) pose {
		sin, cos := geom.Sincos(2 * math.Pi * t / seconds)
		return ready.and(pose{
			lift: {0, swing * (0.1*math.Abs(sin) - 0.1)}, spine: {-lean, 0.25 * swing * sin}, head: {lean * 0.7, -0.2 * swing * sin},
			legL: {swing * (sin + 0.25)}, kneeL: {-swing * (0.9 + 0.8*cos)}, legR: {swing * (0.25 - sin)}, kneeR: {-swing * (0.9 - 0.8*cos)},
			armL: {-0.8 * swing * sin, 0, -0.25}, armR: {0.6 * swing * sin, 0, 0.3},
		})
	}
}

// sweep holds the sword out level, so far round to the left.
func sweep(yaw float64) pose {
	return lunge.and(pose{spine: {-0.2, 0.45 * yaw}, head: {0.15, -0.35 * yaw}, armR: {1.45, 0.7 * yaw}, elbowR: {0.1}, wrist: {-1.4}, armL: {-0.3, 0, -0.7}})
}

// lowSweep is a sweep that a giant can hit a hero with.
func lowSweep(yaw float64) pose {
	return sweep(yaw).and(pose{spine: {-0.3, 0.45 * yaw}, armR: {0.95, 0.7 * yaw}, wrist: {-0.95}})
}

func motion(name string) (seconds float64, sample func(t float64) pose) {
	overhead := ready.and(pose{spine: {0.35}, armR: {2.9, 0, -0.2}, armL: {2.9, 0, 0.2}, elbowR: {0.6}, elbowL: {0.6}, wrist: {-0.9}, lift: {0, 0.03}})
	struck := lunge.and(pose{lift: {0, -0.2}, spine: {-0.75}, head: {0.5}, armR: {1.5, 0.3}, armL: {1.5, -0.3}, elbowR: {}, elbowL: {}, wrist: {-1.05}})
	tucked := pose{
		lift: {0, -0.3}, spine: {-0.9}, head: {-0.5}, armL: {1}, armR: {1, 0, 0.3}, elbowL: {1.4}, elbowR: {1.4}, legL: {1.9}, legR: {1.9}, kneeL: {-2.2}, kneeR: {-2.2},
	}
	kneeling := ready.and(pose{lift: {0, -0.3}, spine: {-0.45}, legL: {1.5}, kneeL: {-1.5}, legR: {-0.1}, kneeR: {-1.5}, armL: {1.3}, elbowL: {0.2}})
	aiming := ready.and(pose{spine: {0, -0.7}, head: {0, 0.7}, armL: {1.55, 0.65}, elbowL: {}, armR: {1.5, 1.2}, elbowR: {0.2}})
	drawn := aiming.and(pose{armR: {1.3, -0.2}, elbowR: {1.2, 1.5}})
	hunched := lunge.and(pose{spine: {-0.7}, head: {-0.3}, armL: {0.9, 0, 0.3}, armR: {0.9, 0, -0.3}, elbowL: {1.5}, elbowR: {1.5}})
	roaring := ready.and(pose{spine: {0.45}, head: {0.4}, armL: {0, 0, -1.9}, armR: {0, 0, 1.9}, elbowL: {0.4}, elbowR: {0.4}})
	fullTurn := func(pitch, yaw float64) pose { return pose{hips: {2 * math.Pi * pitch, 2 * math.Pi * yaw}} }
	switch name {
	case "Idle":
		return eased(key{0, ready}, key{1.1, ready.and(pose{lift: {0, -0.05}, spine: {-0.14}, head: {0.06}, elbowR: {0.8}, elbowL: {1}})}, key{2.2, ready})
	case "Walk":
		return stride(0.8, 0.45, 0.1)
	case "Run":
		return stride(0.52, 0.9, 0.28)
	case "Kneel":
		return eased(key{0, kneeling}, key{0.4, kneeling.and(pose{spine: {-0.6}})}, key{0.8, kneeling})
	case "Roll":
		return eased(key{0, tucked.and(fullTurn(-0.05, 0))}, key{0.42, tucked.and(fullTurn(-0.97, 0))}, key{0.5, lunge.and(fullTurn(-1, 0))})
	case "Throw":
		return eased(key{0, lunge.and(pose{spine: {0.1, 0.5}, armL: {2.7}})}, key{0.1, lunge.and(pose{spine: {-0.35, -0.5}, armL: {1.3}, elbowL: {}})}, key{0.4, ready})
	case "Slash":
		return eased(key{0, sweep(-1.1)}, key{0.07, sweep(-1.5)}, key{0.25, sweep(1.3)}, key{0.45, sweep(1.1)})
	case "Backhand":
		return eased(key{0, sweep(1.2)}, key{0.07, sweep(1.5)}, key{0.25, sweep(-1.4)}, key{0.45, sweep(-1.2)})
	case "Whirl":
		return eased(key{0, sweep(-1.2)}, key{0.07, sweep(-1.4)}, key{0.47, sweep(0.6).and(fullTurn(0, 1))}, key{0.7, ready.and(fullTurn(0, 1))})
	case "Flinch":
		return eased(key{0, ready}, key{0.07, ready.and(pose{spine: {0.5}, head: {0.4}, armL: {0.6, 0, -0.9}, armR: {0.6, 0, 0.9}})}, key{0.4, ready})
	case "Swipe":
		raised := lowSweep(-1.6).and(pose{armR: {2.1, -1.2}})
		return eased(key{0, ready}, key{0.3, raised}, key{0.48, raised}, key{0.56, lowSweep(-1.3)}, key{0.74, lowSweep(1.3)}, key{1, ready})
	case "Shoot":
		return eased(key{0, ready}, key{0.15, aiming}, key{0.45, drawn}, key{0.6, drawn}, key{0.65, drawn.and(pose{elbowR: {0.4}})}, key{1, ready})
	case "Slam":
		return eased(key{0, ready}, key{0.35, overhead}, key{0.5, overhead}, key{0.6, struck}, key{0.8, struck}, key{1, ready})
	case "Roar":
		return eased(key{0, ready}, key{0.3, hunched}, key{0.5, hunched}, key{0.6, roaring}, key{0.85, roaring}, key{1, ready})
	}
	panic("there is no clip " + name)
}

// animate adds a clip in which a function poses the first so many nodes. Lift moves one of them.
func (s *sculpture) animate(name string, seconds float64, nodes, lifted int, sample func(t float64) pose) *sculpture {
	keys := int(min(seconds, 1)*30) + 1
	tracks := make([]assets.Track, nodes+1)
	for k := range keys + 1 {
		t := seconds * float64(k) / float64(keys)
		p := sample(t)
		add := func(track, node int, property assets.Property, values ...float64) {
			to := &tracks[track]
			to.Node, to.Property, to.Times = node, property, append(to.Times, float32(t))
			for _, v := range values {
				to.Values = append(to.Values, float32(v))
			}
		}
		for node := range nodes {
			angles := p[s.Nodes[node].Name]
			q := geom.AxisAngle(axisY, angles[1]).Mul(geom.AxisAngle(axisX, angles[0])).Mul(geom.AxisAngle(axisZ, angles[2]))
			add(node, node, assets.Rotation, q.X, q.Y, q.Z, q.W)
		}
		place := s.Nodes[lifted].Transform.Position.AddScaled(geom.V(p[lift][0], p[lift][1], p[lift][2]), s.scale)
		add(nodes, lifted, assets.Translation, place.X, place.Y, place.Z)
	}
	s.Clips = append(s.Clips, assets.Clip{Name: name, Duration: seconds, Tracks: tracks})
	return s
}
