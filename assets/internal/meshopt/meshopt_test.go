package meshopt

import (
	"bytes"
	"math"
	"slices"
	"testing"
)

func TestAttributesAreDifferencesFromTheTail(t *testing.T) {
	// One group for each byte of the element: 4 bits with one escape, nothing, 2 bits, and whole bytes.
	data := slices.Concat([]byte{0xa0, 2, 0x2f, 0x10, 0, 0, 0, 0, 0, 0, 200, 0, 1, 0b10_01_00_00, 0, 0, 0, 3, 4, 4, 4}, make([]byte, 13+28), []byte{10, 20, 30, 40})
	out := make([]byte, 12)
	if err := Decode(out, data, 4, "ATTRIBUTES", ""); err != nil || !slices.Equal(out, []byte{11, 20, 31, 42, 111, 20, 30, 44, 110, 20, 30, 46}) {
		t.Error(out, err)
	}
}

func TestTrianglesAndIndices(t *testing.T) {
	out := make([]byte, 18)
	// Three new corners; a new one on the last edge; and on the last edge again, the index 9 spelled out.
	err := Decode(out, append([]byte{0xe1, 0xf0, 0x00, 0x0f, 18}, make([]byte, 16)...), 2, "TRIANGLES", "")
	if want := []byte{0, 0, 1, 0, 2, 0, 0, 0, 2, 0, 3, 0, 0, 0, 3, 0, 9, 0}; err != nil || !slices.Equal(out, want) {
		t.Error(out, err)
	}
	err = Decode(out[:8], []byte{0xd1, 5 << 2, 20<<2 | 1, 1 << 2, 2 | 1, 0, 0, 0, 0}, 2, "INDICES", "")
	if err != nil || !slices.Equal(out[:8], []byte{5, 0, 20, 0, 6, 0, 19, 0}) {
		t.Error(out[:8], err)
	}
}

func TestFilters(t *testing.T) {
	for filter, c := range map[string][2][]byte{
		"OCTAHEDRAL":  {{127, 127, 127, 9, 0, 0x81, 127, 9}, {0, 0, 0x81, 9, 0, 0x81, 0, 9}},
		"QUATERNION":  {{0xff, 0x7f, 0, 0, 0, 0, 0xff, 0x7f}, {0x82, 0x5a, 0, 0, 0, 0, 0x82, 0x5a}},
		"EXPONENTIAL": {{0xfd, 0xff, 0xff, 0xff}, little.AppendUint32(nil, math.Float32bits(-1.5))},
	} {
		if err := unfilter(c[0], map[bool]int{true: 8, false: 4}[filter == "QUATERNION"], filter); err != nil || !slices.Equal(c[0], c[1]) {
			t.Errorf("%s: % x, %v", filter, c[0], err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for mode, header := range []byte{0xa0, 0xe1, 0xd1} {
		f.Add(append([]byte{header}, bytes.Repeat([]byte{0xfe, 3}, 40)...), uint8(4), uint8(12), uint8(mode), uint8(mode))
	}
	f.Fuzz(func(t *testing.T, data []byte, stride, count, mode, filter uint8) {
		decode := func() ([]byte, error) {
			out := make([]byte, int(stride)*int(count))
			return out, Decode(out, data, int(stride), []string{"ATTRIBUTES", "TRIANGLES", "INDICES"}[mode%3], []string{"", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}[filter%4])
		}
		first, _ := decode()
		if again, _ := decode(); !slices.Equal(first, again) {
			t.Error("decoding changed its input")
		}
	})
}
