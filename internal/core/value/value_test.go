package value

import (
	"math"
	"reflect"
	"testing"
	"unsafe"
)

type tree struct {
	Name     string
	Weight   float32
	Children []tree
	Tags     map[[2]int8]bool
	empty    []int
}

func sampleTree() *tree {
	return &tree{"root", 1.5, []tree{{Name: "leaf", Weight: float32(math.Inf(-1))}}, map[[2]int8]bool{{1, 2}: true, {-1, 0}: false}, []int{}}
}

func encoded(v *tree) []byte {
	var e Encoder
	e.Schema(For[tree]())
	e.Value(For[tree](), unsafe.Pointer(v))
	return e.Bytes
}

func TestARecursiveValueSurvivesEncodingByEitherRoute(t *testing.T) {
	plan := For[tree]()
	for _, convert := range []bool{false, true} {
		var got tree
		d := Decoder{Bytes: encoded(sampleTree())}
		if schema := d.Schema(); !schema.Describes(plan) || schema.Describes(For[[]tree]()) {
			t.Error("the schema does not tell its own type from another")
		} else if convert {
			d.Convert(schema, plan, unsafe.Pointer(&got), "", func(path string) { t.Error("dropped", path) })
		} else {
			d.Value(plan, unsafe.Pointer(&got))
		}
		if d.Err != nil || len(d.Bytes) > 0 || !reflect.DeepEqual(&got, sampleTree()) {
			t.Errorf("got %+v, %v", got, d.Err)
		}
	}
}

func TestACopySharesNothingAndADiffNamesTheField(t *testing.T) {
	plan, original := For[tree](), sampleTree()
	var clone tree
	plan.Copy(unsafe.Pointer(&clone), unsafe.Pointer(original), 1)
	clone.Children[0].Name, clone.Tags[[2]int8{}] = "twig", true
	if path, a, b, _ := plan.Diff(unsafe.Pointer(original), unsafe.Pointer(&clone)); path != ".Children[0].Name" ||
		a != `"leaf"` || b != `"twig"` || !reflect.DeepEqual(original, sampleTree()) {
		t.Errorf("%s is %s, against %s; the original is %+v", path, a, b, original)
	}
}

func TestHostileDataIsRefusedQuickly(t *testing.T) {
	deep := &tree{}
	for range MaxDepth {
		deep = &tree{Children: []tree{*deep}}
	}
	for name, data := range map[string][]byte{
		"too deep":               encoded(deep),
		"a struct within itself": {byte(Struct), 1, 0, 0, 1},
		"a vast list":            {byte(Slice), byte(Bool), 0xff, 0xff, 0xff, 0xff, 0x0f},
		"a vast array":           {byte(Array), 0xff, 0xff, 0xff, 0x7f, byte(Array), 0xff, 0xff, 0xff, 0x7f, byte(Bool)},
	} {
		d := Decoder{Bytes: data}
		if d.Walk(d.Schema(), "", nil); d.Err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
