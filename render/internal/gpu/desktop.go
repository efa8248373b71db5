//go:build cgo

package gpu

import (
	"errors"
	"fmt"
	"image"
	"os"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/takt3d/takt/render/internal/glsl"
)

// Dialect is the GLSL that this back end compiles.
const Dialect = glsl.Desktop

// PortableVariable is the environment variable that makes llvmpipe take the paths that other drivers do,
// within the least limits of OpenGL 4.1, for tests.
const PortableVariable = "TAKT_PORTABLE_GL"

// The formats.
var (
	RGBA8   = Format{gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, 4, 4}
	SRGBA8  = Format{gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, 4, 4}
	Alpha8  = Format{gl.R8, gl.RED, gl.UNSIGNED_BYTE, 1, 1} // read as white, with that alpha
	RGB32F  = Format{gl.RGBA32F, gl.RGB, gl.FLOAT, 16, 12}
	RGBA16F = Format{gl.RGBA16F, gl.RGBA, gl.FLOAT, 8, 16}
	RG16F   = Format{gl.RG16F, gl.RG, gl.FLOAT, 4, 8}
	Depth16 = Format{gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.FLOAT, 2, 4}
	Depth24 = Format{gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT, gl.FLOAT, 4, 4}

	// The elements of an Array.
	Uint  = Format{gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, 4, 4}
	UVec4 = Format{gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT, 16, 16}
	Vec3  = Format{gl.RGB32F, gl.RGB, gl.FLOAT, 12, 12}
	Vec4  = Format{gl.RGBA32F, gl.RGBA, gl.FLOAT, 16, 16}
)

// driver is the back end's own state. Values that the driver writes to live here, off the stack,
// since a pointer passed to C would move them to the heap at each call.
type driver struct {
	result uint64
	color  [4]float32
}

// open loads the functions of the current context, and describes it.
func (d *Device) open(getProcAddr func(name string) unsafe.Pointer) error {
	const remedy = "update the graphics driver, or run with --headless"
	if err := gl.InitWithProcAddrFunc(getProcAddr); err != nil {
		return fmt.Errorf("the driver lacks %w, a part of OpenGL 4.1: %s", err, remedy)
	}
	version := gl.GoStr(gl.GetString(gl.VERSION))
	if major, minor := integer(gl.MAJOR_VERSION), integer(gl.MINOR_VERSION); major*10+minor < 41 {
		return fmt.Errorf("OpenGL 4.1 is needed, but the current context has %q: %s", version, remedy)
	}
	d.driver = new(driver)
	d.Name = gl.GoStr(gl.GetString(gl.RENDERER)) + ", OpenGL " + version
	d.MaxTextureSide, d.MaxSamples, d.MaxAnisotropy = integer(gl.MAX_TEXTURE_SIZE), integer(gl.MAX_SAMPLES), 1
	for i := range integer(gl.NUM_EXTENSIONS) {
		if strings.HasSuffix(gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i))), "_texture_filter_anisotropic") {
			d.MaxAnisotropy = integer(gl.MAX_TEXTURE_MAX_ANISOTROPY)
		}
	}
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.Enable(gl.TEXTURE_CUBE_MAP_SEAMLESS)
	gl.Disable(gl.DITHER)
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	// Mesa copies the bytes of an sRGB target as they are. That saves a pass, which matters only in software.
	d.RawSRGB = strings.Contains(d.Name, "llvmpipe")
	if os.Getenv(PortableVariable) != "" {
		d.RawSRGB, d.MaxTextureSide, d.MaxSamples = false, min(d.MaxTextureSide, 16384), min(d.MaxSamples, 4)
	}
	var timerBits int32 // a driver that has no clock says 0
	gl.GetQueryiv(gl.TIME_ELAPSED, gl.QUERY_COUNTER_BITS, &timerBits)
	d.HasTimers = timerBits > 0
	d.HasWindow = gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_UNDEFINED
	return nil
}

func integer(name uint32) int {
	var v int32
	gl.GetIntegerv(name, &v)
	return int(v)
}

// SetEncodeSRGB says whether the programs that follow write linear light to an sRGB target, or
// values that they have encoded themselves. WebGL always encodes, so its dialect decodes those first.
func (d *Device) SetEncodeSRGB(on bool) {
	d.encoding = on
	glEnable(gl.FRAMEBUFFER_SRGB, on)
}

// SetDepthClamp flattens what is nearer than the near plane onto it. WebGL's dialect does so in the shader.
func (d *Device) SetDepthClamp(on bool) { glEnable(gl.DEPTH_CLAMP, on) }

// SetPointSize sets the width of points, in pixels. WebGL's dialect does so in the shader.
func (d *Device) SetPointSize(pixels int) { gl.PointSize(float32(pixels)) }

