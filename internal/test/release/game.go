// Package release tests that what was made with release 75720b7 still works: its files, which are in
// testdata, and its programs.
//
// That release wrote the files, by running [WriteFixtures]. So this package's code, apart from its
// tests, uses only that release's public API, and the names of its types are part of the files.
package release

import (
	"errors"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/audio"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// Diary is the game's own resource.
type Diary = diary[systems.PhysicsEvent]

// diary holds stock types that are not components. It is generic, so that its saved name holds a stock type's.
type diary[Event any] struct {
	Jumps  int
	Notes  []string
	Events []Event
}

var (
	jump = input.NewAction("jump", input.KeySpace)
	note = input.NewCommand[string]("note")
)

// Ticks is the length of the recording, which has input on the ticks named here.
const Ticks, jumpTick, noteTick, levelTick = 40, 10, 20, 5

// NewGame returns the game's rules, with an empty world.
func NewGame() *takt.App {
	for _, k := range kinds {
		k.register()
	}
	app := takt.New(takt.Title("fixtures"))
	ecs.AddState(app.Schedule(), ecs.FixedUpdate, 0)
	app.Setup(func(w *ecs.World) { ecs.SetResource(w, Diary{}) })
	app.FixedUpdate(func(w *ecs.World) {
		diary := ecs.Resource[Diary](w)
		if jump.Pressed(w) {
			diary.Jumps++
			ecs.SetState(w, 2)
		}
		for _, text := range note.Read(w) {
			diary.Notes = append(diary.Notes, text)
		}
		for event := range ecs.Events[systems.PhysicsEvent](w) {
			diary.Events = append(diary.Events, event)
		}
		if bullet, ok := w.Find("bullet"); ok && w.Tick() == Ticks-1 {
			systems.Teleport(w, bullet, systems.At(0, 30, 0)) // leaves an event pending in the save
		}
	}, ecs.Named("diary"))
	return app
}

// populate spawns the scene, and the components that have no key in a scene file.
func populate(w *ecs.World) error {
	typed, err := scene.Read(systems.Assets(w).FS(), "typed.json")
	if err != nil {
		return err
	}
	typed.Spawn(w)
	walker, ok := w.Find("walker")
	if !ok {
		return errors.New("typed.json has no walker")
	}
	w.Spawn(ecs.Name("rigs"), systems.At(1, 2, 3), audio.Listener{}, systems.Mesh{Asset: new(assets.Mesh)},
		audio.Source{Paused: true, Sound: audio.Sound{Path: "hum.wav", Volume: 0.5, Pitch: 2, Near: 3, Loop: true, Group: "music"}})
	w.Spawn(ecs.Name("follow"), systems.FollowCamera{Target: walker, Distance: 6, Lag: 0.2, Pitch: 0.3, Offset: geom.V(0, 1, 0)})
	w.Spawn(ecs.Name("eyes"), systems.FirstPersonCamera{Target: walker, Eye: geom.V(0, 1.6, 0)})
	w.Spawn(ecs.Name("fly"), systems.FlyCamera{Speed: 7})
	w.Spawn(ecs.Name("orbit"), systems.OrbitCamera{Center: geom.V(1, 2, 3)})
	w.Spawn(ecs.Name("tween"), systems.Tween{To: systems.At(4, 5, 6), Seconds: 100, Ease: 1})
	return nil
}
