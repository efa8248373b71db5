//go:build cgo && linux

package render

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/platform/offscreen"
	"github.com/takt3d/takt/render/draw"
)

// stage is an offscreen renderer with a list. Any OpenGL error, or object left at the end, fails the test.
type stage struct {
	*draw.List
	t             testing.TB
	renderer      *Renderer
	width, height int
}

func newStage(t testing.TB, width, height int, quality draw.Quality) *stage {
	t.Helper()
	context, err := offscreen.New()
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	t.Cleanup(context.Close)
	r, err := New(context.ProcAddress, Options{CheckErrors: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		checkLeastLimits(t)
		if r.Close(); r.Stats().Objects != 0 || r.Stats().MemoryBytes != 0 {
			t.Errorf("Close left %d objects and %d bytes", r.Stats().Objects, r.Stats().MemoryBytes)
		}
	})
	s := &stage{draw.NewList(), t, r, width, height}
	s.Quality = quality
	return s
}

// lookAt replaces the views by one.
func (s *stage) lookAt(eye, target geom.Vec3) *draw.View {
	s.Views = append(s.Views[:0], draw.View{Position: eye, Rotation: geom.LookRotation(target.Sub(eye), geom.Vec3{Y: 1})})
	return &s.Views[0]
}

func (s *stage) add(mesh *assets.Mesh, material *assets.Material, at geom.Vec3) draw.ID {
	id := s.Instances.Add(draw.Instance{Mesh: mesh, Material: material})
	s.place(id, at, geom.Identity(), geom.V(1, 1, 1))
	return id
}

func (s *stage) place(id draw.ID, at geom.Vec3, rotation geom.Quat, scale geom.Vec3) {
	s.Instances.Place(id, &assets.Transform{Position: at, Rotation: rotation, Scale: scale})
}

func (s *stage) draw() Stats {
	if err := s.renderer.Draw(s.List, s.width, s.height); err != nil {
		s.t.Helper()
		s.t.Fatal(err)
	}
	return s.renderer.Stats()
}

func (s *stage) picture() *image.NRGBA {
	s.t.Helper()
	s.draw()
	picture, err := s.renderer.Screenshot()
	if err != nil {
		s.t.Fatal(err)
	}
	return picture
}

// keep writes a picture into the folder named by TAKT_PICTURES, if it is set, to be looked at.
func keep(t testing.TB, name string, picture image.Image) {
	dir := os.Getenv("TAKT_PICTURES")
	if dir == "" {
		return
	}
	f, err := os.Create(filepath.Join(dir, strings.ReplaceAll(name, "/", "_")+".png"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if err := png.Encode(f, picture); err != nil {
		t.Fatal(err)
	}
}

var presets = []struct {
	name string
	draw.Quality
}{{"lowest", draw.Lowest()}, {"low", draw.Low()}, {"medium", draw.Medium()}, {"high", draw.High()}}

// furnish sets up a floor with some of each shape under the default sun.
func (s *stage) furnish(origin geom.Vec3) {
	s.add(assets.Box(40, 1, 40), assets.NewMaterial(assets.Hex(0x9a9a96)), origin.Add(geom.V(0, -0.5, 0)))
	meshes := []*assets.Mesh{
		assets.Box(1, 1, 1), assets.Sphere(0.5, 32), assets.Capsule(0.3, 1, 24), assets.Cylinder(0.4, 1, 24),
		assets.Cone(0.5, 1, 24), assets.Torus(0.4, 0.15, 32),
	}
	colors := []uint32{0xd9534f, 0xf0ad4e, 0x5cb85c, 0x428bca, 0xeeeeee, 0xffd27a}
	for row := range 3 {
		for i, mesh := range meshes {
			m := assets.NewMaterial(assets.Hex(colors[(i+row)%len(colors)]))
			m.Metallic, m.Roughness = float32(row%2), 0.6-0.25*float32(row)
			s.add(mesh, m, origin.Add(geom.V(1.4*float64(i)-3.5, 0.5, -1.8*float64(row))))
		}
	}
	s.Lights = append(s.Lights, draw.DefaultSun())
	s.lookAt(origin.Add(geom.V(2.5, 2.4, 4.5)), origin.Add(geom.V(0, 0.6, -1))).Bloom = 0.04
}

// differences counts the pixels in which some channel differs by more than tolerance, and returns
// the largest difference.
func differences(a, b *image.NRGBA, tolerance int) (pixels, largest int) {
	for i := 0; i < len(a.Pix); i += 4 {
		worst := 0
		for k := i; k < i+3; k++ {
			worst = max(worst, int(a.Pix[k])-int(b.Pix[k]), int(b.Pix[k])-int(a.Pix[k]))
		}
		if largest = max(largest, worst); worst > tolerance {
			pixels++
		}
	}
	return pixels, largest
}
