package assets_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/test/testenv"
)

func TestALossyWebPHasTheColoursThatWentIn(t *testing.T) {
	for _, want := range []color.NRGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, {200, 100, 50, 255}, {20, 60, 230, 128}} {
		picture, dir := image.NewNRGBA(image.Rect(0, 0, 16, 16)), t.TempDir()
		for i := range 256 {
			picture.SetNRGBA(i%16, i/16, want)
		}
		var file bytes.Buffer
		if err := errors.Join(png.Encode(&file, picture), os.WriteFile(filepath.Join(dir, "a.png"), file.Bytes(), 0o644)); err != nil {
			t.Fatal(err)
		}
		data, err := exec.Command(testenv.Tool(t, "cwebp"), "-quiet", "-q", "95", filepath.Join(dir, "a.png"), "-o", "-").Output()
		if err != nil {
			t.Fatal(err)
		}
		m, err := assets.DecodeImage(data)
		if err != nil {
			t.Fatal(err)
		}
		for i, part := range []uint8{want.R, want.G, want.B, want.A} {
			if gap := int(m.Pix[i]) - int(part); max(gap, -gap) > 3 {
				t.Errorf("%v became %v", want, m.Pix[:4])
			}
		}
	}
}
