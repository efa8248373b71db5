package assets

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/test/gltftest"
)

type object = gltftest.Object

func cubeFile() *gltftest.File {
	f := gltftest.New()
	f.Add("nodes", object{"name": "cube", "mesh": f.Cube(1)})
	return f
}

func firstPrimitive(f *gltftest.File) object { return f.Item("meshes", 0)["primitives"].([]object)[0] }

func texturedCube(uri string) *gltftest.File {
	f := cubeFile()
	texture := f.Add("textures", object{"source": f.Add("images", object{"uri": uri})})
	firstPrimitive(f)["material"] = f.Add("materials", object{"pbrMetallicRoughness": object{"baseColorTexture": object{"index": texture}}})
	return f
}

func pngOf(width, height int, pixels ...uint8) []byte {
	m := image.NewNRGBA(image.Rect(0, 0, width, height))
	copy(m.Pix, pixels)
	var out bytes.Buffer
	_ = png.Encode(&out, m)
	return out.Bytes()
}

func mustLoad(t *testing.T, files fstest.MapFS, data []byte) *Model {
	t.Helper()
	if files == nil {
		files = fstest.MapFS{}
	}
	files["models/m.gltf"] = &fstest.MapFile{Data: data}
	m, err := LoadModel(files, "models/m.gltf")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func near(a, b geom.Vec3) bool { return a.Dist(b) < 1e-4 }

func TestQuantizedSparseAndInstancedDataLandWhereTheyShould(t *testing.T) {
	f := gltftest.New()
	positions := gltftest.Accessor[int16](f, "VEC3", 0, 0, 0, 32767, 0, 0, 0, 0, 0)
	f.Item("accessors", positions)["normalized"] = true
	f.Item("accessors", positions)["sparse"] = object{
		"count": 1, "indices": object{"bufferView": f.View([]uint8{2}), "componentType": 5121},
		"values": object{"bufferView": f.View([]int16{0, -32768, 0})},
	}
	mesh := f.Add("meshes", object{"primitives": []object{{"attributes": object{"POSITION": positions}}}})
	f.Add("nodes", object{"mesh": mesh, "scale": []int{2, 2, 2}, "extensions": object{"EXT_mesh_gpu_instancing": object{"attributes": object{
		"TRANSLATION": f.Floats("VEC3", 0, 0, 0, 0, 0, 5), "ROTATION": gltftest.Accessor[int8](f, "VEC4", 0, 0, 0, 127, 0, 127, 0, 0),
	}}}})
	f.Document["extensionsRequired"] = []string{"KHR_mesh_quantization", "EXT_mesh_gpu_instancing"}
	m := mustLoad(t, nil, f.GLB())
	if box := m.Bounds(); m.TriangleCount() != 2 || !near(box.Min, geom.V(-2, -2, 0)) || !near(box.Max, geom.V(2, 0, 10)) {
		t.Errorf("got %d triangles in %v", m.TriangleCount(), box)
	}
}

func TestExportersSlipsAreTolerated(t *testing.T) {
	f := texturedCube(`..\TEXTURES\Old%20Wood.PNG`)
	f.Slide("slide", 0, 1, [3]float32{}, [3]float32{4, 0, 0})
	views := f.Document["bufferViews"].([]object)
	views[len(views)-1]["byteStride"], views[len(views)-2]["byteStride"] = 16, 4
	m := mustLoad(t, fstest.MapFS{"textures/old wood.png": {Data: pngOf(3, 1)}}, append([]byte("\ufeff"), f.JSON()...))
	if image := m.Nodes[0].Parts[0].Material.BaseColorTexture.Image; len(m.Warnings) > 0 || image.Width != 3 {
		t.Errorf("the texture is %d wide, with warnings %q", image.Width, m.Warnings)
	}
	if got := m.Clips[0].SampleNode(0, identityTransform, 0.5).Position; !near(got, geom.V(2, 0, 0)) {
		t.Errorf("halfway is %v", got)
	}
}

// The least lossless WebP: one transparent pixel.
const tinyWebP = "UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA=="

func TestWebPIsPreferredToItsFallback(t *testing.T) {
	f := texturedCube("missing.png")
	f.Item("textures", 0)["extensions"] = object{"EXT_texture_webp": object{"source": f.Add("images", object{"uri": "data:image/webp;base64," + tinyWebP})}}
	m := mustLoad(t, nil, f.JSON())
	if image := m.Nodes[0].Parts[0].Material.BaseColorTexture.Image; len(m.Warnings) > 0 || image.Width != 1 {
		t.Errorf("the texture is %d wide, with warnings %q", image.Width, m.Warnings)
	}
}

func TestAnUnreadableTextureIsAWarningAndAPlaceholder(t *testing.T) {
	files := fstest.MapFS{"models/cut.png": {Data: pngOf(8, 8)[:50]}, "secret.png": {Data: pngOf(1, 1)}}
	for _, uri := range []string{"gone.png", "cut.png", "../../secret.png", "/secret.png", "file:///secret.png", "http://example.invalid/a.png", `C:\secret.png`} {
		m := mustLoad(t, files, texturedCube(uri).JSON())
		image := m.Nodes[0].Parts[0].Material.BaseColorTexture.Image
		if len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], ".png") || !bytes.Equal(image.Pix, placeholder().Pix) {
			t.Errorf("%s: warnings %q", uri, m.Warnings)
		}
	}
}

