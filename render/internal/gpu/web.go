//go:build takt_web

package gpu

import (
	"errors"
	"image"
	"math"
	"strings"
	"unsafe"

	"github.com/takt3d/takt/render/internal/glsl"
)

// Dialect is the GLSL that this back end compiles.
const Dialect = glsl.Web

const (
	glDepthComponent = 0x1902
	glRGB            = 0x1907
	glRGBA           = 0x1908
	glLuminanceAlpha = 0x190A
	glRG             = 0x8227
	glRedInteger     = 0x8D94
	glRGBAInteger    = 0x8D99

	glRGBA8, glSRGB8Alpha8                 = 0x8058, 0x8C43
	glRG16F, glRGBA16F                     = 0x822F, 0x881A
	glRGB32F, glRGBA32F                    = 0x8815, 0x8814
	glR32UI, glRGBA32UI                    = 0x8236, 0x8D70
	glDepthComponent16, glDepthComponent24 = 0x81A5, 0x81A6
)

// The formats. WebGL has no swizzle and makes no mipmaps of three floats, so Alpha8 and RGB32F are widened as they are sent.
var (
	RGBA8   = Format{glRGBA8, glRGBA, glUnsignedByte, 4, 4}
	SRGBA8  = Format{glSRGB8Alpha8, glRGBA, glUnsignedByte, 4, 4}
	Alpha8  = Format{glLuminanceAlpha, glLuminanceAlpha, glUnsignedByte, 2, 1} // read as white, with that alpha
	RGB32F  = Format{glRGBA16F, glRGBA, glFloat, 8, 12}
	RGBA16F = Format{glRGBA16F, glRGBA, glFloat, 8, 16}
	RG16F   = Format{glRG16F, glRG, glFloat, 4, 8}
	Depth16 = Format{glDepthComponent16, glDepthComponent, glUnsignedShort, 2, 2}
	Depth24 = Format{glDepthComponent24, glDepthComponent, glUnsignedInt, 4, 4}

	// The elements of an Array.
	Uint  = Format{glR32UI, glRedInteger, glUnsignedInt, 4, 4}
	UVec4 = Format{glRGBA32UI, glRGBAInteger, glUnsignedInt, 16, 16}
	Vec3  = Format{glRGB32F, glRGB, glFloat, 12, 12}
	Vec4  = Format{glRGBA32F, glRGBA, glFloat, 16, 16}
)

// driver is the back end's own state.
type driver struct{ generation uint32 }

// limits is what the page says of its context.
type limits struct{ textureSide, samples, anisotropy, timers int32 }

// open describes the page's context. There are no functions to load.
func (d *Device) open(func(name string) unsafe.Pointer) error {
	d.driver = &driver{webGeneration()}
	if d.Lost() {
		return ErrLost
	}
	var l limits
	if !webOpen(unsafe.Pointer(&l)) {
		return errors.New(webText())
	}
	d.Name, d.HasWindow, d.HasTimers = webText(), true, l.timers != 0
	d.MaxTextureSide, d.MaxSamples, d.MaxAnisotropy = int(l.textureSide), int(l.samples), int(l.anisotropy)
	return nil
}

// Lost reports whether the context has gone, with all its objects.
func (d *Device) Lost() bool {
	now := webGeneration()
	return now == 0 || now != d.driver.generation
}

// SetEncodeSRGB does nothing: WebGL always encodes, so its dialect decodes what is encoded already.
func (d *Device) SetEncodeSRGB(bool) {}

// SetDepthClamp does nothing: WebGL's dialect clamps in the shader.
func (d *Device) SetDepthClamp(bool) {}

// SetPointSize does nothing: WebGL's dialect sets it in the shader.
func (d *Device) SetPointSize(int) {}

// webText returns the message that the last call left.
func webText() string {
	text := make([]byte, 4096)
	return strings.TrimSpace(string(text[:webReadText(pointer(text), int32(len(text)))]))
}

func pointer(data []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(data)) }

func glCreate(k kind) uint32       { return webCreate(uint32(k)) }
func glDelete(k kind, id uint32)   { webDelete(uint32(k), id) }
func glViewport(width, height int) { webViewport(int32(width), int32(height)) }

func glScissor(r image.Rectangle) {
	webScissor(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()))
}

func (*driver) glClearColor(c [4]float32) { webClearColor(c[0], c[1], c[2], c[3]) }

