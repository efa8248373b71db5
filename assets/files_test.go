package assets

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
)

const radianceHeader = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

// runRow is 8 pixels of (2, 1, 0), but for the last one's blue of 0.5.
const runRow = "\x02\x02\x00\x08" + "\x88\x80" + "\x88\x40" + "\x87\x00\x01\x20" + "\x88\x82"

func TestRadianceIsReadFlatOrInRunsEitherWayUp(t *testing.T) {
	flatRow := strings.Repeat("\x80\x80\x80\x81", 8)
	for _, text := range []string{"-Y 2 +X 8\n" + runRow + flatRow, "+Y 2 +X 8\n" + flatRow + runRow} {
		m, err := DecodeImage([]byte(radianceHeader + text))
		if err != nil {
			t.Fatal(err)
		}
		if want := []float32{2, 1, 0, 2, 1, 0.5, 1, 1, 1}; !slices.Equal(m.Floats[18:27], want) {
			t.Errorf("got %v, want %v", m.Floats[18:27], want)
		}
	}
}

func TestAHugeImageIsRefusedBeforeItIsDecoded(t *testing.T) {
	huge := pngOf(1, 1)
	binary.BigEndian.PutUint64(huge[16:], 16000<<32|16000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	if _, err := DecodeImage(huge); err == nil || !strings.Contains(err.Error(), "16000x16000") {
		t.Errorf("got %v", err)
	}
	if _, err := DecodeImage([]byte(radianceHeader + "-Y 8000 +X 8000\n" + runRow)); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("got %v", err)
	}
}

func TestColourUnderTransparentPixelsIsKept(t *testing.T) {
	m, err := DecodeImage(pngOf(1, 1, 200, 100, 50, 0))
	if err != nil || !bytes.Equal(m.Pix, []byte{200, 100, 50, 0}) {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestEverySRGBByteSurvivesARoundTrip(t *testing.T) {
	for i := range 256 {
		if c := [4]uint8{uint8(i), uint8(i), uint8(i), uint8(i)}; FromSRGB(c).SRGB() != c {
			t.Errorf("%v came back as %v", c, FromSRGB(c).SRGB())
		}
	}
	if got := RGB(0.5, -1, 9).SRGB(); got != [4]uint8{188, 0, 255, 255} {
		t.Errorf("got %v", got)
	}
}

func TestOnlyTouchedAreasAreReportedAsChanged(t *testing.T) {
	m := NewImage(64, 64, Alpha8)
	m.TouchRect(image.Rect(0, 0, 4, 4))
	first := m.Revision()
	m.TouchRect(image.Rect(8, 8, 12, 12))
	if got := m.ChangedSince(0); got != image.Rect(0, 0, 12, 12) {
		t.Errorf("from the start, got %v", got)
	}
	if got := m.ChangedSince(first); got != image.Rect(8, 8, 12, 12) {
		t.Errorf("got %v", got)
	}
	for range 20 {
		m.TouchRect(image.Rect(1, 1, 2, 2))
	}
	if got := m.ChangedSince(first); !image.Rect(8, 8, 12, 12).In(got) {
		t.Errorf("an old change was forgotten: %v", got)
	}
}

func TestAMeshAssignedOverAnotherGetsANewRevision(t *testing.T) {
	m, last := Box(1, 1, 1), uint64(0)
	for range 3 {
		*m = *Box(2, 2, 2)
		if m.Touch(); m.Revision() <= last {
			t.Errorf("the revision went from %d to %d", last, m.Revision())
		}
		last = m.Revision()
	}
}

func FuzzDecodeImage(f *testing.F) {
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, image.NewRGBA(image.Rect(0, 0, 9, 9)), nil)
	webp, _ := base64.StdEncoding.DecodeString(tinyWebP)
	for _, seed := range [][]byte{pngOf(2, 2), photo.Bytes(), webp, []byte(radianceHeader + "-Y 1 +X 8\n" + runRow)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if size, _, err := probeImage(data); err == nil && size > 1<<20 {
			t.Skip("too slow to fuzz")
		}
		if m, err := DecodeImage(data); err == nil && m.Validate() != nil {
			t.Error(m.Validate())
		}
	})
}
