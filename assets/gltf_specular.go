package assets

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/takt3d/takt/assets/internal/gltf"
	"github.com/takt3d/takt/geom"
)

// convertSpecularGlossiness rewrites, texel by texel, a material whose first two textures still
// hold diffuse and specular-glossiness. Both are taken to use the same coordinates.
func (l *loader) convertSpecularGlossiness(m *Material, sg *gltf.SpecularGlossiness) error {
	d, s := gltf.Or(sg.DiffuseFactor, [4]float32{1, 1, 1, 1}), gltf.Or(sg.SpecularFactor, [3]float32{1, 1, 1})
	diffuse, specular := Color{d[0], d[1], d[2], d[3]}, Color{s[0], s[1], s[2], gltf.Or(sg.GlossinessFactor, 1)}
	diffuseMap, specularMap := m.BaseColorTexture, m.MetallicRoughnessTexture
	layout := diffuseMap
	if layout.Image == nil {
		layout = specularMap
	}
	if layout.Image == nil {
		m.BaseColor, m.Metallic = toMetallic(diffuse, specular)
		m.Roughness = 1 - specular.A
		return nil
	}
	width, height := layout.Image.Width, layout.Image.Height
	if other := specularMap.Image; other != nil && other.Width*other.Height > width*height {
		width, height = other.Width, other.Height
	}
	if err := l.spendOnImages(8 * width * height); err != nil {
		return err
	}
	texel := func(src *Image, factor Color, x, y int) Color {
		if src == nil || src.Format != RGBA8 {
			return factor
		}
		c := FromSRGB([4]uint8(src.Pix[4*(y*src.Height/height*src.Width+x*src.Width/width):]))
		return Color{float32(c.R * factor.R), float32(c.G * factor.G), float32(c.B * factor.B), float32(c.A * factor.A)}
	}
	base, packed := NewImage(width, height, RGBA8), NewImage(width, height, RGBA8)
	for y := range height {
		for x := range width {
			spec := texel(specularMap.Image, specular, x, y)
			color, metallic := toMetallic(texel(diffuseMap.Image, diffuse, x, y), spec)
			*(*[4]uint8)(base.Pix[4*(y*width+x):]) = color.SRGB()
			*(*[4]uint8)(packed.Pix[4*(y*width+x):]) = [4]uint8{255, unorm8(1 - spec.A), unorm8(metallic), 255}
		}
	}
	m.BaseColor, m.Metallic, m.Roughness = White, 1, 1
	m.BaseColorTexture, m.MetallicRoughnessTexture = layout, layout
	m.BaseColorTexture.Image, m.MetallicRoughnessTexture.Image = base, packed
	return nil
}

// toMetallic finds the base colour and metalness that reflect as the given colours do, from
//
//	diffuse * (1 - max(specular)) = base * (1 - f) * (1 - metallic)
//	specular = f * (1 - metallic) + base * metallic
//
// where f is what a non-metal reflects. Eliminating base leaves a quadratic in metallic.
func toMetallic(diffuse, specular Color) (base Color, metallic float32) {
	const f = 0.04
	brightness := func(c Color) float64 {
		return math.Sqrt(geom.V(0.299, 0.587, 0.114).Dot(widen(mgl32.Vec3{c.R * c.R, c.G * c.G, c.B * c.B})))
	}
	scattered := diffuse.Scale((1 - max(specular.R, specular.G, specular.B)) / (1 - f))
	if s := brightness(specular); s > f {
		b := brightness(scattered) + s - 2*f
		root := math.Sqrt(float64(b*b) + float64(4*f*(s-f)))
		metallic = float32(min(max((root-b)/(2*f), 0), 1))
	}
	const tiny = 1e-6
	reflected := func(s float32) float32 { return (s - float32(f*(1-metallic))) / max(metallic, tiny) }
	fromSpecular := Color{reflected(specular.R), reflected(specular.G), reflected(specular.B), diffuse.A}
	c := scattered.Scale(1/max(1-metallic, tiny)).Lerp(fromSpecular, metallic*metallic)
	unit := func(v float32) float32 { return min(max(v, 0), 1) }
	return Color{unit(c.R), unit(c.G), unit(c.B), diffuse.A}, metallic
}
