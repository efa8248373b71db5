//go:build cgo || takt_web

package gpu

import (
	"fmt"
	"image"
)

// arrayWidth is the elements in a row of an Array; view.glsl has the same number. Every WebGL 2
// device allows textures this wide.
const arrayWidth = 2048

// Array is a list that shaders read with texelFetch. It is laid out in the rows of a 2D texture,
// since WebGL has no buffer textures.
type Array struct{ texture Texture }

// NewArray returns an array of Uint, UVec4, Vec3 or Vec4, with a little room.
func (d *Device) NewArray(element Format) Array { return d.newArray(element, 1) }

func (d *Device) newArray(element Format, rows int) Array {
	a := Array{d.NewTexture(element, arrayWidth, rows)}
	glTexParameter(glTexture2D, glTextureMinFilter, glNearest)
	glTexParameter(glTexture2D, glTextureMagFilter, glNearest)
	return a
}

// Exists reports whether the array has been made, and not deleted.
func (a *Array) Exists() bool { return a.texture.Exists() }

// Size returns the room in bytes.
func (a *Array) Size() int { return int(a.texture.bytes) }

// Reserve makes room for size bytes. If the array grows it loses its contents, and must be bound again.
func (a *Array) Reserve(size int) error {
	if size <= a.Size() {
		return nil
	}
	d, element := a.texture.device, a.texture.Format
	row := arrayWidth * element.sent
	rows := (size + row - 1) / row
	if rows > d.MaxTextureSide {
		return fmt.Errorf("%d MB is more than this GPU's limit of %d MB", size>>20, d.MaxTextureSide*row>>20)
	}
	rows = min(max(rows, 2*a.texture.Height), d.MaxTextureSide)
	a.Delete()
	*a = d.newArray(element, rows)
	return nil
}

// Write fills whole elements from an offset in bytes. What there is no room for is dropped.
func (a *Array) Write(offset int, data []byte) {
	t := &a.texture
	size := t.Format.sent
	t.Bind(scratchUnit)
	// At most three uploads: the end of a row, whole rows, and the start of one.
	for at, end := offset/size, min(offset+len(data), a.Size())/size; at < end; {
		x, y := at%arrayWidth, at/arrayWidth
		area := image.Rect(x, y, min(x+end-at, arrayWidth), y+1)
		if area.Dx() == arrayWidth {
			area.Max.Y = y + (end-at)/arrayWidth
		}
		n := area.Dx() * area.Dy()
		glTexSubImage2D(t.Format, area, arrayWidth, data[at*size-offset:][:n*size])
		t.device.Uploaded += int64(n * size)
		at += n
	}
}

// Set replaces the contents, and puts the array on a texture unit.
func (a *Array) Set(unit uint32, data []byte) error {
	err := a.Reserve(len(data))
	a.Write(0, data)
	a.Bind(unit)
	return err
}

// Bind puts the array on a texture unit.
func (a *Array) Bind(unit uint32) { a.texture.Bind(unit) }

// Delete frees the array.
func (a *Array) Delete() { a.texture.Delete() }
