package scene

import (
	"cmp"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/systems"
)

// levelSource is a level's file, ready to give its entities as they are to stand in the world.
type levelSource struct {
	*Scene
	parents []int // of a model's nodes; -1 for none
	level   ecs.Entity
	place   systems.Transform
	tick    uint64
}

func (l *levelLoader) readSource(w *ecs.World, level ecs.Entity, file string) (*levelSource, error) {
	s := &levelSource{level: level}
	var err error
	if isModel(file) {
		s.Scene, s.parents, err = l.readModel(w, file)
	} else if prepared := l.takePrepared(w, file, nil); prepared != nil {
		s.Scene, l.looks[file] = prepared.scene, prepared.scene.looks()
	} else {
		s.Scene, err = l.readScene(file)
		if err == nil {
			l.looks[file] = s.looks()
		}
	}
	return s, err
}

var (
	inLevelType = store.TypeOf[InLevel]()
	parentType  = store.TypeOf[ecs.Parent]()
)

// complete turns the components that were read for an entity into those that the world will hold.
func (s *levelSource) complete(r *reader, i int, p *codec.Parts) {
	r.Add(p, inLevelType)
	*codec.Part[InLevel](p) = InLevel{ecs.To(s.level)}
	if s.parents != nil && s.parents[i] >= 0 && codec.Part[ecs.Parent](p) == nil {
		r.Add(p, parentType)
		*codec.Part[ecs.Parent](p) = ecs.ChildOf(r.Entities[s.parents[i]])
	}
	for _, c := range p.List {
		if c.Type.Mend != nil {
			c.Type.Mend(c.Value)
		}
	}
	if s.place != systems.At(0, 0, 0) {
		placeInWorld(p, s.place)
	}
}

// each visits the file's state resources as item 0, and then its entities, for which it is given the ids.
func (s *levelSource) each(entities []ecs.Entity, visit func(item int, e ecs.Entity, p *codec.Parts)) {
	r := s.reader(entities)
	r.Tick = s.tick
	visit(0, 0, s.stateResources(r))
	var p codec.Parts
	for i := range s.index.Items {
		r.readEntity(i, &p)
		s.complete(r, i, &p)
		visit(1+i, entities[i], &p)
	}
}

func (s *levelSource) stateResources(r *reader) *codec.Parts {
	var p codec.Parts
	for _, res := range s.resources {
		if !res.typ.Visual {
			p.List = slices.DeleteFunc(p.List, func(c store.Component) bool { return c.Type == res.typ })
			p.List = append(p.List, store.Component{Type: res.typ, Value: r.resource(res).Addr().UnsafePointer()})
		}
	}
	return &p
}

func (s *levelSource) describe(entities []ecs.Entity) given {
	var record recorder
	s.each(entities, func(_ int, e ecs.Entity, p *codec.Parts) { record.add(e, p.List) })
	return record.finish()
}

// spawn adds the level's entities, and returns them with what they were given.
func (s *levelSource) spawn(w *ecs.World) ([]ecs.Entity, given) {
	var record recorder
	r := s.begin(w)
	record.add(0, s.stateResources(r).List)
	s.fill(w, r, func(i int, p *codec.Parts) {
		s.complete(r, i, p)
		record.add(r.Entities[i], p.List)
	})
	return r.Entities, record.finish()
}

// placeInWorld moves what a level's entity has in world space to where the level stands.
func placeInWorld(p *codec.Parts, place systems.Transform) {
	if t := codec.Part[systems.Transform](p); codec.Part[ecs.Parent](p) == nil {
		*t = place.Mul(*t)
	}
	turn := place.Rotation.Rotate
	if body := codec.Part[systems.Body](p); body != nil {
		body.Velocity, body.AngularVelocity = turn(body.Velocity), turn(body.AngularVelocity)
	}
	if joint := codec.Part[systems.Joint](p); joint != nil {
		placeJoint(joint, place)
	}
}

func placeJoint(joint *systems.Joint, place systems.Transform) {
	turn := place.Rotation.Rotate
	joint.Anchor, joint.OtherAnchor = place.Apply(joint.Anchor), place.Apply(joint.OtherAnchor)
	joint.Direction = turn(cmp.Or(joint.Direction, geom.V(1, 0, 0)))
	for side, body := range [2]ecs.Entity{joint.A, joint.B} {
		if frame := &joint.Frames[side]; body == 0 && *frame != (geom.Pose{}) {
			*frame = geom.Pose{Position: place.Apply(frame.Position), Rotation: place.Rotation.Mul(frame.Rotation)}
		}
	}
}
