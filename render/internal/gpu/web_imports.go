//go:build takt_web

package gpu

import "unsafe"

// These are the functions of gpu.page.js. An imported call costs a sixtieth of one through syscall/js, and makes no garbage.

//go:wasmimport gpu generation
func webGeneration() uint32

//go:wasmimport gpu open
//go:noescape
func webOpen(limits unsafe.Pointer) bool

//go:wasmimport gpu readText
//go:noescape
func webReadText(to unsafe.Pointer, room int32) int32

//go:wasmimport gpu create
func webCreate(kind uint32) uint32

//go:wasmimport gpu delete
func webDelete(kind, id uint32)

//go:wasmimport gpu enable
func glEnable(capability uint32, on bool)

//go:wasmimport gpu getError
func glGetError() uint32

//go:wasmimport gpu finish
func glFinish()

//go:wasmimport gpu blendFunc
func glBlendFunc(from, to uint32)

//go:wasmimport gpu depthFunc
func glDepthFunc(test uint32)

//go:wasmimport gpu depthMask
func glDepthMask(on bool)

//go:wasmimport gpu cullSide
func glCullSide(side uint32)

//go:wasmimport gpu frontFace
func glFrontFace(winding uint32)

//go:wasmimport gpu polygonOffset
func glPolygonOffset(factor, units float32)

//go:wasmimport gpu viewport
func webViewport(width, height int32)

//go:wasmimport gpu scissor
func webScissor(x, y, width, height int32)

//go:wasmimport gpu clearDepth
func glClearDepth()

//go:wasmimport gpu clearColor
func webClearColor(r, g, b, a float32)

//go:wasmimport gpu drawArrays
func webDrawArrays(mode uint32, first, count, instances int32)

//go:wasmimport gpu drawElements
func webDrawElements(mode uint32, first, count, instances int32)

//go:wasmimport gpu bindBuffer
func glBindBuffer(target, id uint32)

//go:wasmimport gpu bindUniformBuffer
func glBindUniformBuffer(point, id uint32)

//go:wasmimport gpu bufferData
func webBufferData(target, size, usage uint32)

//go:wasmimport gpu bufferSubData
//go:noescape
func webBufferSubData(target, offset uint32, data unsafe.Pointer, size uint32)

//go:wasmimport gpu bindVertexArray
func glBindVertexArray(id uint32)

//go:wasmimport gpu enableAttribute
func glEnableAttribute(index, divisor uint32)

//go:wasmimport gpu attribPointer
func webAttribPointer(index uint32, width int32, element uint32, normalized bool, stride int32, offset uint32)

//go:wasmimport gpu attribIPointer
func webAttribIPointer(index uint32, width int32, element uint32, stride int32, offset uint32)

//go:wasmimport gpu bindTexture
func glBindTexture(unit, target, id uint32)

//go:wasmimport gpu texParameter
func glTexParameter(target, name uint32, value int32)

//go:wasmimport gpu generateMipmap
func glGenerateMipmap(target uint32)

//go:wasmimport gpu bindSampler
func glBindSampler(unit, id uint32)

//go:wasmimport gpu samplerParameter
func glSamplerParameter(id, name uint32, value int32)

//go:wasmimport gpu texImage2D
func webTexImage2D(target uint32, level int32, internal uint32, width, height int32, channels, element uint32)

//go:wasmimport gpu texImage3D
func webTexImage3D(target, internal uint32, width, height, layers int32, channels, element uint32)

//go:wasmimport gpu texSubImage2D
//go:noescape
func webTexSubImage2D(x, y, width, height, rowLength int32, channels, element uint32, pixels unsafe.Pointer)

//go:wasmimport gpu bindFramebuffer
func glBindFramebuffer(target, id uint32)

//go:wasmimport gpu attachTexture
func webAttachTexture(point, target, id uint32, level int32)

//go:wasmimport gpu attachLayer
func webAttachLayer(point, id uint32, layer int32)

//go:wasmimport gpu attachSamples
func webAttachSamples(point, id, internal uint32, samples, width, height int32)

//go:wasmimport gpu noColor
func glNoColor()

//go:wasmimport gpu blit
func webBlit(width, height, left, bottom, right, top int32, buffers uint32)

//go:wasmimport gpu readPixels
//go:noescape
func webReadPixels(width, height int32, rgba unsafe.Pointer)

//go:wasmimport gpu beginTimer
func glBeginTimer(query uint32)

//go:wasmimport gpu endTimer
func glEndTimer()

//go:wasmimport gpu timerReady
func webTimerReady(query uint32) bool

//go:wasmimport gpu timerNanoseconds
func webTimerNanoseconds(query uint32) float64

//go:wasmimport gpu useProgram
func glUseProgram(id uint32)

//go:wasmimport gpu uniformLocation
//go:noescape
func glUniformLocation(program uint32, name string) int32

//go:wasmimport gpu uniformInt
func webUniformInt(location, value int32)

//go:wasmimport gpu uniformVec4s
//go:noescape
func webUniformVec4s(location, n int32, first *float32)

//go:wasmimport gpu bindBlock
//go:noescape
func webBindBlock(program uint32, name string, point int32)

//go:wasmimport gpu attachSource
//go:noescape
func webAttachSource(program, stage uint32, source string) bool

//go:wasmimport gpu link
func webLink(program uint32) bool
