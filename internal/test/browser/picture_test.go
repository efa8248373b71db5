package browser

import (
	"bytes"
	"cmp"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func decode(t *testing.T, file []byte) image.Image {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// picture returns what the canvas shows, as a PNG file.
func (tab *Tab) picture() []byte {
	tab.t.Helper()
	return tab.bytes(`takt.canvas.toDataURL().split(",")[1]`)
}

// far is a difference that shows, out of 255.
const far = 24

// compare takes each pixel's largest difference in a channel. It returns their mean, and the share that are far.
func compare(t *testing.T, fileA, fileB []byte) (mean, share float64) {
	t.Helper()
	a, b := decode(t, fileA), decode(t, fileB)
	if a.Bounds() != b.Bounds() {
		t.Fatalf("the pictures are %v and %v", a.Bounds(), b.Bounds())
	}
	apart := func(x, y uint32) float64 { return float64(max(x, y)>>8 - min(x, y)>>8) }
	size, colors := a.Bounds().Size(), map[[3]uint32]bool{}
	for i := range size.X * size.Y {
		r1, g1, b1, _ := a.At(i%size.X, i/size.X).RGBA()
		r2, g2, b2, _ := b.At(i%size.X, i/size.X).RGBA()
		worst := max(apart(r1, r2), apart(g1, g2), apart(b1, b2))
		mean, colors[[3]uint32{r1, g1, b1}] = mean+worst, true
		if worst > far {
			share++
		}
	}
	if len(colors) < 10 {
		t.Fatal("the picture is blank")
	}
	return mean / float64(size.X*size.Y), share / float64(size.X*size.Y)
}

// keep writes a picture into the folder named by TAKT_PICTURES, if it is set, to be looked at.
func keep(t *testing.T, name string, file []byte) {
	t.Helper()
	if dir := os.Getenv("TAKT_PICTURES"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), file, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPicturesMatchTheDesktops(t *testing.T) {
	const mostMean, mostShare = 1.5, 0.01 // docs/web.md states these
	browser, size := Start(t), cmp.Or(os.Getenv("TAKT_PICTURE_SIZE"), "320x180")
	for _, example := range []string{"materials", "lights"} {
		site, native := Serve(t, Build(t, "examples/"+example, nil)), desktop(t, "examples/"+example)
		for _, quality := range []string{"low", "high"} {
			name, path := example+"-"+quality, filepath.Join(t.TempDir(), "desktop.png")
			want := native("--offscreen", "--screenshot", path, "--size", size, "--quality", quality, "--frame-times", "100", "--ticks", "24")
			onDesktop, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			tab := browser.Open(site + "?check-gl&size=" + size + "&quality=" + quality + "&frame-times=100&ticks=24")
			got := tab.Report()
			inPage := tab.picture()
			tab.Close()
			keep(t, name+"-desktop", onDesktop)
			keep(t, name+"-page", inPage)
			mean, share := compare(t, onDesktop, inPage)
			t.Logf("%s: the mean difference is %.2f, and %.2f%% of pixels are far", name, mean, 100*share)
			if mean > mostMean || share > mostShare || got.Hash != want.Hash {
				t.Errorf("%s differs; the hashes are %s and %s", name, got.Hash, want.Hash)
			}
		}
	}
}
