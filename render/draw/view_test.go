package draw

import (
	"math"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

func TestProjectUndoesRay(t *testing.T) {
	rand := geom.NewRand(5)
	for _, lens := range []assets.Lens{{}, {Height: 7}} {
		v := View{Position: geom.V(1, 2, 3), Rotation: rand.Rotation(), Lens: lens, Viewport: Rect{0.5, 0.25, 0.5, 0.75}}
		for range 50 {
			x, y := rand.Range(400, 800), rand.Range(150, 600)
			if gotX, gotY, ok := v.Project(v.Ray(x, y, 800, 600).At(9), 800, 600); !ok || math.Hypot(gotX-x, gotY-y) > 1e-6 {
				t.Fatalf("(%v, %v) came back as (%v, %v)", x, y, gotX, gotY)
			}
		}
	}
}

func TestAnEmptyScreenMakesNoNaN(t *testing.T) {
	for _, size := range [][2]float64{{0, 0}, {1280, 0}, {0, 720}} {
		for _, v := range (View{}).Projection(size[0] / size[1]) {
			if !geom.IsFinite(float64(v)) || !(View{}).Ray(0, 0, size[0], size[1]).Direction.IsFinite() {
				t.Fatalf("size %v", size)
			}
		}
	}
}
