package navmesh_test

import (
	"fmt"
	"log"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/navmesh"
	"github.com/takt3d/takt/physics"
)

func Example() {
	builder, err := navmesh.NewBuilder(navmesh.DefaultSettings())
	if err != nil {
		log.Fatal(err)
	}
	floor := navmesh.Solid{Shape: physics.Box(20, 1, 20), Pose: geom.PoseAt(geom.V(0, -0.5, 0))}
	wall := navmesh.Solid{Shape: physics.Box(1, 2, 8), Pose: geom.PoseAt(geom.V(0, 1, 0))}
	for id, solid := range []navmesh.Solid{floor, wall} {
		if err := builder.SetSolid(uint64(id), solid); err != nil {
			log.Fatal(err)
		}
	}
	mesh, err := builder.Build(navmesh.Mesh{})
	if err != nil {
		log.Fatal(err)
	}

	from, to := geom.V(-5, 0, 1), geom.V(5, 0, 1)
	query, path := navmesh.Query{Mesh: mesh}, navmesh.Path{}
	if err := query.Path(from, to, &path); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f m\n", path.Length())

	var crowd navmesh.Crowd
	agents := []navmesh.Agent{{Position: from, Target: to, Radius: 0.4, Speed: 3.5, Acceleration: 30}}
	for tick := range uint64(300) {
		crowd.Step([]navmesh.Mesh{mesh}, agents, tick, 1.0/60)
	}
	fmt.Println(agents[0].State.Status())
	// Output:
	// 12 m
	// arrived
}
