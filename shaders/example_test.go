package shaders_test

import (
	"fmt"
	"strings"

	"github.com/takt3d/takt/shaders"
)

func ExampleVariant_Source() {
	const red = "void surface(inout Surface s) { s.emissive = vec3(1, 0, 0); }"
	variant := shaders.Variant{Program: shaders.Mesh, Features: shaders.SunShadows}
	source := variant.Source(shaders.Fragment, red)

	version, _, _ := strings.Cut(source, "\n")
	fmt.Println(version, strings.Contains(source, red))
	// Output: #version 410 core true
}
