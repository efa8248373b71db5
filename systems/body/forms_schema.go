package body

import (
	"reflect"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/physics"
)

// describeForms tells editors of the spellings that this package reads by hand.
func describeForms() {
	codec.Describe[physics.JointType](func() *codec.Schema { return &codec.Schema{Kind: codec.EnumKind, Names: jointTypes} })
	codec.Describe[physics.Locks](func() *codec.Schema {
		lock := &codec.Member{Default: `"x"`, Schema: &codec.Schema{Kind: codec.EnumKind, Names: lockNames}}
		return &codec.Schema{Kind: codec.ListKind, Elem: lock}
	})
	codec.SpelledAs[[physics.MaxWheels]physics.WheelDef, []physics.WheelDef]()
	codec.SpelledByFields[Joint](nil)
	codec.SpelledByFields[physics.Shape](shapeMembers)
	codec.SpelledByFields[Collider](shapeMembers)
}

// shapeMembers gives each kind of shape, with a value to start from.
func shapeMembers(d *codec.Describer) []codec.Member {
	member := func(key, start string, spelled reflect.Type) codec.Member {
		m := codec.Member{Key: key, Default: start, OneOf: true, Schema: &codec.Schema{}}
		if spelled != nil {
			m.Schema = d.Fresh(spelled).Schema
		}
		return m
	}
	return []codec.Member{
		member("box", "[1, 1, 1]", reflect.TypeFor[geom.Vec3]()),
		member("sphere", "0.5", reflect.TypeFor[float64]()),
		member("capsule", `{"radius": 0.5, "height": 2}`, reflect.TypeFor[rodForm]()),
		member("cylinder", `{"radius": 0.5, "height": 1}`, reflect.TypeFor[rodForm]()),
		member("model", `""`, reflect.TypeFor[modelForm]()),
		member("hull", "[[-0.5, 0, -0.5], [0.5, 0, -0.5], [0, 0, 0.5], [0, 1, 0]]", reflect.TypeFor[[]geom.Vec3]()),
		member("mesh", `{"vertices": [[0, 0, 0], [0, 0, 1], [1, 0, 0]], "triangles": [[0, 1, 2]]}`, nil),
		member("heightField", "{}", reflect.TypeFor[physics.HeightFieldDef]()),
		member("compound", `[{"box": [1, 1, 1]}]`, nil),
	}
}
