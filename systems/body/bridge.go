package body

import (
	"fmt"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/core/value"
	"github.com/takt3d/takt/internal/stock/shapecache"
	"github.com/takt3d/takt/physics"
	"github.com/takt3d/takt/systems/transform"
)

// PhysicsSettings is the resource that holds gravity, substeps and the world's other laws. Change it at any time.
type PhysicsSettings physics.Settings

// SetDefaults gives what a scene file's settings start from.
func (s *PhysicsSettings) SetDefaults() { *s = PhysicsSettings(physics.DefaultSettings()) }

// Validate reports a field that is out of range.
func (s *PhysicsSettings) Validate() error {
	_, err := physics.NewWorld(physics.Settings(*s))
	return err
}

// A bridge keeps the physics world in step with the components. What it holds itself is no part of the state.
type bridge struct {
	*physicsState
	ecs   *ecs.World
	store *store.World

	// stepMark is the write clock at the last step, and syncMark at the last look since.
	stepMark, syncMark uint64
	// frames is not zero for an ancestor of a body or collider: a digest of what its descendants last saw of it.
	frames       store.ByIndex[uint64]
	hasAncestors bool
	ancestry     ancestry
	suspects     []store.Entity
	waiters      []waiter
	hasher       value.Hasher
	fit          fit
	recentFits   recentFits
	scaled       shapecache.Scaled // for one pass

	writer  poseWriter
	walkers []walker
	moves   []physics.CharacterMove // slot for slot with walkers
	parties []physics.Party
	bodies  []physics.Body
}

var (
	unitScale = geom.V(1, 1, 1)
	worldUp   = geom.V(0, 1, 0)

	transformType       = store.TypeOf[transform.Transform]()
	parentType          = store.TypeOf[ecs.Parent]()
	physicsStateType    = store.TypeOf[physicsState]()
	physicsSettingsType = store.TypeOf[PhysicsSettings]()
)

func bridgeOf(w *ecs.World) *bridge {
	b := store.Local[bridge](store.Of(w))
	if b.ecs == nil {
		store.Of(w).Fail("this world has no physics: add it with systems.AddPhysics, and run setup")
	}
	b.ready()
	return b
}

// ready makes a physics world if there is none, as after loading a file without one, and has it filled afresh.
func (b *bridge) ready() {
	if b.world == nil {
		b.store.AddResource(physicsStateType, false)
		b.start()
		b.stepMark, b.syncMark = 0, 0
	}
}

func setUpPhysics(w *ecs.World) {
	s := store.Of(w)
	b := store.Local[bridge](s)
	b.ecs, b.store, b.physicsState = w, s, (*physicsState)(s.AddResource(physicsStateType, false))
	b.ready()
	if !ecs.HasResource[PhysicsSettings](w) {
		ecs.SetResource(w, PhysicsSettings(physics.DefaultSettings()))
	}
	s.OnRemove(bodyType, b.dropBody)
	s.OnRemove(colliderType, b.dropCollider)
	s.OnRemove(jointType, b.dropJoint)
	s.OnRemove(characterType, b.dropCharacter)
	for _, typ := range []*store.Type{transformType, parentType, bodyType, characterType, vehicleType} {
		s.OnRemove(typ, b.stampChildren)
	}
}

// SyncPhysics makes queries see what has been spawned, moved or changed so far in this tick. Without it they see the
// world as it was when the tick began, or as the step left it. Despawning needs no call.
func SyncPhysics(w *ecs.World) {
	b := bridgeOf(w)
	b.store.MustBeSerial("SyncPhysics")
	since := b.syncMark
	b.syncMark = b.store.Mark()
	b.sync(since)
}

// loadPhysics gives physics what setup has spawned, and has it indexed before the first tick.
func loadPhysics(w *ecs.World) {
	SyncPhysics(w)
	b := bridgeOf(w)
	b.world.Optimize()
	b.stepMark = b.syncMark // so that the first step does not look at every entity again
}

func stepPhysics(w *ecs.World) {
	b := bridgeOf(w)
	// A pointer that was handed out before a SyncPhysics may have been written after it, so look back to the last step.
	b.sync(b.stepMark)
	if b.sculpt() {
		b.sync(b.stepMark)
	}
	for jump := range ecs.Events[transform.Teleported](w) {
		b.finishTeleport(store.Entity(jump.Entity))
	}
	b.applyFields()
	b.driveVehicles()
	b.world.SetWorkers(w.Workers()) //takt:allow any number gives the same result
	b.world.SetProfiler(w.Profiler())
	b.world.Step(w.Dt())
	b.writeBack()
	b.placeWheels()
	b.sendEvents()
	b.moveCharacters()
}

func (b *bridge) syncSettings() {
	settings := (*PhysicsSettings)(b.store.Resource(physicsSettingsType))
	if settings == nil || physics.Settings(*settings) == b.world.Settings() {
		return
	}
	if err := b.world.SetSettings(physics.Settings(*settings)); err != nil {
		b.warn(fmt.Sprintf("physics settings: %v", err))
		*settings = PhysicsSettings(b.world.Settings())
	}
}

// refuse tells the user of a value that physics did not take.
func (b *bridge) refuse(e store.Entity, component string, err error) {
	b.warn(fmt.Sprintf("%s: %s: %v", b.store.Label(e), component, err))
}

func (b *bridge) warn(message string) { ext.Warnf(b.ecs, "%s", message) }

func peek[T any](b *bridge, e store.Entity, typ *store.Type) *T { return (*T)(b.store.Raw(e, typ)) }

func mutate[T any](b *bridge, e store.Entity, typ *store.Type) *T { return (*T)(b.store.Mut(e, typ)) }
