package shaders_test

import (
	"fmt"
	"strings"

	"github.com/takt3d/takt/shaders"
)

// A game's surface function is given a Surface, which surface.glsl declares.
func Example() {
	source, err := shaders.Files.ReadFile("surface.glsl")
	fmt.Println(strings.Contains(string(source), "struct Surface"), err)
	// Output: true <nil>
}
