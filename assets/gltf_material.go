package assets

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/takt3d/takt/assets/internal/gltf"
)

const maxModelImageBytes = 2 << 30

// OpenGL's numbers, which glTF uses.
const (
	glNearest              = 9728
	glLinear               = 9729
	glNearestMipmapNearest = 9984
	glNearestMipmapLinear  = 9986
	glClampToEdge          = 33071
	glMirroredRepeat       = 33648
)

func (l *loader) material(index *int) (*Material, error) {
	key, src := gltf.Or(index, -1), &gltf.Material{}
	if index != nil {
		var err error
		if src, err = gltf.At(l.Materials, key, "materials"); err != nil {
			return nil, err
		}
	}
	if m, ok := l.materials[key]; ok {
		return m, nil
	}
	pbr := &src.PBRMetallicRoughness
	base, glow := gltf.Or(pbr.BaseColorFactor, [4]float32{1, 1, 1, 1}), src.EmissiveFactor
	m := NewMaterial(Color{base[0], base[1], base[2], base[3]})
	m.Name, m.DoubleSided, m.Unlit = src.Name, src.DoubleSided, src.Extensions.Unlit != nil
	m.Metallic, m.Roughness = gltf.Or(pbr.MetallicFactor, 1), gltf.Or(pbr.RoughnessFactor, 1)
	m.Emissive = RGB(glow[0], glow[1], glow[2]).Scale(gltf.Or(src.Extensions.Emissive.EmissiveStrength, 1))
	m.AlphaCutoff = gltf.Or(src.AlphaCutoff, 0.5)
	switch src.AlphaMode {
	case "MASK":
		m.Alpha = Mask
	case "BLEND":
		m.Alpha = Blend
	}
	if t := src.NormalTexture; t != nil {
		m.NormalScale = gltf.Or(t.Scale, 1)
	}
	if t := src.OcclusionTexture; t != nil {
		m.OcclusionStrength = gltf.Or(t.Strength, 1)
	}
	infos := [...]*gltf.TextureInfo{pbr.BaseColorTexture, pbr.MetallicRoughnessTexture, src.NormalTexture, src.OcclusionTexture, src.EmissiveTexture}
	if sg := src.Extensions.SpecularGlossiness; sg != nil {
		infos[0], infos[1] = sg.DiffuseTexture, sg.SpecularGlossinessTexture
		l.conversion = append(l.conversion, func() error { return l.convertSpecularGlossiness(m, sg) })
	}
	for i, info := range infos {
		if info == nil {
			continue
		}
		if err := l.texture(m.Textures()[i], info); err != nil {
			return nil, fmt.Errorf("materials[%d]: %w", key, err)
		}
	}
	l.materials[key] = m
	return m, nil
}

func (l *loader) texture(t *Texture, info *gltf.TextureInfo) error {
	src, err := gltf.At(l.Textures, info.Index, "textures")
	if err != nil {
		return err
	}
	transform := info.Extensions.Transform
	t.UVSet, t.Offset, t.Rotation = gltf.Or(transform.TexCoord, info.TexCoord), transform.Offset, transform.Rotation
	t.Scale = gltf.Or(transform.Scale, [2]float32{1, 1})
	if t.Scale[0] == 0 && t.Scale[1] == 0 {
		t.Scale[0] = 1e-30 // a real zero, not the default
	}
	if t.UVSet < 0 || t.UVSet > 1 {
		l.warn("textures[%d] uses TEXCOORD_%d, but only sets 0 and 1 are read", info.Index, t.UVSet)
		t.UVSet = 0
	}
	if src.Sampler != nil {
		s, err := gltf.At(l.Samplers, *src.Sampler, "samplers")
		if err != nil {
			return err
		}
		wraps := map[int]Wrap{glClampToEdge: Clamp, glMirroredRepeat: Mirror}
		t.Sampler = Sampler{
			WrapU: wraps[s.WrapS], WrapV: wraps[s.WrapT], NearestMag: s.MagFilter == glNearest,
			NearestMin: s.MinFilter == glNearest || s.MinFilter == glNearestMipmapNearest || s.MinFilter == glNearestMipmapLinear,
			NoMipmaps:  s.MinFilter == glNearest || s.MinFilter == glLinear,
		}
	}
	t.Image, err = l.image(gltf.Or(src.Extensions.WebP.Source, gltf.Or(src.Source, -1)))
	return err
}

// imageDecode is an image to be filled in, with the others and in parallel, once all are known.
type imageDecode struct {
	index  int
	into   *Image
	decode func() (*Image, error)
	err    error
}

func (l *loader) image(index int) (*Image, error) {
	if m, ok := l.images[index]; ok {
		return m, nil
	}
	job := &imageDecode{index: index, into: &Image{}}
	l.images[index], l.decodes = job.into, append(l.decodes, job)
	var data []byte
	var size int
	data, job.into.Name, job.err = l.imageData(index)
	if job.err == nil {
		size, job.decode, job.err = probeImage(data)
	}
	if job.err != nil {
		size = 16 << 10 // the placeholder
	}
	return job.into, l.spendOnImages(size + len(data))
}

func (l *loader) spendOnImages(size int) error {
	l.imageBytes += int64(size)
	if l.imageBytes > maxModelImageBytes {
		return fmt.Errorf("its images need more than the limit of %d MiB", maxModelImageBytes>>20)
	}
	return nil
}

func (l *loader) imageData(index int) (data []byte, name string, err error) {
	if index == -1 {
		return nil, "", errors.New("a texture has no source in a supported format")
	}
	src, err := gltf.At(l.Images, index, "images")
	switch {
	case err != nil:
		return nil, "", err
	case src.BufferView != nil:
		data, _, err = l.View(*src.BufferView)
		return data, src.Name, err
	case gltf.IsEmbedded(src.URI):
		data, err = gltf.Embedded(src.URI)
		return data, src.Name, err
	}
	if name, err = gltf.Path(src.URI); err == nil {
		data, err = l.readBeside(name)
	}
	return data, name, err
}

func (l *loader) finishImages() error {
	var group sync.WaitGroup
	running := make(chan struct{}, min(runtime.GOMAXPROCS(0), 4)) //takt:allow any number gives the same images
	for _, job := range l.decodes {
		running <- struct{}{}
		group.Go(func() { //takt:allow each fills its own image
			defer func() { <-running }()
			var m *Image
			if job.err == nil {
				m, job.err = job.decode()
			}
			if job.err != nil {
				m = placeholder()
			}
			m.Name = job.into.Name
			*job.into = *m
		})
	}
	group.Wait()
	for _, job := range l.decodes {
		if job.err != nil {
			l.warn("images[%d] %.200q is shown as a placeholder: %v", job.index, job.into.Name, job.err)
		}
	}
	for _, convert := range l.conversion {
		if err := convert(); err != nil {
			return err
		}
	}
	return nil
}
