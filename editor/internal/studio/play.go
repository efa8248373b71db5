package studio

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/takt3d/takt/ecs"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/replay"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/systems"
)

// timelineSeconds is how much of a run can be scrubbed.
const timelineSeconds = 300

// play runs the document in the game's own world, which goes back to the end of its setup each time.
type play struct {
	e        *Editor
	start    ecs.Snapshot
	timeline *replay.Timeline
	// due is what moves through time. It waits for the start of a frame, before the clock has counted that frame's ticks.
	due []func()

	on, paused bool
	nodes      map[ecs.Entity]*level.Node // by the entity that plays each
	selected   ecs.Entity
	tweaks     []tweak
	changes    uint64 // counts edits, for the inspector to read again

	eye      ecs.Entity // the editor's camera in the game's world
	freeEye  bool       // it is shown, and not the game's
	editView camera     // to go back to
}

// A tweak is an edit made in play, which can be made to the document too.
type tweak struct {
	node  *level.Node
	patch string
}

var (
	allLevels  = ecs.NewQuery1(ecs.Write[scene.Level]())
	allCameras = ecs.NewQuery1(ecs.Read[systems.Camera]())
)

// chooseLevel has the game's setup load the document: where it asks for that file, or else in place of its first scene file.
func (e *Editor) chooseLevel(w *ecs.World) {
	if e.level == nil {
		return
	}
	d := e.level.Draft
	var first *scene.Level
	held := false
	allLevels.Each(w, func(_ ecs.Entity, l *scene.Level) {
		held = held || path.Clean(l.Path) == d.Path()
		if first == nil && strings.EqualFold(path.Ext(l.Path), ".json") {
			first = l
		}
	})
	if first == nil && !held {
		return
	}
	if !held {
		first.Path = d.Path()
	}
	if _, err := d.StandIn(w, e.level.Bytes()); err != nil {
		_, _ = d.StandIn(w, []byte(doc.Empty)) // a fault must not keep the editor from opening
	}
}

func (p *play) prepare(e *Editor) {
	w := e.app.World()
	p.e, p.timeline = e, replay.NewTimeline(w, e.app.Schedule(), timelineSeconds)
	w.Snapshot(&p.start)
}

func (p *play) clock() *ecs.Clock { return ecs.Resource[ecs.Clock](p.e.app.World()) }

func (p *play) beforeFrame() error {
	if held := !p.on || p.paused; held && !p.clock().Paused() {
		p.clock().SetPaused(true)
	}
	due := p.due
	p.due = nil
	for _, run := range due {
		run()
	}
	p.e.ui.Devices.BorrowCursor("editor", !p.on || p.paused)
	return nil
}

func (e *Editor) startPlay() {
	e.dropBrush()
	e.play.due = append(e.play.due, func() {
		if !e.play.on {
			e.check(e.play.begin())
		}
	})
}

func (p *play) begin() error {
	e, w, d := p.e, p.e.app.World(), p.e.level.Draft
	if faulty := e.level.Faulty(); len(faulty) > 0 {
		e.selectNodes(faulty[0])
		return errors.New("it cannot be played until this is mended: " + faulty[0].Fault.Error())
	}
	w.Restore(&p.start)
	held, err := d.StandIn(w, e.level.Bytes())
	if err != nil {
		return err
	}
	if !held {
		w.Spawn(systems.At(0, 0, 0), scene.Level{Path: d.Path()})
	}
	if err := d.LoadNow(w); err != nil {
		return err
	}
	p.on, p.paused, p.tweaks, p.selected, p.editView, e.noteLeft = true, false, nil, 0, e.camera, 0
	p.freeEye, e.camera.moved = false, false
	p.pair(d.Spawned(w))
	p.changes++
	p.timeline.Start()
	p.clock().SetPaused(false)
	return nil
}

// pair finds the node of each entity that the document has spawned.
func (p *play) pair(entities []ecs.Entity) {
	w, all := p.e.app.World(), p.e.level.All()
	p.nodes = make(map[ecs.Entity]*level.Node, len(all))
	for i, n := range all[:min(len(all), len(entities))] {
		p.nodes[entities[i]] = n
		for _, child := range n.Owned() {
			if part, ok := findPart(w, entities[i], child.Path); ok {
				p.nodes[part] = child
			}
		}
	}
	for entity, n := range p.nodes {
		if n == p.e.selection.primary() {
			p.selected = entity
		}
	}
}

