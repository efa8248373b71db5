package main

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems"
)

type viewCommand struct {
	Args []string `arg:"" optional:"" name:"model" help:"A .gltf or .glb file, and the standard flags."`
}

// viewer shows one model. Dragging orbits, Space goes to the next clip, Tab hides the list of them, and edits to the file show at once.
type viewer struct {
	path, clip, environment string

	entity  ecs.Entity
	playing int     // the clip's index
	since   float64 // when it started

	panel, skeleton bool
	scrubbing       bool // the clip is held at time
	time            float64
	joints          []ecs.Entity // by node, while the skeleton shows
}

func (c *viewCommand) Run() error {
	app, v := takt.New(takt.WithoutPhysics()), &viewer{}
	app.Flags().StringVar(&v.clip, "clip", "", "play only the animation with this `name`, rather than each in turn")
	app.Flags().StringVar(&v.environment, "environment", "", "light the model with this Radiance HDR `file`")
	app.Flags().BoolVar(&v.skeleton, "skeleton", false, "draw the bones")
	return play(app, c.Args, "view MODEL [flags]", func(l *loop.Loop, rest []string) (err error) {
		if len(rest) != 1 {
			return loop.Usagef("view takes one model: takt view MODEL [flags]")
		}
		l.Config.Title = filepath.Base(rest[0]) + " - Takt"
		if l.Config.AssetDir, v.path, err = pathInRoot(rest[0], l.Flags.Assets); err != nil {
			return err
		}
		recording.Identity(l.World).Command = []string{"view", rest[0]}
		app.Setup(func(w *ecs.World) {
			if err := v.setUp(w); err != nil {
				app.Fail(err)
			}
		}, ecs.Named("view"))
		v.panel = !l.Flags.Offscreen && !l.Flags.Headless
		app.Update(v.playClips, ecs.Named("clips"))
		app.Update(v.showPanel, ecs.Named("panel"))
		app.Render(v.drawSkeleton, ecs.Named("skeleton"))
		return nil
	})
}

func (v *viewer) setUp(w *ecs.World) error {
	m, err := systems.Assets(w).Model(v.path).Wait()
	if err != nil {
		return err
	}
	if v.clip != "" && m.FindClip(v.clip) < 0 {
		return fmt.Errorf("%s has no animation %q; takt inspect lists them", v.path, v.clip)
	}
	if v.environment != "" {
		if ecs.Resource[systems.Environment](w).Image, err = loadImage(v.environment); err != nil {
			return err
		}
	}
	v.entity = w.SpawnVisual(systems.At(0, 0, 0), systems.Model{Path: v.path})
	box := animatedBounds(m, v.clip)
	v.playClips(w)

	radius, screen := max(box.Size().Len()/2, 1e-6), ecs.Resource[systems.Screen](w)
	const fov = 35 * geom.Degree
	distance := 1.05 * radius / math.Sin(fov/2) / min(1, max(screen.Width, 1)/max(screen.Height, 1))
	// A flat model is seen from above if it lies, and from the side if it stands edge on.
	direction, size := geom.V(0.4, 0.28, 1), box.Size()
	if size.Y < 0.1*size.Z {
		direction.Y = 1
	} else if size.X < 0.1*size.Z {
		direction.X = 2
	}
	w.SpawnVisual(systems.AtPoint(box.Center().AddScaled(direction.Normalize(), distance)).LookingAt(box.Center()),
		systems.Camera{Lens: assets.Lens{FOV: fov, Near: radius / 30, Far: radius * 300}}, systems.OrbitCamera{Center: box.Center()})
	if v.environment == "" {
		sun := systems.Sun()
		sun.ShadowDistance = distance + 2*radius
		w.SpawnVisual(systems.At(0, 0, 0).LookingAt(draw.DefaultSun().Direction), sun)
	}
	return nil
}

func loadImage(file string) (*assets.Image, error) {
	dir, name, err := pathInRoot(file, "")
	if err != nil {
		return nil, err
	}
	store, err := assets.OpenStore(dir)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	return store.Image(name).Wait()
}

// shortestTurn, in seconds, is how long a brief clip loops before the next.
const shortestTurn = 2

// playClips plays the clips in turn. If no two of them move the same thing, they are parts of one
// scene, and play together.
func (v *viewer) playClips(w *ecs.World) {
	m := systems.Assets(w).Model(v.path).Get()
	if m == nil || len(m.Clips) == 0 || v.scrubbing {
		return
	}
	if !ecs.Has[systems.Animator](w, v.entity) {
		animator := systems.Play(m.Clips[0].Name)
		if v.clip != "" {
			animator.Clip, v.playing = v.clip, m.FindClip(v.clip)
		} else if independent(m.Clips) {
			for _, clip := range m.Clips[1:] {
				animator.Layers = append(animator.Layers, systems.AnimationLayer{Animation: systems.Animation{Clip: clip.Name, Fade: -1}, Weight: 1})
			}
			v.clip = animator.Clip
		}
		ecs.Set(w, v.entity, animator)
		return
	}
	v.playing %= len(m.Clips)
	if v.clip == "" && w.Time()-v.since > max(m.Clips[v.playing].Duration, shortestTurn) || input.DevicesOf(w).Pressed(input.KeySpace) {
		v.play(w, m, (v.playing+1)%len(m.Clips))
	}
}

func (v *viewer) play(w *ecs.World, m *assets.Model, clip int) {
	animator := systems.Play(m.Clips[clip].Name)
	animator.Take = ecs.Get[systems.Animator](w, v.entity).Take + 1
	v.playing, v.since, v.scrubbing = clip, w.Time(), false
	ecs.Remove[systems.TickAnimator](w, v.entity)
	ecs.Set(w, v.entity, animator)
}

func independent(clips []assets.Clip) bool {
	owners := map[[2]int]int{}
	for i, clip := range clips {
		for _, t := range clip.Tracks {
			key := [2]int{t.Node, int(t.Property)}
			if owner, taken := owners[key]; taken && owner != i {
				return false
			}
			owners[key] = i
		}
	}
	return true
}
