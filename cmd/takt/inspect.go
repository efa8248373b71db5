package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/geom"
)

type inspectCommand struct {
	Model  string `arg:"" help:"A .gltf or .glb file."`
	JSON   bool   `help:"Print triangles, animations, skins and bounds as JSON."`
	Assets string `placeholder:"DIR" help:"The folder that the model's files must be in (default: its own)."`
}

func (c *inspectCommand) Run() error {
	m, err := loadModel(c.Model, c.Assets)
	if err != nil {
		return err
	}
	for _, warning := range m.Warnings {
		fmt.Fprintln(os.Stderr, "takt: warning:", warning)
	}
	box := m.Bounds()
	if !box.Min.IsFinite() || !box.Max.IsFinite() {
		return fmt.Errorf("%s: its transforms put vertices at infinity", c.Model)
	}
	if !c.JSON {
		describeModel(os.Stdout, m, box)
		return nil
	}
	return json.NewEncoder(os.Stdout).Encode(struct {
		Triangles  int        `json:"triangles"`
		Animations int        `json:"animations"`
		Skins      int        `json:"skins"`
		Min        [3]float64 `json:"min"`
		Max        [3]float64 `json:"max"`
	}{m.TriangleCount(), len(m.Clips), len(m.Skins), [3]float64{box.Min.X, box.Min.Y, box.Min.Z}, [3]float64{box.Max.X, box.Max.Y, box.Max.Z}})
}

func loadModel(file, root string) (*assets.Model, error) {
	dir, name, err := pathInRoot(file, root)
	if err != nil {
		return nil, err
	}
	store, err := assets.OpenStore(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	defer store.Close()
	return store.Model(name).Wait()
}

func describeModel(out io.Writer, m *assets.Model, box geom.AABB) {
	size := box.Size()
	fmt.Fprintf(out, "%s: %d triangles, %d animations, %d skins\n", m.Name, m.TriangleCount(), len(m.Clips), len(m.Skins))
	fmt.Fprintf(out, "size %.4g x %.4g x %.4g m, from (%.4g, %.4g, %.4g)\n", size.X, size.Y, size.Z, box.Min.X, box.Min.Y, box.Min.Z)
	if len(m.Clips) > 0 {
		fmt.Fprintln(out, "\nAnimations:")
	}
	for _, clip := range m.Clips {
		fmt.Fprintf(out, "  %q, %.3g s\n", clip.Name, clip.Duration)
	}
	fmt.Fprintln(out, "\nNodes:")
	depths := make([]int, len(m.Nodes))
	for i, n := range m.Nodes {
		if n.Parent >= 0 {
			depths[i] = depths[n.Parent] + 1
		}
		fmt.Fprintf(out, "%s#%d %q%s\n", strings.Repeat("  ", 1+min(depths[i], 40)), i, n.Name, describeNode(&n))
	}
}

func describeNode(n *assets.Node) (text string) {
	for _, part := range n.Parts {
		text += fmt.Sprintf(", %d triangles", part.Mesh.TriangleCount())
		if part.Material.Name != "" {
			text += fmt.Sprintf(" of %q", part.Material.Name)
		}
	}
	for _, has := range []struct {
		is   bool
		what string
	}{
		{n.Skin >= 0, "skinned"}, {len(n.Weights) > 0, fmt.Sprint(len(n.Weights), " morph targets")},
		{len(n.Copies) > 0, fmt.Sprint(len(n.Copies), " copies")}, {n.Lens != nil, "camera"}, {n.Light != nil, "light"},
		{len(n.Extras) > 0, "extras"},
	} {
		if has.is {
			text += ", " + has.what
		}
	}
	return text
}
