package physics

import (
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics/internal/collide"
)

const (
	// skin is the gap that a character keeps from surfaces, in metres: enough that seams between them pass it by.
	skin = 5e-5
	// groundMargin is the gap within which a surface can be stood on.
	groundMargin = 10 * skin
)

// A walker moves one character through one tick.
type walker struct {
	*Character
	def     *CharacterDef
	world   *World
	probe   *probe
	filter  Filter
	capsule collide.Shape
	dt      float64
	gravity float64 // m/s², downwards
	// walkable is the least Y of a normal that can be stood on.
	walkable float64
	// stride is how far it means to walk in this tick.
	stride float64
	// region, once surveyed, is where the feet can be without anything being missing from the probe's vicinity.
	region   geom.AABB
	surveyed bool
	// carrier is the slot of the ground's body while that carries the character, and is then no obstacle.
	carrier int32
	// inCrowd is set while other characters push it, and are then no obstacle.
	inCrowd bool
	// shove is the walking velocity with which dynamic obstacles are pushed; zero once one has been.
	shove   geom.Vec3
	effects effects
}

func (k *walker) prepare() {
	k.filter = Filter{SkipLayers: ^k.def.Mask, SkipBody: k.Body, toucher: k.def.Layer, asBody: true}
	if k.def.Layer == 0 {
		k.filter.SkipLayers = math.MaxUint32
	}
	k.gravity, k.walkable = float64(-k.world.settings.Items[0].gravity.Y*k.def.GravityScale), geom.Cos(k.def.MaxSlope)-1e-6
	k.resize()
}

func (k *walker) resize() { k.capsule = Capsule(k.def.Radius, k.def.height(k.Crouching)).geo }

// A slideMode says what a slope too steep to stand on does to a motion.
type slideMode bool

const (
	freely slideMode = false // It deflects it, as any surface does.
	onFoot slideMode = true  // It is an upright wall, and lifts nothing.
)

// slide returns the place nearest to from + motion that the surfaces on the way allow, and the walls they made.
func (k *walker) slide(from, motion geom.Vec3, mode slideMode) (geom.Vec3, fence) {
	var walls fence
	var done geom.Vec3
	for target, ok := motion, true; ok && walls.count < len(walls.normals); target, ok = walls.nearest(motion) {
		rest := target.Sub(done)
		if rest.LenSq() < 1e-18 {
			break
		}
		hit, blocked := k.cast(from.Add(done), rest)
		if !blocked {
			done = target
			break
		}
		done = done.AddScaled(rest, hit.Distance/rest.Len())
		normal := hit.Normal
		if mode == onFoot && normal.Y < k.walkable && normal.Y > -math.Sqrt2/2 && flat(normal).Dot(rest) < 0 {
			normal = flat(normal).Normalize()
			k.push(&hit, normal)
		}
		walls.add(normal, done.Dot(normal)+skin)
	}
	return from.Add(done), walls
}

// push shoves a dynamic obstacle towards the character's own speed, as hard as the character can.
func (k *walker) push(hit *Hit, normal geom.Vec3) {
	w := k.world
	if k.shove == (geom.Vec3{}) || w.BodyType(hit.Body) != Dynamic || k.Grounded && hit.Body == k.Ground.Body {
		return
	}
	closing := w.VelocityAt(hit.Body, hit.Point).Sub(k.shove).Dot(normal)
	r := w.responseOf(w.moverOf(hit.Body))
	if yield := r.along(hit.Point.Sub(w.centreOf(w.bodySlot(hit.Body))), normal); closing > 0 && yield > 0 {
		k.effects.pushed, k.effects.force, k.effects.point = hit.Body, normal.Scale(-min(closing/(yield*k.dt), k.def.PushForce)), hit.Point
		k.shove = geom.Vec3{}
	}
}

// along returns the speed that a unit impulse gives a point, at arm from the centre of mass, in its own direction.
func (r *response) along(arm, direction geom.Vec3) float64 {
	lever := arm.Cross(direction)
	return direction.Mul(r.invMass).Dot(direction) + r.invInertia.MulVec(lever).Dot(lever)
}

// walk moves along the ground, in strides short enough to meet each stair.
func (k *walker) walk(velocity geom.Vec3) {
	k.shove = velocity
	const maxStrides = 16
	strides := min(1+geom.ToInt(velocity.Len()*k.dt/(k.def.Radius/2)), maxStrides)
	stride := velocity.Scale(k.dt / float64(strides))
	for range strides {
		from, motion := k.Position, stride
		if n := k.Ground.Normal; k.Grounded && n.Y >= k.walkable {
			motion.Y = -stride.Dot(n) / n.Y
		}
		k.Position, _ = k.slide(from, motion, onFoot)
		if shortfall := flat(from.Add(stride).Sub(k.Position)).Len(); k.Grounded && (shortfall < skin || !k.stepUp(from, stride, shortfall)) {
			k.settle(k.def.SnapDistance + max(0, k.Position.Y-from.Y) + groundMargin)
		}
	}
}