func findPart(w *ecs.World, e ecs.Entity, path string) (ecs.Entity, bool) {
	for name := range strings.SplitSeq(path, "/") {
		children := w.Children(e)
		i := slices.IndexFunc(children, func(child ecs.Entity) bool {
			own, _ := ecs.Try[ecs.Name](w, child)
			return string(own) == name
		})
		if i < 0 {
			return 0, false
		}
		e = children[i]
	}
	return e, true
}

func (e *Editor) stopPlay() {
	p := &e.play
	p.due = append(p.due, func() {
		if !p.on {
			return
		}
		w := e.app.World()
		p.timeline.Stop()
		p.hideEye()
		w.Restore(&p.start)
		p.clock().SetPaused(true)
		p.on, p.nodes, e.camera = false, nil, p.editView
		if len(p.tweaks) > 0 {
			e.ask("Keep your changes?", "You changed values while playing. Keeping them makes the same edits to the scene.", answer{"Keep them", p.keepTweaks})
		}
	})
}

func (p *play) keepTweaks() {
	e, l := p.e, p.e.level
	e.edit("changes from play", func() {
		e.check(l.Try(func() {
			for _, t := range p.tweaks {
				if l.Has(t.node) {
					l.SetOwn(t.node, e.withPatch(l.Own(t.node), t.patch))
				}
			}
		}))
	})
}

func (p *play) setPaused(paused bool) {
	p.paused = paused
	p.due = append(p.due, func() { p.clock().SetPaused(paused) })
}

func (p *play) step() {
	p.paused = true
	p.due = append(p.due, func() { p.clock().Step() })
}

func (p *play) seek(tick uint64) {
	p.paused = true
	p.due = append(p.due, func() { p.timeline.Seek(tick) })
}

func (p *play) seekBy(ticks int64) {
	p.paused = true
	p.due = append(p.due, func() { p.timeline.Seek(uint64(max(int64(p.e.app.World().Tick())+ticks, 0))) })
}

func (p *play) hideEye() {
	if w := p.e.app.World(); w.Alive(p.eye) {
		w.Despawn(p.eye)
	}
}

// gameHasCamera reports whether the game shows the world by itself.
func (p *play) gameHasCamera() (has bool) {
	w := p.e.app.World()
	allCameras.Each(w, func(e ecs.Entity, c *systems.Camera) {
		name, _ := ecs.Try[ecs.Name](w, e)
		has = has || e != p.eye && !c.Off && !c.Stacked && c.Target == nil && name != "default camera"
	})
	return has
}

func (e *Editor) playFrame(dt float64) {
	p, w := &e.play, e.app.World()
	for len(e.devices.waiting) > 0 { // what came just after F5
		e.routeAction()
	}
	e.beginUI(dt)
	e.layout.viewport = e.ui.Screen()
	e.showPlayPanes()
	e.ui.EndFrame()
	e.runLater()
	// The editor's camera stays where it was in a scene that has none, and can take over in a pause.
	hasCamera := p.gameHasCamera()
	if hasCamera && !p.paused {
		e.camera.moved, e.camera.motion = false, still
	}
	for _, v := range e.devices.events {
		if c := playCommand(v); c != nil {
			c.run(e)
		} else if (p.paused || !hasCamera) && !e.camera.handle(e, v) {
			p.handle(v)
		}
	}
	e.devices.endFrame()
	e.camera.fly(&e.devices, dt)
	p.freeEye = !hasCamera || e.camera.moved
	if p.freeEye {
		e.camera.show(w, &p.eye, e.layout.viewport, e.screen)
	} else {
		p.hideEye()
	}
}

func (p *play) handle(v event) {
	w := p.e.app.World()
	switch {
	case v.pressed(input.MouseLeft) && p.paused:
		picked, _ := systems.Pick(w, v.cursor)
		p.selected = picked.Entity
	case v.pressed(input.KeyEscape) && p.paused:
		p.selected = 0
	}
}

// drawOverGame runs in the game's render stage.
func (e *Editor) drawOverGame(w *ecs.World) {
	p, list := &e.play, systems.DrawList(w)
	if !p.on {
		return
	}
	if p.freeEye {
		list.Views = append(slices.DeleteFunc(list.Views, func(v draw.View) bool { return v.Target == nil }), e.view())
	} else if i := slices.IndexFunc(list.Views, func(v draw.View) bool { return v.Target == nil }); i >= 0 {
		e.camera.adopt(list.Views[i])
	}
	if p.paused && w.Alive(p.selected) && ecs.Has[systems.Transform](w, p.selected) {
		at := systems.Drawn(w, p.selected)
		list.Axes(at.Position, at.Rotation, 1.5)
	}
	appendOverlay(&list.Overlay, &e.overlay)
}
