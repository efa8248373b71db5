package assets

import (
	"image"
	"image/color"
	"io"

	"golang.org/x/image/webp"
)

// decodeWebP converts a lossy picture by BT.601, in which black is 16 and white 235, as VP8 has
// it (RFC 6386). Package image would take it for JPEG's, which run from 0 to 255.
func decodeWebP(r io.Reader) (image.Image, error) {
	decoded, err := webp.Decode(r)
	planes, isLossy := decoded.(*image.YCbCr)
	withAlpha, hasAlpha := decoded.(*image.NYCbCrA)
	if hasAlpha {
		planes = &withAlpha.YCbCr
	}
	if err != nil || !isLossy && !hasAlpha {
		return decoded, err
	}
	out := image.NewNRGBA(planes.Rect)
	level := func(x float32) uint8 { return uint8(min(max(x+0.5, 0), 255)) }
	for y := planes.Rect.Min.Y; y < planes.Rect.Max.Y; y++ {
		for x := planes.Rect.Min.X; x < planes.Rect.Max.X; x++ {
			c, alpha := planes.YCbCrAt(x, y), uint8(255)
			if hasAlpha {
				alpha = withAlpha.A[withAlpha.AOffset(x, y)]
			}
			luma, blue, red := float32(1.1644*(float32(c.Y)-16)), float32(c.Cb)-128, float32(c.Cr)-128
			out.SetNRGBA(x, y, color.NRGBA{
				R: level(luma + float32(1.596*red)), G: level(luma - float32(0.3918*blue) - float32(0.813*red)), B: level(luma + float32(2.0172*blue)), A: alpha,
			})
		}
	}
	return out, nil
}
