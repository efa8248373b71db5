//go:build cgo && linux

package render

import (
	"encoding/json"
	"image"
	imagedraw "image/draw"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/render/draw"
)

// show adds a model at rest, and returns its instances.
func (s *stage) show(m *assets.Model) (ids []draw.ID) {
	nodes := m.Compose(nil, nil)
	m.EachPart(func(node int, part assets.Part, at *assets.Affine) {
		id := s.Instances.Add(draw.Instance{Mesh: part.Mesh, Material: part.Material})
		var joints []assets.Affine
		if skin := m.Nodes[node].Skin; skin >= 0 {
			joints, at = m.Skins[skin].Matrices(nil, nodes), &assets.IdentityAffine
		}
		s.Instances.PlaceAffine(id, at)
		s.Instances.Deform(id, joints, m.Nodes[node].Weights)
		ids = append(ids, id)
	})
	return ids
}

// referenceEyes returns where the Khronos reference pictures were taken from, by file name.
func referenceEyes(t *testing.T, dir string) map[string]geom.Vec3 {
	eyes := map[string]geom.Vec3{}
	manifests, _ := filepath.Glob(filepath.Join(dir, "asset-generator", "*.manifest.json"))
	for _, name := range manifests {
		var manifest struct {
			Models []struct {
				FileName string
				Camera   struct{ Translation [3]float64 }
			}
		}
		data, err := os.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(data, &manifest)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range manifest.Models {
			p := m.Camera.Translation
			eyes[m.FileName] = geom.V(p[0], p[1], p[2])
		}
	}
	return eyes
}

// With TAKT_PICTURES set, this writes each picture beside its reference, for contact sheets.
func TestEveryPublicModelIsDrawnWithoutError(t *testing.T) {
	dir := testenv.Shared(t, "gltf")
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	side := pick(os.Getenv("TAKT_PICTURES") == "", 64, 144)
	s, eyes := newStage(t, side, side, draw.Quality{HDR: true}), referenceEyes(t, dir)
	// The references are lit by another map, so brightness and reflections differ.
	if s.Environment.Image, err = assets.LoadImage(os.DirFS(dir), "hdr/dresden_square_1k.hdr"); err != nil {
		t.Fatal(err)
	}
	s.Environment.Background = assets.Hex(0x334466)
	s.lookAt(geom.V(0, 0, 1), geom.Vec3{})
	empty := s.picture()
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		name, _, _ := strings.Cut(row, "\t")
		m, err := assets.LoadModel(os.DirFS(dir), name)
		if err != nil {
			t.Fatal(err)
		}
		ids := s.show(m)
		if eye, ok := eyes[path.Base(name)]; ok {
			s.lookAt(eye, geom.Vec3{}).Lens.FOV = 0.8
		} else if box, ok := s.Instances.Bounds(0); ok {
			size := box.Size().Len()
			s.lookAt(box.Center().AddScaled(geom.V(0.25, 0.3, 1.3), size), box.Center()).Lens = assets.Lens{FOV: 0.7, Near: size / 10}
		}
		picture := s.picture()
		cutAway := path.Base(name) == "Material_AlphaMask_03.gltf" // its cutoff is above 1
		if changed, _ := differences(picture, empty, 3); (changed == 0) != cutAway {
			t.Errorf("%s: %d pixels show", name, changed)
		}
		keep(t, "model-"+name, besideReference(picture, dir, name))
		for _, id := range ids {
			s.Instances.Remove(id)
		}
	}
}

func besideReference(picture *image.NRGBA, dir, name string) image.Image {
	thumbnail := "asset-generator/Figures/Thumbnails/" + strings.TrimSuffix(path.Base(name), ".gltf") + ".png"
	reference, err := assets.LoadImage(os.DirFS(dir), thumbnail)
	if err != nil {
		return picture
	}
	side := picture.Rect.Dx()
	pair := image.NewNRGBA(image.Rect(0, 0, 2*side, side))
	imagedraw.Draw(pair, picture.Rect, picture, image.Point{}, imagedraw.Src)
	for y := range side {
		for x := range side {
			copy(pair.Pix[pair.PixOffset(side+x, y):][:4], reference.Pix[4*(y*reference.Height/side*reference.Width+x*reference.Width/side):])
		}
	}
	return pair
}
