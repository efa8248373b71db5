package geom

import (
	"math"
	"testing"
)

func near(t *testing.T, what string, got, want Vec3) {
	t.Helper()
	if !(got.Dist(want) < 1e-9) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestRotationFormsAgree(t *testing.T) {
	r := NewRand(3)
	for range 1000 {
		q, p, v, u := r.Rotation(), r.Rotation(), r.Direction(), r.Direction()
		want := q.Rotate(v)
		near(t, "matrix", q.Mat3().MulVec(v), want)
		near(t, "matrix and back", q.Mat3().Quat().Rotate(v), want)
		near(t, "axis and angle", AxisAngle(q.AxisAngle()).Rotate(v), want)
		near(t, "inverse matrix", q.Mat3().Inverse().MulVec(want), v)
		near(t, "product", p.Mul(q).Rotate(v), p.Rotate(want))
		near(t, "look", LookRotation(v, V(0, 1, 0)).Rotate(V(0, 0, -1)), v)
		near(t, "between", RotationBetween(v, u).Rotate(v), u)
		near(t, "between opposites", RotationBetween(v, v.Neg()).Rotate(v), v.Neg())
		pose := Pose{u, q}
		near(t, "pose", pose.Inverse().Mul(pose).Apply(v), v)
		if !(AABB{V(-1, -1, -1), V(1, 1, 1)}).Placed(pose).Contains(pose.Apply(v)) {
			t.Fatal("placed bounds lost a point")
		}
	}
	near(t, "yaw turns left", Euler(math.Pi/2, 0, 0).Rotate(V(0, 0, -1)), V(-1, 0, 0))
	near(t, "pitch looks up", Euler(0, math.Pi/2, 0).Rotate(V(0, 0, -1)), V(0, 1, 0))
}

func TestBlendsTakeTheShortestArc(t *testing.T) {
	up := V(0, 1, 0)
	from, to := AxisAngle(up, 10*Degree), AxisAngle(up, 330*Degree)
	near(t, "Slerp", from.Slerp(to, 0.25).Rotate(V(1, 0, 0)), V(1, 0, 0))
	near(t, "Nlerp", from.Nlerp(to, 0.5).Rotate(V(1, 0, 0)), AxisAngle(up, -10*Degree).Rotate(V(1, 0, 0)))
}

func TestRaysHitWhatIsAheadOfThem(t *testing.T) {
	box, a, b, c := AABB{V(2, -1, -1), V(4, 1, 1)}, V(3, -1, -1), V(3, -1, 1), V(3, 1, 0)
	ahead, behind, beside := Ray{Direction: V(1, 0, 0)}, Ray{Direction: V(-1, 0, 0)}, Ray{V(0, 2, 0), V(1, 0, 0)}
	if at, ok := ahead.HitAABB(box); !ok || at != 2 {
		t.Errorf("box: %v, %v", at, ok)
	}
	if at, ok := ahead.HitTriangle(a, b, c); !ok || at != 3 {
		t.Errorf("triangle: %v, %v", at, ok)
	}
	for _, miss := range []Ray{behind, beside} {
		_, hitBox := miss.HitAABB(box)
		if _, hitTriangle := miss.HitTriangle(a, b, c); hitBox || hitTriangle {
			t.Errorf("%v should miss", miss)
		}
	}
}
