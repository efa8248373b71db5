package assets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/takt3d/takt/assets/internal/gltf"
)

func (l *loader) loadSkins() error {
	for i := range l.Skins {
		skin, err := l.skin(&l.Skins[i])
		if err != nil {
			return fmt.Errorf("skins[%d]: %w", i, err)
		}
		l.model.Skins = append(l.model.Skins, skin)
	}
	return nil
}

func (l *loader) skin(src *gltf.Skin) (Skin, error) {
	skin := Skin{Name: src.Name}
	if err := l.Spend(len(src.Joints), 104); err != nil {
		return skin, err
	}
	var matrices []float32
	if src.InverseBindMatrices != nil {
		var err error
		if matrices, _, err = l.Floats(*src.InverseBindMatrices, false, "MAT4"); err != nil {
			return skin, err
		}
		if len(matrices) < 16*len(src.Joints) {
			return skin, fmt.Errorf("it has %d joints but %d inverseBindMatrices", len(src.Joints), len(matrices)/16)
		}
	}
	for k, joint := range src.Joints {
		node, err := gltf.At(l.nodes, joint, "nodes")
		if err != nil {
			return skin, err
		}
		bind := IdentityAffine
		if matrices != nil {
			bind = columnMajor(matrices[16*k:])
		}
		skin.Joints, skin.InverseBind = append(skin.Joints, *node), append(skin.InverseBind, bind)
	}
	return skin, nil
}

func (l *loader) loadClips() error {
	for i := range l.Animations {
		src := &l.Animations[i]
		clip := Clip{Name: src.Name}
		if clip.Name == "" {
			clip.Name = fmt.Sprint("animation", i)
		}
		for k := range src.Channels {
			if err := l.addTrack(&clip, src, k); err != nil {
				return fmt.Errorf("animations[%d].channels[%d]: %w", i, k, err)
			}
		}
		l.model.Clips = append(l.model.Clips, clip)
	}
	numberNamesakes(l.model.Clips)
	return nil
}

// numberNamesakes calls the second "Walk" "Walk (2)", since clips are played by name.
func numberNamesakes(clips []Clip) {
	taken, count := map[string]bool{}, map[string]int{}
	for _, c := range clips {
		taken[c.Name] = true
	}
	for i, c := range clips {
		if count[c.Name] == 0 {
			count[c.Name] = 1
			continue
		}
		for taken[clips[i].Name] {
			count[c.Name]++
			clips[i].Name = fmt.Sprintf("%s (%d)", c.Name, count[c.Name])
		}
		taken[clips[i].Name] = true
	}
}

func (l *loader) addTrack(clip *Clip, src *gltf.Animation, channel int) error {
	target := src.Channels[channel].Target
	property := slices.Index([]string{"translation", "rotation", "scale", "weights"}, target.Path)
	if target.Node == nil || property < 0 {
		return nil // an extension's channel
	}
	node, err := gltf.At(l.nodes, *target.Node, "nodes")
	if err != nil {
		return err
	}
	sampler, err := gltf.At(src.Samplers, src.Channels[channel].Sampler, "samplers")
	if err != nil {
		return err
	}
	t := Track{Node: *node, Property: Property(property)}
	width, typ := 3, "VEC3"
	switch t.Property {
	case Rotation:
		width, typ = 4, "VEC4"
	case MorphWeights:
		width, typ = len(l.model.Nodes[*node].Weights), "SCALAR"
	}
	switch sampler.Interpolation {
	case "STEP":
		t.Interpolation = Step
	case "CUBICSPLINE":
		t.Interpolation, width = CubicSpline, 3*width
	}
	if t.Times, err = l.keyTimes(sampler.Input); err != nil || width == 0 || len(t.Times) == 0 {
		return err
	}
	if t.Values, _, err = l.Floats(sampler.Output, t.Property == Rotation || t.Property == MorphWeights, typ); err != nil {
		return err
	}
	if len(t.Values)/width < len(t.Times) {
		return fmt.Errorf("%d keys need %d numbers each, but the output has %d in all", len(t.Times), width, len(t.Values))
	}
	t.Values = t.Values[:width*len(t.Times)]
	clip.Duration = max(clip.Duration, float64(t.Times[len(t.Times)-1]))
	clip.Tracks = append(clip.Tracks, t)
	return nil
}

func (l *loader) keyTimes(accessor int) ([]float32, error) {
	if times, ok := l.floats[accessor]; ok {
		return times, nil
	}
	times, _, err := l.Floats(accessor, false, "SCALAR")
	if err == nil && !slices.IsSorted(times) {
		return nil, errors.New("its key times go backwards")
	}
	l.floats[accessor] = times
	return times, err
}
