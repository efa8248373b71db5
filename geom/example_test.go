package geom_test

import (
	"fmt"

	"github.com/takt3d/takt/geom"
)

func ExamplePose() {
	// Things face -Z, so after a quarter turn to the left, ahead is -X.
	ship := geom.Pose{Position: geom.V(10, 0, 5), Rotation: geom.Euler(90*geom.Degree, 0, 0)}
	fmt.Printf("%.1f\n", ship.Apply(geom.V(0, 1, -2)))
	// Output: {8.0 1.0 5.0}
}

func ExampleRay_HitPlane() {
	ray := geom.Ray{Origin: geom.V(0, 4, 0), Direction: geom.V(1, -2, 0)}
	if t, ok := ray.HitPlane(geom.Vec3{}, geom.V(0, 1, 0)); ok {
		fmt.Println(ray.At(t))
	}
	// Output: {2 0 0}
}