// Lost reports whether the context has gone, with all its objects. OpenGL's does not.
func (d *Device) Lost() bool { return false }

func glCreate(k kind) uint32 {
	if k == kindProgram {
		return gl.CreateProgram()
	}
	id := new(uint32)
	[...]func(int32, *uint32){
		kindBuffer: gl.GenBuffers, kindTexture: gl.GenTextures, kindRenderbuffer: gl.GenRenderbuffers, kindFramebuffer: gl.GenFramebuffers,
		kindVertexArray: gl.GenVertexArrays, kindSampler: gl.GenSamplers, kindQuery: gl.GenQueries,
	}[k](1, id)
	return *id
}

func glDelete(k kind, id uint32) {
	if k == kindProgram {
		gl.DeleteProgram(id)
		return
	}
	[...]func(int32, *uint32){
		kindBuffer: gl.DeleteBuffers, kindTexture: gl.DeleteTextures, kindRenderbuffer: gl.DeleteRenderbuffers, kindFramebuffer: gl.DeleteFramebuffers,
		kindVertexArray: gl.DeleteVertexArrays, kindSampler: gl.DeleteSamplers, kindQuery: gl.DeleteQueries,
	}[k](1, new(id))
}

func pointer(data []byte) unsafe.Pointer {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Pointer(&data[0])
}

func glEnable(capability uint32, on bool) {
	if on {
		gl.Enable(capability)
	} else {
		gl.Disable(capability)
	}
}

func glGetError() uint32                    { return gl.GetError() }
func glFinish()                             { gl.Finish() }
func glBlendFunc(from, to uint32)           { gl.BlendFunc(from, to) }
func glDepthFunc(test uint32)               { gl.DepthFunc(test) }
func glDepthMask(on bool)                   { gl.DepthMask(on) }
func glCullSide(side uint32)                { gl.CullFace(side) }
func glFrontFace(winding uint32)            { gl.FrontFace(winding) }
func glPolygonOffset(factor, units float32) { gl.PolygonOffset(factor, units) }
func glViewport(width, height int)          { gl.Viewport(0, 0, int32(width), int32(height)) }
func glClearDepth()                         { gl.Clear(gl.DEPTH_BUFFER_BIT) }

func glScissor(r image.Rectangle) {
	gl.Scissor(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()))
}

func (d *driver) glClearColor(color [4]float32) {
	d.color = color
	gl.ClearBufferfv(gl.COLOR, 0, &d.color[0])
}

func glDrawArrays(mode uint32, first, count, instances int) {
	gl.DrawArraysInstanced(mode, int32(first), int32(count), int32(instances))
}

func glDrawElements(mode uint32, first, count, instances int) {
	if first == 0 {
		gl.DrawElementsInstanced(mode, int32(count), gl.UNSIGNED_INT, nil, int32(instances))
		return
	}
	// The binding has no instanced call that takes an offset without making a pointer of it.
	if instances != 1 {
		panic("gpu: an instanced draw must start at the first index")
	}
	gl.DrawElementsWithOffset(mode, int32(count), gl.UNSIGNED_INT, uintptr(4*first))
}

func glBindBuffer(target, id uint32)                { gl.BindBuffer(target, id) }
func glBindUniformBuffer(point, id uint32)          { gl.BindBufferBase(gl.UNIFORM_BUFFER, point, id) }
func glBufferData(target uint32, n int, use uint32) { gl.BufferData(target, n, nil, use) }
func glBindVertexArray(id uint32)                   { gl.BindVertexArray(id) }

func glBufferSubData(target uint32, offset int, data []byte) {
	gl.BufferSubData(target, offset, len(data), pointer(data))
}

func glEnableAttribute(index, divisor uint32) {
	gl.EnableVertexAttribArray(index)
	gl.VertexAttribDivisor(index, divisor)
}

func glAttribPointer(index uint32, width int, element uint32, normalized bool, stride, offset int) {
	gl.VertexAttribPointerWithOffset(index, int32(width), element, normalized, int32(stride), uintptr(offset))
}

func glAttribIPointer(index uint32, width int, element uint32, stride, offset int) {
	gl.VertexAttribIPointerWithOffset(index, int32(width), element, int32(stride), uintptr(offset))
}

func glBindTexture(unit, target, id uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(target, id)
}

func glTexParameter(target, name uint32, value int32) { gl.TexParameteri(target, name, value) }
func glGenerateMipmap(target uint32)                  { gl.GenerateMipmap(target) }
func glBindSampler(unit, id uint32)                   { gl.BindSampler(unit, id) }
func glSamplerParameter(id, name uint32, value int32) { gl.SamplerParameteri(id, name, value) }