// stepUp tries the stride again from a step's height, and keeps the result if that gets farther and ends on ground no
// more than a step above the last. The round foot then rolls over the edge, the same at any speed or tick rate.
func (k *walker) stepUp(from, stride geom.Vec3, shortfall float64) bool {
	lift := k.def.StepHeight + groundMargin
	if hit, blocked := k.cast(from, geom.Vec3{Y: lift}); blocked {
		lift = hit.Distance - skin
	}
	if lift <= groundMargin {
		return false
	}
	over, _ := k.slide(from.Add(geom.Vec3{Y: lift}), stride, onFoot)
	if flat(from.Add(stride).Sub(over)).Len() > shortfall-skin/2 {
		return false
	}
	feet, ground, ok := k.drop(over, lift+k.def.SnapDistance)
	if !ok || ground.Point.Y > k.Ground.Point.Y+k.def.StepHeight+groundMargin {
		return false
	}
	k.Position, k.Ground = feet, ground
	return true
}

// settle puts the character on the ground if that is within a distance below.
func (k *walker) settle(distance float64) {
	feet, ground, ok := k.drop(k.Position, distance)
	if k.Grounded = ok; ok {
		k.Position, k.Ground = feet, ground
	}
}

// drop lowers the capsule by up to a distance, and returns where it stops and the flattest ground there.
func (k *walker) drop(from geom.Vec3, distance float64) (feet geom.Vec3, ground Hit, ok bool) {
	hit, blocked := k.cast(from, geom.Vec3{Y: -distance})
	if !blocked {
		return from, ground, false
	}
	if fall := hit.Distance - skin/max(hit.Normal.Y, 0.2); fall > 1e-9 {
		from.Y -= fall
	}
	var supports fence
	k.touch(from, func(_ int32, h *Hit) {
		if h.Normal.Y <= 1e-3 {
			return
		}
		if supports.add(h.Normal, 0); h.Normal.Y > ground.Normal.Y && (h.Normal.Y >= k.walkable || k.isStair(from, h)) {
			ground, ok = *h, true
		}
	})
	// Steep slopes that meet in a crevice hold the character up together.
	if way, _ := supports.nearest(geom.Vec3{Y: -1}); !ok && supports.count > 1 && way.Len() < 0.05 {
		ground, ok = hit, true
	}
	ground.Distance = 0
	return from, ground, ok
}

// isStair reports whether a steep contact is the edge of walkable ground, with more of it at most a step below.
func (k *walker) isStair(feet geom.Vec3, edge *Hit) bool {
	down, inset := geom.Vec3{Y: -1}, k.def.Radius/16
	rise := float64(inset * (0.5 + math.Sqrt(1-float64(k.walkable*k.walkable))/k.walkable))
	onTop := edge.Point.AddScaled(flat(edge.Normal).Normalize(), -inset).AddScaled(down, -rise)
	var top collide.Hit
	if !k.world.rayAt(k.world.colliderSlot(edge.Collider), onTop, down, 2*rise, &top) || top.Normal.Y < k.walkable {
		return false
	}
	centre := feet.AddScaled(down, -k.def.Radius)
	reach := centre.Y - edge.Point.Y + max(k.def.StepHeight, k.def.SnapDistance) + groundMargin
	floor, ok := k.world.RayCast(geom.Ray{Origin: centre, Direction: down}, reach, k.filter)
	return ok && floor.Normal.Y >= k.walkable
}

// fly moves through the air: sideways first, so that steering into a steep slope cannot climb it.
func (k *walker) fly(steer geom.Vec3) {
	k.shove = steer
	var walls fence
	k.Position, walls = k.slide(k.Position, steer.Add(flat(k.Momentum)).Scale(k.dt), onFoot)
	for _, n := range walls.normals[:walls.count] {
		if n.Y == 0 {
			k.Momentum = k.Momentum.AddScaled(n, max(0, -k.Momentum.Dot(n)))
		}
	}

	// The mean of the two speeds gives the exact arc at any tick rate.
	before := k.Momentum.Y
	k.Momentum.Y -= float64(k.gravity * k.dt)
	k.Momentum = k.Momentum.ClampLen(k.world.settings.Items[0].maxSpeed)
	climb := float64((before + k.Momentum.Y) * 0.5 * k.dt)
	if climb <= 0 {
		if k.settle(groundMargin - climb); k.Grounded {
			k.Momentum = geom.Vec3{}
			return
		}
	}
	from := k.Position.Y
	if k.Position, walls = k.slide(k.Position, geom.Vec3{Y: climb}, freely); climb > 0 && walls.count > 0 {
		k.Momentum.Y = min(k.Momentum.Y, max(0, k.Position.Y-from)/k.dt)
	}
}
