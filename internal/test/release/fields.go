package release

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// kind is a component or a resource, under the name that it has in the release.
type kind struct {
	name     string
	register func()
	each     func(w *ecs.World, entities []ecs.Entity, visit func(owner string, v any))
}

func component[T any](name string) kind {
	return kind{name, func() { ecs.Register[T]() }, func(w *ecs.World, entities []ecs.Entity, visit func(string, any)) {
		for _, e := range entities {
			if ecs.Has[T](w, e) {
				visit(string(ecs.Get[ecs.Name](w, e)), ecs.Get[T](w, e))
			}
		}
	}}
}

func resource[T any](name string) kind {
	return kind{name, func() { ecs.Register[T]() }, func(w *ecs.World, _ []ecs.Entity, visit func(string, any)) {
		if ecs.HasResource[T](w) {
			visit("resource", *ecs.Resource[T](w))
		}
	}}
}

// kinds has every stock component and resource of the release that a file can hold.
var kinds = []kind{
	component[ecs.Name]("ecs.Name"),
	component[ecs.Parent]("ecs.Parent"),
	component[scene.Level]("scene.Level"),
	component[scene.InLevel]("scene.InLevel"),
	component[audio.Source]("audio.Source"),
	component[audio.Listener]("audio.Listener"),
	component[systems.Animator]("systems.Animator"),
	component[systems.Balance]("systems.Balance"),
	component[systems.Body]("systems.Body"),
	component[systems.Bone]("systems.Bone"),
	component[systems.Camera]("systems.Camera"),
	component[systems.Character]("systems.Character"),
	component[systems.Collider]("systems.Collider"),
	component[systems.Drag]("systems.Drag"),
	component[systems.Emitter]("systems.Emitter"),
	component[systems.FirstPersonCamera]("systems.FirstPersonCamera"),
	component[systems.Fluid]("systems.Fluid"),
	component[systems.FlyCamera]("systems.FlyCamera"),
	component[systems.FollowCamera]("systems.FollowCamera"),
	component[systems.ForceField]("systems.ForceField"),
	component[systems.Joint]("systems.Joint"),
	component[systems.JointAxes]("systems.JointAxes"),
	component[systems.LOD]("systems.LOD"),
	component[systems.Lifetime]("systems.Lifetime"),
	component[systems.Light]("systems.Light"),
	component[systems.Look]("systems.Look"),
	component[systems.Material]("systems.Material"),
	component[systems.Mesh]("systems.Mesh"),
	component[systems.Model]("systems.Model"),
	component[systems.Morph]("systems.Morph"),
	component[systems.OrbitCamera]("systems.OrbitCamera"),
	component[systems.Smoothing]("systems.Smoothing"),
	component[systems.Spawner]("systems.Spawner"),
	component[systems.TickAnimator]("systems.TickAnimator"),
	component[systems.Tint]("systems.Tint"),
	component[systems.Transform]("systems.Transform"),
	component[systems.Tween]("systems.Tween"),
	component[systems.Vehicle]("systems.Vehicle"),
	component[systems.Visibility]("systems.Visibility"),
	component[systems.Wheel]("systems.Wheel"),
	resource[Diary]("Diary"),
	resource[systems.PhysicsSettings]("systems.PhysicsSettings"),
	resource[systems.Environment]("systems.Environment"),
}

var named = ecs.NewQuery1(ecs.Read[ecs.Name]())

// Fields returns a sorted line for each exported field of the named entities and the resources,
// unless it is zero. Each value also has a line that says that it is there.
func Fields(w *ecs.World) []string {
	var entities []ecs.Entity
	named.Each(w, func(e ecs.Entity, _ *ecs.Name) { entities = append(entities, e) })
	lines := []string{fmt.Sprintf("tick %d at %d a second, in phase %d", w.Tick(), w.TickRate(), ecs.State[int](w))}
	for _, k := range kinds {
		k.each(w, entities, func(owner string, v any) {
			lines = append(lines, owner+": "+k.name)
			lines = appendFields(lines, w, owner+": "+k.name, reflect.ValueOf(v))
		})
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func appendFields(lines []string, w *ecs.World, path string, v reflect.Value) []string {
	if v.IsZero() {
		return lines
	}
	switch x := v.Interface().(type) {
	case ecs.Entity:
		if w.Alive(x) && ecs.Has[ecs.Name](w, x) {
			return append(lines, fmt.Sprintf("%s = entity %s", path, ecs.Get[ecs.Name](w, x)))
		}
		return lines
	case ecs.Relater:
		return appendFields(lines, w, path, reflect.ValueOf(x.Target()))
	case physics.Shape:
		return append(lines, fmt.Sprintf("%s = shape %d, %.6g", path, x.Kind(), x.Bounds(geom.Pose{Rotation: geom.Quat{W: 1}})))
	}
	switch {
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				lines = appendFields(lines, w, path+"."+field.Name, value)
			}
		}
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		for i := range v.Len() {
			lines = appendFields(lines, w, fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
	case v.CanFloat():
		lines = append(lines, fmt.Sprintf("%s = %.6g", path, v.Float()))
	case v.CanInt():
		lines = append(lines, fmt.Sprintf("%s = %d", path, v.Int()))
	case v.CanUint():
		lines = append(lines, fmt.Sprintf("%s = %d", path, v.Uint()))
	case v.Kind() == reflect.String || v.Kind() == reflect.Bool:
		lines = append(lines, fmt.Sprintf("%s = %v", path, v))
	}
	return lines
}