func glDrawArrays(mode uint32, first, count, instances int) {
	webDrawArrays(mode, int32(first), int32(count), int32(instances))
}

func glDrawElements(mode uint32, first, count, instances int) {
	webDrawElements(mode, int32(first), int32(count), int32(instances))
}

func glBufferData(target uint32, n int, use uint32) { webBufferData(target, uint32(n), use) }

func glBufferSubData(target uint32, offset int, data []byte) {
	webBufferSubData(target, uint32(offset), pointer(data), uint32(len(data)))
}

func glAttribPointer(index uint32, width int, element uint32, normalized bool, stride, offset int) {
	webAttribPointer(index, int32(width), element, normalized, int32(stride), uint32(offset))
}

func glAttribIPointer(index uint32, width int, element uint32, stride, offset int) {
	webAttribIPointer(index, int32(width), element, int32(stride), uint32(offset))
}

func glTexImage2D(target uint32, level int, f Format, width, height int) {
	webTexImage2D(target, int32(level), f.internal, int32(width), int32(height), f.channels, f.element)
}

func glTexImage3D(target uint32, f Format, width, height, layers int) {
	webTexImage3D(target, f.internal, int32(width), int32(height), int32(layers), f.channels, f.element)
}

// widened holds one band of rows on its way to a texture.
var widened struct {
	bytes  []byte
	floats []float32
}

// glTexSubImage2D fills an area from pixels, whose rows are rowLength pixels apart.
func glTexSubImage2D(f Format, r image.Rectangle, rowLength int, pixels []byte) {
	send := func(r image.Rectangle, rowLength int, pixels []byte) {
		webTexSubImage2D(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()), int32(rowLength), f.channels, f.element, pointer(pixels))
	}
	if f != Alpha8 && f != RGB32F {
		send(r, rowLength, pixels)
		return
	}
	const bandPixels, largestHalf = 1 << 16, 65504
	rows := max(bandPixels/r.Dx(), 1)
	for top := r.Min.Y; top < r.Max.Y; top += rows {
		band := image.Rect(r.Min.X, top, r.Max.X, min(top+rows, r.Max.Y))
		bytes, floats := widened.bytes[:0], widened.floats[:0]
		for y := band.Min.Y; y < band.Max.Y; y++ {
			row := pixels[(y-r.Min.Y)*rowLength*f.sent:][:r.Dx()*f.sent]
			if f == Alpha8 {
				for _, alpha := range row {
					bytes = append(bytes, math.MaxUint8, alpha)
				}
				continue
			}
			for _, c := range unsafe.Slice((*[3]float32)(pointer(row)), r.Dx()) {
				floats = append(floats, min(c[0], largestHalf), min(c[1], largestHalf), min(c[2], largestHalf), 1)
			}
		}
		widened.bytes, widened.floats = bytes, floats
		if f == RGB32F {
			bytes = Bytes(floats)
		}
		send(band, r.Dx(), bytes)
	}
}

func glAttachTexture(point, target, id uint32, level int) {
	webAttachTexture(point, target, id, int32(level))
}

func glAttachLayer(point, id uint32, layer int) { webAttachLayer(point, id, int32(layer)) }

func glAttachSamples(point, id uint32, f Format, samples, width, height int) {
	webAttachSamples(point, id, f.internal, int32(samples), int32(width), int32(height))
}

func glBlit(width, height int, to image.Rectangle, buffers uint32) {
	webBlit(int32(width), int32(height), int32(to.Min.X), int32(to.Min.Y), int32(to.Max.X), int32(to.Max.Y), buffers)
}

func glReadPixels(width, height int, rgba []byte) {
	webReadPixels(int32(width), int32(height), pointer(rgba))
}

func (*driver) glTimerReady(query uint32) bool         { return webTimerReady(query) }
func (*driver) glTimerNanoseconds(query uint32) uint64 { return uint64(webTimerNanoseconds(query)) }

func glUniformInt(location int32, value int) { webUniformInt(location, int32(value)) }

func glUniformVec4s(location int32, n int, v *float32) { webUniformVec4s(location, int32(n), v) }

func glBindBlock(program uint32, name string, point int) { webBindBlock(program, name, int32(point)) }

func glAttachSource(program, stage uint32, source string) error {
	if !webAttachSource(program, stage, source) {
		return errors.New(webText())
	}
	return nil
}

func glLink(program uint32) error {
	if !webLink(program) {
		return errors.New(webText())
	}
	return nil
}