func TestBrokenModelsAreRefusedByNameAndWithoutAllocating(t *testing.T) {
	edit := func(change func(f *gltftest.File)) []byte {
		f := cubeFile()
		change(f)
		return f.JSON()
	}
	outside := func(uri string) []byte {
		data := cubeFile().JSON()
		start := bytes.Index(data, []byte("data:"))
		return slices.Concat(data[:start], []byte(uri), data[start+bytes.IndexByte(data[start:], '"'):])
	}
	for want, data := range map[string][]byte{
		"not a glTF":                 {},
		"cut short":                  cubeFile().GLB()[:200],
		"line 2":                     []byte("{\n\"nodes\": [,]}"),
		"only glTF 2":                []byte(`{"asset": {"version": "1.0"}}`),
		"leaves the asset root":      outside("../m.bin"),
		"not a relative path":        outside("https://example.invalid/m.bin"),
		"KHR_draco_mesh_compression": edit(func(f *gltftest.File) { f.Document["extensionsRequired"] = []string{"KHR_draco_mesh_compression"} }),
		"own ancestor":               edit(func(f *gltftest.File) { f.Item("nodes", 0)["children"] = []int{0} }),
		"meshes[7] does not exist":   edit(func(f *gltftest.File) { f.Item("nodes", 0)["mesh"] = 7 }),
		"do not fit":                 edit(func(f *gltftest.File) { f.Item("accessors", 1)["count"] = 1 << 30 }),
		"there are 3 vertices":       edit(func(f *gltftest.File) { f.Item("accessors", 1)["count"] = 3 }),
		"outside its buffer":         edit(func(f *gltftest.File) { f.Item("bufferViews", 0)["byteOffset"] = 1 << 30 }),
		"the limit for a model": edit(func(f *gltftest.File) {
			delete(f.Item("accessors", 1), "bufferView")
			f.Item("accessors", 1)["count"] = 50_000_000
		}),
		"nested more than": edit(func(f *gltftest.File) {
			for i := range 2000 {
				f.Add("nodes", object{"children": []int{i}})
			}
		}),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := LoadModel(fstest.MapFS{"bad.glb": {Data: data}}, "bad.glb")
		runtime.ReadMemStats(&after)
		if err == nil || !strings.HasPrefix(err.Error(), "bad.glb: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error about %q, got %v", want, err)
		}
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 16<<20 {
			t.Errorf("%s: allocated %d bytes", want, spent)
		}
	}
}

func TestSpecularGlossinessBecomesMetalOrNot(t *testing.T) {
	f := texturedCube("data:image/png;base64," + base64.StdEncoding.EncodeToString(pngOf(2, 1, 56, 56, 56, 51, 255, 200, 100, 255)))
	f.Item("materials", 0)["extensions"] = object{"KHR_materials_pbrSpecularGlossiness": object{
		"diffuseFactor": []float32{0.2, 0, 0, 1}, "specularGlossinessTexture": object{"index": 0},
	}}
	m := mustLoad(t, nil, f.JSON()).Nodes[0].Parts[0].Material
	base, packed := m.BaseColorTexture.Image.Pix, m.MetallicRoughnessTexture.Image.Pix
	if want := []uint8{124, 0, 0, 255, 255, 200, 100, 255}; !bytes.Equal(base, want) {
		t.Errorf("base colours are %v, want %v", base, want)
	}
	if want := []uint8{255, 204, 0, 255, 255, 0, 255, 255}; !bytes.Equal(packed, want) {
		t.Errorf("roughness and metalness are %v, want %v", packed, want)
	}
}

func TestGeneratedTangentsFollowTheTextureAndItsMirrorImage(t *testing.T) {
	for _, flip := range []float32{1, -1} {
		m := Plane(2, 2)
		for i := range m.UV0 {
			m.UV0[i][0] *= flip
		}
		m.generateTangents(0)
		for i, tangent := range m.Tangents {
			up := m.Normals[i].Cross(tangent.Vec3()).Mul(tangent[3])
			if !near(widen(tangent.Vec3()), geom.V(float64(flip), 0, 0)) || !near(widen(up), geom.V(0, 0, -1)) {
				t.Fatalf("flip %v: tangent %v, and the image's up is %v", flip, tangent, up)
			}
		}
	}
}

