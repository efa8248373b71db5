package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

// showPanel lists the clips, and scrubs the one that is chosen.
func (v *viewer) showPanel(w *ecs.World) {
	if input.DevicesOf(w).Pressed(input.KeyTab) {
		v.panel = !v.panel
	}
	m := systems.Assets(w).Model(v.path).Get()
	if !v.panel || m == nil || len(m.Clips)+len(m.Skins) == 0 {
		return
	}
	u := systems.UI(w)
	u.Panel("clips", ui.Box{Anchor: ui.TopLeft, Width: 320}, func() {
		u.Checkbox("Skeleton", &v.skeleton)
		if len(m.Clips) == 0 {
			return
		}
		clip := &m.Clips[v.playing%len(m.Clips)]
		if !v.scrubbing && clip.Duration > 0 {
			v.time = math.Mod(w.Time()-v.since, clip.Duration)
		}
		if u.Slider("Seconds", &v.time, 0, max(clip.Duration, 1e-3)) {
			v.hold(w, clip)
		}
		u.List("names", u.Screen().Height/2, len(m.Clips), func(i int) {
			if u.Item(m.Clips[i].Name, i == v.playing) {
				v.clip = m.Clips[i].Name
				v.play(w, m, i)
			}
		})
	})
}

// hold shows one moment of a clip. No tick moves a visual entity's TickAnimator, so it stays where it is put.
func (v *viewer) hold(w *ecs.World, clip *assets.Clip) {
	v.scrubbing = true
	ecs.Set(w, v.entity, systems.Animator{})
	ecs.Set(w, v.entity, systems.TickAnimator{Model: v.path, Current: systems.ClipState{Clip: clip.Name, Time: v.time, Once: true, Share: 1}})
}

// drawSkeleton joins each joint to its parent, and fades the model so that they show.
func (v *viewer) drawSkeleton(w *ecs.World) {
	m := systems.Assets(w).Model(v.path).Get()
	if !v.skeleton || m == nil {
		ecs.Remove[systems.Fade](w, v.entity)
		return
	}
	ecs.Set(w, v.entity, systems.Fade{Amount: 0.75})
	if len(v.joints) != len(m.Nodes) || slices.ContainsFunc(v.joints, func(e ecs.Entity) bool { return !w.Alive(e) }) {
		v.joints = v.joints[:0]
		for i := range m.Nodes {
			e, _ := systems.FindNode(w, v.entity, fmt.Sprint("#", i))
			v.joints = append(v.joints, e)
		}
	}
	for i, n := range m.Nodes {
		if n.Parent >= 0 && (len(m.Skins) == 0 || len(n.Parts) == 0) && w.Alive(v.joints[i]) && w.Alive(v.joints[n.Parent]) {
			systems.DrawList(w).Line(systems.Drawn(w, v.joints[n.Parent]).Position, systems.Drawn(w, v.joints[i]).Position, assets.Hex(0xff5a00))
		}
	}
}
