//go:build cgo || takt_web

package gpu

// The numbers that OpenGL and WebGL share.
const (
	glArrayBuffer                 = 0x8892
	glBack                        = 0x0405
	glBlend                       = 0x0BE2
	glCCW                         = 0x0901
	glClampToEdge                 = 0x812F
	glColorAttachment0            = 0x8CE0
	glColorBufferBit              = 0x00004000
	glCompareRefToTexture         = 0x884E
	glCopyWriteBuffer             = 0x8F37
	glCullFace                    = 0x0B44
	glCW                          = 0x0900
	glDepthAttachment             = 0x8D00
	glDepthBufferBit              = 0x00000100
	glDepthTest                   = 0x0B71
	glDrawFramebuffer             = 0x8CA9
	glDynamicDraw                 = 0x88E8
	glElementArrayBuffer          = 0x8893
	glFloat                       = 0x1406
	glFragmentShader              = 0x8B30
	glFramebuffer                 = 0x8D40
	glFront                       = 0x0404
	glInvalidEnum                 = 0x0500
	glInvalidFramebufferOperation = 0x0506
	glInvalidOperation            = 0x0502
	glInvalidValue                = 0x0501
	glLequal                      = 0x0203
	glLinear                      = 0x2601
	glLinearMipmapLinear          = 0x2703
	glLines                       = 0x0001
	glMirroredRepeat              = 0x8370
	glNearest                     = 0x2600
	glNearestMipmapLinear         = 0x2702
	glOne                         = 1
	glOneMinusSrcAlpha            = 0x0303
	glOutOfMemory                 = 0x0505
	glPoints                      = 0x0000
	glPolygonOffsetFill           = 0x8037
	glReadFramebuffer             = 0x8CA8
	glRepeat                      = 0x2901
	glScissorTest                 = 0x0C11
	glStaticDraw                  = 0x88E4
	glStreamDraw                  = 0x88E0
	glTexture2D                   = 0x0DE1
	glTexture2DArray              = 0x8C1A
	glTextureCompareFunc          = 0x884D
	glTextureCompareMode          = 0x884C
	glTextureCubeMap              = 0x8513
	glTextureCubeMapPositiveX     = 0x8515
	glTextureMagFilter            = 0x2800
	glTextureMaxAnisotropy        = 0x84FE
	glTextureMaxLevel             = 0x813D
	glTextureMinFilter            = 0x2801
	glTextureWrapS                = 0x2802
	glTextureWrapT                = 0x2803
	glTriangles                   = 0x0004
	glTriangleStrip               = 0x0005
	glUnsignedByte                = 0x1401
	glUnsignedInt                 = 0x1405
	glUnsignedShort               = 0x1403
	glVertexShader                = 0x8B31
)