func TestEachInterpolationFollowsTheSpecification(t *testing.T) {
	times := []float32{1, 3}
	for _, c := range []struct {
		track Track
		want  [4]float64 // at 0, 1.5, 2 and 9 seconds
	}{
		{Track{Interpolation: Step, Values: []float32{1, 0, 0, 5, 0, 0}}, [4]float64{1, 1, 1, 5}},
		{Track{Interpolation: Linear, Values: []float32{1, 0, 0, 5, 0, 0}}, [4]float64{1, 2, 3, 5}},
		// x = t³, whose tangents are 3t².
		{Track{Interpolation: CubicSpline, Values: []float32{9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 0, 0}}, [4]float64{1, 3.375, 8, 27}},
	} {
		c.track.Times = times
		for i, time := range []float64{0, 1.5, 2, 9} {
			clip := Clip{Tracks: []Track{c.track}}
			if got := clip.SampleNode(0, identityTransform, time).Position.X; math.Abs(got-c.want[i]) > 1e-9 {
				t.Errorf("interpolation %d at %v s: got %v, want %v", c.track.Interpolation, time, got, c.want[i])
			}
		}
	}
	// A quarter turn, stored with the opposite sign.
	const half = math.Sqrt2 / 2
	turn := Clip{Tracks: []Track{{Property: Rotation, Times: times, Values: []float32{0, 0, 0, 1, 0, -half, 0, -half}}}}
	got := turn.SampleNode(0, identityTransform, 1.5).Rotation.Rotate(geom.V(1, 0, 0))
	if want := geom.AxisAngle(geom.V(0, 1, 0), math.Pi/8).Rotate(geom.V(1, 0, 0)); !near(got, want) {
		t.Errorf("a quarter of the way round is %v, want %v", got, want)
	}
}

func richFile() *gltftest.File {
	f := texturedCube("data:image/png;base64," + base64.StdEncoding.EncodeToString(pngOf(2, 2)))
	p := firstPrimitive(f)
	attributes := p["attributes"].(object)
	attributes["JOINTS_0"], attributes["WEIGHTS_0"] = gltftest.Accessor(f, "VEC4", make([]uint8, 32)...), f.Floats("VEC4", make([]float32, 32)...)
	attributes["TEXCOORD_0"] = f.Floats("VEC2", make([]float32, 16)...)
	p["targets"], p["mode"] = []object{{"POSITION": attributes["POSITION"]}}, 5
	f.Item("materials", 0)["normalTexture"] = object{"index": 0}
	f.Item("nodes", 0)["skin"] = f.Add("skins", object{"joints": []int{f.Add("nodes", object{"children": []int{0}})}})
	f.Slide("slide", 1, 1, [3]float32{}, [3]float32{1})
	return f
}

// useModel does all that the engine does with a model that has loaded.
func useModel(t *testing.T, data []byte) {
	m, err := LoadModel(fstest.MapFS{"m": {Data: data}}, "m")
	if err != nil {
		return
	}
	var p Posture
	m.Rest(&p)
	for _, clip := range m.Clips {
		clip.Sample(&p, clip.Duration/2, 0.5, nil)
	}
	nodes := m.Compose(nil, &p)
	m.Bounds()
	m.Geometry(-1)
	m.EachPart(func(node int, part Part, _ *Affine) {
		if err := part.Mesh.Validate(); err != nil {
			t.Error(err)
		}
		var joints []Affine
		if skin := m.Nodes[node].Skin; skin >= 0 {
			joints = m.Skins[skin].Matrices(nil, nodes)
		}
		part.Mesh.DeformedBounds(joints, p.Weights[node])
		part.Mesh.RayCast(geom.V(0, 0, 5), geom.V(0, 0, -1), joints, p.Weights[node])
	})
}

func FuzzLoadModel(f *testing.F) {
	f.Add(richFile().GLB())
	f.Add(richFile().JSON())
	f.Fuzz(useModel)
}

// Random bytes seldom make valid JSON, so this puts awkward values in place of each number instead.
func TestNoNumberInAModelCanCrashTheLoader(t *testing.T) {
	data := richFile().JSON()
	for i := 1; i < len(data); i++ {
		if data[i] < '0' || data[i] > '9' || data[i-1] != ':' && data[i-1] != '[' {
			continue
		}
		end := i + bytes.IndexAny(data[i:], ",]}")
		for _, number := range []string{"-1", "0", "1", "2", "3", "7", "255", "5125", "2147483647", "9223372036854775807", "-9223372036854775808", "null"} {
			useModel(t, slices.Concat(data[:i], []byte(number), data[end:]))
		}
	}
}
