//go:build cgo || takt_web

package render

import (
	"regexp"

	"github.com/takt3d/takt/render/draw"
)

// OpenGL says nothing of a GPU's speed or memory, so its name has to serve.
var (
	fastGPU = regexp.MustCompile(`(?i)\b(rtx|gtx|quadro|titan|tesla|nvidia [ahlb]\d+|radeon(\(tm\))? (rx [4-9]\d\d|pro|vii)|arc(\(tm\))? [ab][5-9]\d\d|apple m\d+ (pro|max|ultra))`)
	slowGPU = regexp.MustCompile(`(?i)\b(u?hd graphics|mali|adreno|powervr|v3d|geforce gt |radeon(\(tm\))? r[2-5]\b|svga3d|virgl)`)
)

// qualityFor picks a preset for a driver. One that is not known, or that a browser hides, is taken for a recent integrated GPU.
func qualityFor(driver string, software bool) draw.Quality {
	switch {
	case software || slowGPU.MatchString(driver):
		return draw.Low()
	case fastGPU.MatchString(driver):
		return draw.High()
	}
	return draw.Medium()
}
