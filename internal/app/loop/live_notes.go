//go:build !takt_release && !js

package loop

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/app/livecode"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/platform/window"
	"github.com/takt3d/takt/systems"
)

// liveNotes is what goes to the next build besides the world.
type liveNotes struct {
	Window     window.Place
	Fullscreen bool
	// Cameras holds those that have moved since setup. One that has not stands where the new code puts it.
	Cameras map[ecs.Entity]liveCamera

	placed map[ecs.Entity]liveCamera // by this build's setup
}

type liveCamera struct {
	Pose   geom.Pose
	Center geom.Vec3 // of its orbit
}

var placedCameras = ecs.NewQuery1(ecs.Read[systems.Transform](), ecs.With[systems.Camera]())

func visualCameras(w *ecs.World) map[ecs.Entity]liveCamera {
	all := map[ecs.Entity]liveCamera{}
	placedCameras.Each(w, func(e ecs.Entity, t *systems.Transform) {
		camera := liveCamera{Pose: geom.Pose{Position: t.Position, Rotation: t.Rotation}}
		if orbit, ok := ecs.Try[systems.OrbitCamera](w, e); ok {
			camera.Center = orbit.Center
		}
		if e.IsVisual() && camera.Pose.IsFinite() {
			all[e] = camera
		}
	})
	return all
}

func (c *liveCode) notesPath() string { return filepath.Join(c.folder, "notes.json") }

func (c *liveCode) saveNotes() error {
	l, n := c.loop, &c.notes
	n.Cameras, n.Fullscreen = visualCameras(l.World), ecs.Resource[systems.Screen](l.World).Fullscreen
	maps.DeleteFunc(n.Cameras, func(e ecs.Entity, camera liveCamera) bool {
		// A rig rounds its camera's pose, even while nobody moves it.
		const same = 1e-6
		start, known := n.placed[e]
		turned := camera.Pose.Rotation.Rotate(geom.V(0, 0, 1)).Sub(start.Pose.Rotation.Rotate(geom.V(0, 0, 1)))
		return known && camera.Pose.Position.Sub(start.Pose.Position).Len()+turned.Len() < same
	})
	if l.Display != nil && l.Display.window != nil && !n.Fullscreen {
		n.Window = l.Display.window.Place()
	}
	data, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(c.notesPath(), data)
}

func (c *liveCode) restoreNotes() {
	l, n := c.loop, &c.notes
	n.placed = visualCameras(l.World)
	data, err := os.ReadFile(c.notesPath())
	if err != nil || json.Unmarshal(data, n) != nil {
		return // this is the first build
	}
	if len(livecode.Recordings(c.folder)) == 0 {
		n.Cameras = nil // the game starts afresh
	}
	ecs.Resource[systems.Screen](l.World).Fullscreen = n.Fullscreen
	if l.Display != nil && l.Display.window != nil && n.Window.Width > 0 {
		l.Display.window.MoveTo(n.Window)
	}
}

// restoreCameras also waits for those that a game spawns on its first frames.
func (c *liveCode) restoreCameras() {
	const firstFrames = 3
	w := c.loop.World
	if c.loop.Frames > firstFrames {
		return
	}
	for e, camera := range c.notes.Cameras {
		if !w.Alive(e) || !ecs.Has[systems.Camera](w, e) || !ecs.Has[systems.Transform](w, e) {
			continue
		}
		t := ecs.Mut[systems.Transform](w, e)
		t.Position, t.Rotation = camera.Pose.Position, camera.Pose.Rotation
		if ecs.Has[systems.OrbitCamera](w, e) {
			ecs.Mut[systems.OrbitCamera](w, e).Center = camera.Center
		}
		delete(c.notes.Cameras, e)
	}
}
