package meshopt

import (
	"fmt"
	"math"
	"slices"

	"github.com/takt3d/takt/geom"
)

// The filters round each product, since a tick may read what they give.

func unfilter(data []byte, stride int, filter string) error {
	var decode func(element []byte)
	switch {
	case filter == "" || filter == "NONE":
		return nil
	case filter == "OCTAHEDRAL" && (stride == 4 || stride == 8):
		decode = octahedral
	case filter == "QUATERNION" && stride == 8:
		decode = quaternion
	case filter == "EXPONENTIAL" && stride%4 == 0:
		decode, stride = exponential, 4
	default:
		return fmt.Errorf("the filter %.20q does not go with elements of %d bytes", filter, stride)
	}
	for element := range slices.Chunk(data, stride) {
		decode(element)
	}
	return nil
}

// component reads one of an element's four signed integers.
func component(element []byte, i int) float64 {
	if len(element) == 4 {
		return float64(int8(element[i]))
	}
	return float64(int16(little.Uint16(element[2*i:])))
}

// setComponent writes a number from -1 to 1.
func setComponent(element []byte, i int, x float64) {
	if math.IsNaN(x) {
		x = 0
	}
	x = geom.Clamp(x, -1, 1)
	if len(element) == 4 {
		element[i] = byte(int8(math.Round(x * math.MaxInt8)))
	} else {
		little.PutUint16(element[2*i:], uint16(int16(math.Round(x*math.MaxInt16))))
	}
}

// octahedral unfolds a square, whose corners hold the lower half, into a direction.
func octahedral(element []byte) {
	one := max(component(element, 2), 1)
	v := geom.Vec3{X: component(element, 0) / one, Y: component(element, 1) / one}
	v.Z = 1 - math.Abs(v.X) - math.Abs(v.Y)
	if v.Z < 0 {
		v.X, v.Y = math.Copysign(1-math.Abs(v.Y), v.X), math.Copysign(1-math.Abs(v.X), v.Y)
	}
	v = v.Normalize()
	for i, x := range [...]float64{v.X, v.Y, v.Z} {
		setComponent(element, i, x)
	}
}

// quaternion works the largest component out from the other three.
func quaternion(element []byte) {
	last := int(component(element, 3))
	v := geom.V(component(element, 0), component(element, 1), component(element, 2)).Scale(math.Sqrt2 / 2 / float64(last|3))
	for i, x := range [...]float64{math.Sqrt(max(1-v.LenSq(), 0)), v.X, v.Y, v.Z} {
		setComponent(element, (last&3+i)%4, x)
	}
}

func exponential(element []byte) {
	word := int32(little.Uint32(element))
	little.PutUint32(element, math.Float32bits(float32(math.Ldexp(float64(word<<8>>8), int(word>>24)))))
}
