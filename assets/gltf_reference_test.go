package assets

import (
	"math"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/test/testenv"
)

func TestPublicModelsMatchAnIndependentLoader(t *testing.T) { matchTable(t, testenv.Shared(t, "gltf")) }

func TestCompressedModelsMatchOrSayHowToConvertThem(t *testing.T) {
	matchTable(t, testenv.Shared(t, "codecs"))
}

func matchTable(t *testing.T, dir string) {
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		m, err := LoadModel(os.DirFS(filepath.Join(dir, path.Dir(cells[0]))), path.Base(cells[0]))
		if strings.Contains(cells[1], "draco") || strings.Contains(cells[1], "basisu") {
			if err == nil || !strings.Contains(err.Error(), "convert it with") {
				t.Errorf("%s: %v", cells[0], err)
			}
			continue
		}
		if err != nil {
			t.Error(err)
			continue
		}
		if len(m.Warnings) > 0 && !strings.Contains(m.Warnings[0], "optional extension") {
			t.Errorf("unexpected warnings: %q", m.Warnings)
		}
		box := m.Bounds()
		got := []float64{
			float64(m.TriangleCount()), float64(len(m.Clips)), float64(len(m.Skins)),
			box.Min.X, box.Min.Y, box.Min.Z, box.Max.X, box.Max.Y, box.Max.Z,
		}
		reach := box.Min.Abs().Max(box.Max.Abs())
		for i, cell := range cells[2:] {
			want, _ := strconv.ParseFloat(cell, 64)
			if tolerance := min(1e-5*max(reach.X, reach.Y, reach.Z), 0.5); !(math.Abs(got[i]-want) <= tolerance) {
				t.Errorf("%s: got %v, want %v", cells[0], got, cells[2:])
				break
			}
		}
	}
}
