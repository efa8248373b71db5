package draw

import "fmt"

// Quality trades looks for speed, and may change at any frame. The zero value lets the renderer
// choose by the GPU's name: High on a gaming card, Low on a weak or software one, and otherwise Medium.
// Start from a preset to change a field.
type Quality struct {
	// Cascades (0 to 4) and CascadeSize (texels a side) set the sun's shadow maps.
	Cascades, CascadeSize int
	// ShadowedLights is how many point and spot lights cast shadows, on maps of LightShadowSize.
	ShadowedLights, LightShadowSize int
	// SoftShadows widens the filter, and blends cascades into each other.
	SoftShadows bool
	// HDR draws to a floating-point target, and tone maps it afterwards. Without it each surface is
	// tone mapped as it is drawn, and shading is simpler. Bloom needs it; post passes turn it on.
	HDR bool
	// VertexLighting, without HDR, lights opaque matte non-metals (roughness 0.5 or more, and no map
	// but base colour) at their vertices and with no highlight, unless there are point or spot lights.
	VertexLighting   bool
	Samples          int // MSAA; 1 is off
	FXAA             bool
	AmbientOcclusion bool
	Bloom            bool
	Anisotropy       int // of texture filtering; 1 is off
}

// Lowest has no shadows and no post-processing.
func Lowest() Quality { return Quality{VertexLighting: true, Samples: 1, Anisotropy: 1} }

// Low adds shadows, and is still usable on a software rasteriser.
func Low() Quality {
	return Quality{
		Cascades: 2, CascadeSize: 1536, ShadowedLights: 1, LightShadowSize: 512,
		VertexLighting: true, Samples: 1, Anisotropy: 1,
	}
}

// Medium suits an integrated GPU.
func Medium() Quality {
	return Quality{
		Cascades: 3, CascadeSize: 2048, ShadowedLights: 2, LightShadowSize: 512, SoftShadows: true,
		HDR: true, Samples: 1, FXAA: true, Bloom: true, Anisotropy: 4,
	}
}

// High turns everything on.
func High() Quality {
	return Quality{
		Cascades: 4, CascadeSize: 2048, ShadowedLights: 4, LightShadowSize: 1024, SoftShadows: true,
		HDR: true, Samples: 4, AmbientOcclusion: true, Bloom: true, Anisotropy: 16,
	}
}

// ParseQuality returns the preset called auto, lowest, low, medium or high.
func ParseQuality(name string) (Quality, error) {
	switch name {
	case "auto", "":
		return Quality{}, nil
	case "lowest":
		return Lowest(), nil
	case "low":
		return Low(), nil
	case "medium":
		return Medium(), nil
	case "high":
		return High(), nil
	}
	return Quality{}, fmt.Errorf("unknown quality %q: use auto, lowest, low, medium or high", name)
}
