package draw

import "github.com/takt3d/takt/assets"

// Environment is what surrounds the scene: it is the background, and lights everything. The zero
// value is pitch black; start from DefaultEnvironment.
type Environment struct {
	Sky Sky
	// Image, an equirectangular map, replaces the Sky.
	Image    *assets.Image
	Rotation float64 // of the Image about Y, radians
	// Intensity multiplies the light from the Sky or Image, and their brightness as a background.
	Intensity float64
	// Background, if its alpha is not 0, is shown in place of the Sky or Image, which still give light.
	Background assets.Color
	Fog        Fog
}

// Sky is the built-in sky. The first directional light shows in it as the sun. It may change in
// every frame at no cost.
type Sky struct{ Zenith, Horizon, Ground assets.Color }

// Fog hides what is far away. The zero value is clear air.
type Fog struct {
	Density float64      // per metre at Height: 1/Density metres leave 37% of a surface's light
	Color   assets.Color // zero stands for the sky's horizon
	Height  float64      // metres
	Falloff float64      // per metre: how fast the fog thins above Height; 0 is even fog
}

// DefaultEnvironment returns a clear day.
func DefaultEnvironment() Environment {
	return Environment{
		Sky: Sky{
			Zenith:  assets.RGB(0.13, 0.29, 0.66),
			Horizon: assets.RGB(0.62, 0.70, 0.80),
			Ground:  assets.RGB(0.21, 0.22, 0.23),
		},
		Intensity: 1,
	}
}
