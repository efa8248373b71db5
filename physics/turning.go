package physics

import (
	"math"

	"github.com/takt3d/takt/physics/internal/layout"
)

// turnsUnder reports whether A is a platform that turns under B, about their normal. Dynamic
// bodies count only while they turn as one, which spares those that tumble in a pile the cost.
func turnsUnder(a, b *motion, normal *layout.Vec3) bool {
	const leastKinematic, leastDynamic, maxSlip = 1e-4, 0.02, 0.05 // rad/s, rad/s, a share of the rate
	rate := float32(math.Abs(float64(dot32(&a.angular, normal))))
	if a.kind != Dynamic {
		return rate > leastKinematic
	}
	slip := layout.Vec3{b.angular[0] - a.angular[0], b.angular[1] - a.angular[1], b.angular[2] - a.angular[2]}
	return rate > leastDynamic && length32(&slip) < maxSlip*rate
}
