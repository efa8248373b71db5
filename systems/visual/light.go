package visual

import (
	"cmp"
	"errors"
	"math"
	"unsafe"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/render/draw"
	"github.com/takt3d/takt/systems/internal/library"
)

// Light lights the world from its entity; a sun or a spot shines along -Z. While a world has no Light,
// and no model with one, a sun is supplied: a Light with [Visibility] hidden leaves only the sky.
type Light struct {
	ecs.Presentation
	assets.Light

	constructed bool
}

// Sun returns a directional light with shadows. Aim it with [Transform.LookingAt].
func Sun() Light { return Light{Light: draw.DefaultSun().Light, constructed: true} }

// PointLight returns a light that shines all around. Intensity 10 is a bright lamp.
func PointLight(color assets.Color, intensity float64) Light {
	return Light{Light: assets.Light{Color: color, Intensity: intensity}, constructed: true}
}

// SpotLight returns a cone of light, of the given angle from its axis, with a soft edge.
func SpotLight(color assets.Color, intensity, angle float64) Light {
	l := PointLight(color, intensity)
	l.Kind, l.InnerAngle, l.OuterAngle = assets.SpotLight, 0.7*angle, angle
	return l
}

// SetDefaults gives the values that a scene file may leave out.
func (l *Light) SetDefaults() { *l = PointLight(assets.White, math.Pi) }

// Validate refuses negative amounts, and angles in degrees.
func (l *Light) Validate() error {
	switch {
	case l.Intensity < 0 || l.Range < 0 || l.ShadowDistance < 0:
		return errors.New("intensity, range and shadowDistance cannot be negative")
	case l.InnerAngle < 0 || l.OuterAngle < 0 || max(l.InnerAngle, l.OuterAngle) > 1.5708:
		return errors.New("innerAngle and outerAngle are in radians, from 0 to 1.57")
	}
	return nil
}

var lightType = store.TypeOf[Light]()

func init() {
	lightType.Mend = func(p unsafe.Pointer) {
		if l := (*Light)(p); !l.constructed {
			l.Intensity, l.constructed = cmp.Or(l.Intensity, math.Pi), true
		}
	}
}

// extractLights gives suns that name no ShadowDistance the one passed in.
func extractLights(w *ecs.World, f *renderables, list *draw.List, shadowDistance float64) {
	add := func(l assets.Light, at assets.Affine) {
		l.ShadowDistance = cmp.Or(l.ShadowDistance, shadowDistance)
		list.Lights = append(list.Lights, draw.Light{Light: l, Position: at.Position, Direction: at.Z.Neg()})
	}
	column, entities := store.Of(w).Presented(lightType)
	for i, l := range store.Rows[Light](column) {
		if !visibilityOf(f.world, entities[i]).Hidden {
			add(l.Light, f.history.DrawnAffine(entities[i]))
		}
	}
	for _, e := range f.lit {
		g := f.built.At(e)
		for i := range g.model.Nodes {
			if l := g.model.Nodes[i].Light; l != nil && !g.hidden && !f.nodeHidden(e, g.model, i) {
				add(*l, g.placement.Mul(new(f.nodeMatrix(e, g.model, i))))
			}
		}
	}
	if len(entities) == 0 && len(f.lit) == 0 {
		sun := draw.DefaultSun()
		add(sun.Light, assets.Affine{Z: sun.Direction.Neg()})
	}
}

// Environment is the resource that holds the sky, its light, and fog. Change the one that the world
// starts with, or start from [DefaultEnvironment].
type Environment struct {
	ecs.Presentation
	draw.Environment
	Map string `scene:"path,short"` // an equirectangular picture, best in Radiance HDR, to replace the sky
}

// DefaultEnvironment returns a clear day.
func DefaultEnvironment() Environment { return Environment{Environment: draw.DefaultEnvironment()} }

// SetDefaults gives the values that a scene file may leave out.
func (e *Environment) SetDefaults() { *e = DefaultEnvironment() }

func extractEnvironment(w *ecs.World, list *draw.List) {
	e := ecs.Resource[Environment](w)
	list.Environment = e.Environment
	if e.Image == nil && e.Map != "" {
		list.Environment.Image = library.Of(w).Store.Image(e.Map).Get()
	}
}
