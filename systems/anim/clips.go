package anim

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/ecs/ext"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/systems/internal/library"
	"github.com/takt3d/takt/systems/internal/rig"
	"github.com/takt3d/takt/systems/visual"
)

// Retarget lets an entity's animators play the clips of other files, as those from Mixamo. Bones are matched by name,
// whatever their case, separators and prefix ("mixamorig:"). The skeletons may differ in size, proportions, the axes
// of their bones and how their arms rest, but must stand upright and face the same way.
type Retarget struct {
	From []ClipFile `scene:"short"`
}

// ClipFile is a model that lends its clips. If it has just one, that also goes by the file's name: "Run" for "moves/Run.glb".
type ClipFile struct {
	Path string `scene:"path,short"`
	// Bones maps the names of its bones to the entity's own, where they differ.
	Bones map[string]string
}

var retargetType = store.TypeOf[Retarget]()

// clipSet finds the clips that one entity can play.
type clipSet struct {
	world   *ecs.World
	rig     *rig.Rig
	files   []ClipFile
	lenders []*assets.Model // by file; nil while one is loading
}

// reset takes in an entity's Retarget. A tick waits for the files.
func (c *clipSet) reset(w *ecs.World, e ecs.Entity, r *rig.Rig) {
	c.world, c.rig, c.files, c.lenders = w, r, nil, c.lenders[:0]
	retarget := (*Retarget)(store.Of(w).Raw(store.Entity(e), retargetType))
	if retarget == nil {
		return
	}
	c.files = retarget.From
	for _, file := range c.files {
		m := library.Of(w).Shown(w, file.Path)
		if ext.InTick(w) {
			var err error
			if m, err = visual.SimulationModel(w, file.Path); err != nil {
				endGame(w, e, fmt.Errorf("anim.retarget: %w", err))
			}
		}
		c.lenders = append(c.lenders, m)
	}
}

func (c *clipSet) find(name string) *rig.Clip {
	if clip := c.rig.Clip(name); clip != nil || name == "" {
		return clip
	}
	for i, m := range c.lenders {
		if m == nil {
			continue
		}
		theirs := name
		if len(m.Clips) == 1 && name == stem(c.files[i].Path) {
			theirs = m.Clips[0].Name
		}
		if clip := c.rig.ClipFrom(m, theirs, c.files[i].Bones); clip != nil {
			return clip
		}
	}
	return nil
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (c *clipSet) findOrWarn(name string) *rig.Clip {
	clip, m := c.find(name), c.rig.Model
	switch {
	case name == "" || slices.Contains(c.lenders, nil):
	case clip == nil:
		var names []string
		for _, lender := range append([]*assets.Model{m}, c.lenders...) {
			for _, clip := range lender.Clips {
				names = append(names, clip.Name)
			}
		}
		ext.Warnf(c.world, "%s has no clip %q; it has %.400s", m.Name, name, fmt.Sprintf("%q", names))
	case len(clip.Tracks) == 0 && m.FindClip(name) < 0:
		ext.Warnf(c.world, "%s has no bone of the same name as any in the clip %q; map them in the ClipFile's Bones", m.Name, name)
	}
	return clip
}

// node returns a node's index, or -1 with a warning.
func (c *clipSet) node(name, use string) int {
	node := c.rig.Node(name)
	if node < 0 && name != "" {
		ext.Warnf(c.world, "%s has no node %.100q, for %s; takt inspect lists them", c.rig.Model.Name, name, use)
	}
	return node
}

func (c *clipSet) mask(name string) []rig.Weight {
	c.node(name, "a layer's mask")
	return c.rig.Mask(name)
}

// ClipLength returns the seconds that one of a model's clips lasts at speed 1. It waits for the model, and may be used in a tick.
func ClipLength(w *ecs.World, model, clip string) (seconds float64, err error) {
	var m *assets.Model
	if ext.InTick(w) {
		m, err = visual.SimulationModel(w, model)
	} else {
		m, err = visual.Assets(w).Model(model).Wait()
	}
	if err != nil {
		return 0, err
	}
	i := m.FindClip(clip)
	if i < 0 && (len(m.Clips) != 1 || clip != stem(model)) {
		return 0, fmt.Errorf("%s has no clip %q; takt inspect lists them", model, clip)
	}
	return m.Clips[max(i, 0)].Duration, nil
}

// endGame stops on bad data that the simulation cannot do without.
func endGame(w *ecs.World, e ecs.Entity, err error) {
	ext.Fail(w, fmt.Errorf("%s: %w", ext.Label(w, e), err))
}
