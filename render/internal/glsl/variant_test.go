package glsl

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/test/testenv"
)

const exampleMaterial = `
void vertex(inout Vertex v) { v.position += v.normal * sin(time + v.origin.x) * params[0].x; }
void surface(inout Surface s) { s.baseColor *= texture(input0, s.uv0); if (s.position.y < 0.0) { discard; } s.emissive = fwidth(s.toEye); }`

const examplePost = `vec3 post(vec2 uv) { return sceneColor(uv) * sceneDepth(uv + pixelSize) * params[1].rgb; }`

func TestEveryVariantCompilesForDesktopAndWebGL(t *testing.T) {
	t.Run("desktop", func(t *testing.T) { compileAll(t, Desktop) })
	t.Run("web", func(t *testing.T) { compileAll(t, Web) })
}

const examplePass = `
void vertex(inout Vertex v) { v.position.y += params[0].x; }
vec4 pass(Pixel p) { return texture(input0, p.uv0) * (sceneDepth(p.screen) - p.depth); }`

func compileAll(t *testing.T, dialect Dialect) {
	validator, dir := testenv.Tool(t, "glslangValidator"), t.TempDir()
	seen := map[string]bool{}
	var names []string
	add := func(v Variant, custom string) {
		for stage, extension := range map[Stage]string{Vertex: "vert", Fragment: "frag"} {
			source := v.Source(dialect, stage, custom)
			if seen[source] {
				continue
			}
			name := fmt.Sprintf("%s-%x-%d.%s", v.Program, v.Features, len(custom), extension)
			if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600); err != nil {
				t.Fatal(err)
			}
			seen[source], names = true, append(names, name)
		}
	}
	for _, v := range Variants() {
		// The features of lighting hardly interact, so a short run takes them all off or all on.
		const lighting = SunShadows | SoftShadows | MoreLights | EnvironmentMap | AmbientOcclusion | Fog
		if on := v.Features & lighting; (testing.Short() || v.Features&Effects != 0) && (v.Program == Mesh || v.Program == Decal) && on != 0 && on != lighting {
			continue
		}
		add(v, "")
		if v.Program == Pass {
			add(v, examplePass)
		} else if v.Program == Post {
			add(v, examplePost)
		} else if v.Program == Mesh && v.Features&AllMaps != 0 && v.Features&(SunShadows|Fog|AmbientOcclusion|EnvironmentMap) == 0 {
			add(v, exampleMaterial)
		}
	}
	command := exec.Command(validator, names...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		at := max(0, strings.Index(string(out), "ERROR")-60)
		t.Fatalf("%v\n%.1500s", err, out[at:])
	}
	t.Logf("%d variants, %d distinct shaders", len(Variants()), len(names))
}

func TestAHookInACommentIsNotCalled(t *testing.T) {
	custom := "// void vertex(inout Vertex v) {}\nvoid surface(inout Surface s) {}"
	v := Variant{Mesh, AllMaps | BaseMap}
	if strings.Contains(v.Source(Desktop, Vertex, custom), "#define CUSTOM_VERTEX") || !strings.Contains(v.Source(Desktop, Fragment, custom), "#define CUSTOM_SURFACE") {
		t.Error("the wrong hooks are on")
	}
}