func glTexImage2D(target uint32, level int, f Format, width, height int) {
	gl.TexImage2D(target, int32(level), int32(f.internal), int32(width), int32(height), 0, f.channels, f.element, nil)
	if f == Alpha8 {
		gl.TexParameteriv(target, gl.TEXTURE_SWIZZLE_RGBA, &(&[4]int32{gl.ONE, gl.ONE, gl.ONE, gl.RED})[0])
	}
}

func glTexImage3D(target uint32, f Format, width, height, layers int) {
	gl.TexImage3D(target, 0, int32(f.internal), int32(width), int32(height), int32(layers), 0, f.channels, f.element, nil)
}

// glTexSubImage2D fills an area from pixels, whose rows are rowLength pixels apart.
func glTexSubImage2D(f Format, r image.Rectangle, rowLength int, pixels []byte) {
	gl.PixelStorei(gl.UNPACK_ROW_LENGTH, int32(rowLength))
	gl.TexSubImage2D(gl.TEXTURE_2D, 0, int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()), f.channels, f.element, pointer(pixels))
}

func glBindFramebuffer(target, id uint32) { gl.BindFramebuffer(target, id) }

func glAttachTexture(point, target, id uint32, level int) {
	gl.FramebufferTexture2D(gl.FRAMEBUFFER, point, target, id, int32(level))
}

func glAttachLayer(point, id uint32, layer int) {
	gl.FramebufferTextureLayer(gl.FRAMEBUFFER, point, id, 0, int32(layer))
}

// glAttachSamples gives a renderbuffer multisampled storage, and attaches it.
func glAttachSamples(point, id uint32, f Format, samples, width, height int) {
	gl.BindRenderbuffer(gl.RENDERBUFFER, id)
	gl.RenderbufferStorageMultisample(gl.RENDERBUFFER, int32(samples), f.internal, int32(width), int32(height))
	gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, id)
}

func glNoColor() {
	gl.DrawBuffer(gl.NONE)
	gl.ReadBuffer(gl.NONE)
}

func glBlit(width, height int, to image.Rectangle, buffers uint32) {
	filter := uint32(gl.NEAREST)
	if to.Dx() != width {
		filter = gl.LINEAR
	}
	gl.BlitFramebuffer(0, 0, int32(width), int32(height), int32(to.Min.X), int32(to.Min.Y), int32(to.Max.X), int32(to.Max.Y), buffers, filter)
}

func glReadPixels(width, height int, rgba []byte) {
	gl.ReadPixels(0, 0, int32(width), int32(height), gl.RGBA, gl.UNSIGNED_BYTE, pointer(rgba))
}

func glBeginTimer(query uint32) { gl.BeginQuery(gl.TIME_ELAPSED, query) }
func glEndTimer()               { gl.EndQuery(gl.TIME_ELAPSED) }

func (d *driver) glTimerReady(query uint32) bool {
	gl.GetQueryObjectui64v(query, gl.QUERY_RESULT_AVAILABLE, &d.result)
	return d.result != 0
}

func (d *driver) glTimerNanoseconds(query uint32) uint64 {
	gl.GetQueryObjectui64v(query, gl.QUERY_RESULT, &d.result)
	return d.result
}

func glUseProgram(id uint32)                           { gl.UseProgram(id) }
func glUniformInt(location int32, value int)           { gl.Uniform1i(location, int32(value)) }
func glUniformVec4s(location int32, n int, v *float32) { gl.Uniform4fv(location, int32(n), v) }

func glUniformLocation(program uint32, name string) int32 {
	return gl.GetUniformLocation(program, gl.Str(name+"\x00"))
}

// glBindBlock does nothing if the program has no such block.
func glBindBlock(program uint32, name string, point int) {
	if index := gl.GetUniformBlockIndex(program, gl.Str(name+"\x00")); index != gl.INVALID_INDEX {
		gl.UniformBlockBinding(program, index, uint32(point))
	}
}

func glAttachSource(program, stage uint32, source string) error {
	shader := gl.CreateShader(stage)
	defer gl.DeleteShader(shader)
	text, free := gl.Strs(strings.ReplaceAll(source, "\x00", " ") + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	gl.AttachShader(program, shader)
	return status(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

func glLink(program uint32) error {
	gl.LinkProgram(program)
	return status(program, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog)
}

func status(id, which uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) error {
	var ok, length int32
	get(id, which, &ok)
	if ok != gl.FALSE {
		return nil
	}
	log := make([]byte, 4096)
	getLog(id, int32(len(log)), &length, &log[0])
	return errors.New(strings.TrimSpace(string(log[:length])))
}
