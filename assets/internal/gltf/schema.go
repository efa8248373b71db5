package gltf

import "encoding/json"

// The types below mirror the glTF 2.0 schema, as far as the engine reads it. An optional index or
// a number whose default is not zero is a pointer.

// Document is the top level of a file.
type Document struct {
	Asset              struct{ Version, MinVersion string }
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Scene              *int
	Scenes             []struct{ Nodes []int }
	Nodes              []Node
	Meshes             []Mesh
	Materials          []Material
	Textures           []Texture
	Images             []Image
	Samplers           []struct{ MagFilter, MinFilter, WrapS, WrapT int }
	Skins              []Skin
	Cameras            []Camera
	Animations         []Animation
	Accessors          []Accessor
	BufferViews        []BufferView
	Buffers            []struct{ URI string }
	Extensions         struct {
		Lights struct{ Lights []Light } `json:"KHR_lights_punctual"`
	}
}

// Node is a place in the hierarchy.
type Node struct {
	Name               string
	Children           []int
	Mesh, Skin, Camera *int
	Matrix             *[16]float64
	Translation, Scale *[3]float64
	Rotation           *[4]float64
	Weights            []float32
	Extras             json.RawMessage
	Extensions         struct {
		Light      struct{ Light *int }                `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]int } `json:"EXT_mesh_gpu_instancing"`
	}
}

// Mesh is a set of primitives.
type Mesh struct {
	Name       string
	Primitives []Primitive
	Weights    []float32
	Extras     json.RawMessage
}

// Primitive is geometry with one material.
type Primitive struct {
	Attributes              map[string]int
	Indices, Material, Mode *int
	Targets                 []map[string]int
}

// TextureInfo is a material's use of a texture.
type TextureInfo struct {
	Index, TexCoord int
	Scale, Strength *float32
	Extensions      struct {
		Transform struct {
			Offset   [2]float32
			Rotation float32
			Scale    *[2]float32
			TexCoord *int
		} `json:"KHR_texture_transform"`
	}
}

// Material is a surface.
type Material struct {
	Name                 string
	PBRMetallicRoughness struct {
		BaseColorFactor                            *[4]float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *TextureInfo
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *TextureInfo

	EmissiveFactor [3]float32
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extensions     struct {
		Unlit              *struct{}                           `json:"KHR_materials_unlit"`
		Emissive           struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
		SpecularGlossiness *SpecularGlossiness                 `json:"KHR_materials_pbrSpecularGlossiness"`
	}
}

// SpecularGlossiness is the older way to describe a surface.
type SpecularGlossiness struct {
	DiffuseFactor                             *[4]float32
	SpecularFactor                            *[3]float32
	GlossinessFactor                          *float32
	DiffuseTexture, SpecularGlossinessTexture *TextureInfo
}

// Texture pairs an image with a sampler.
type Texture struct {
	Source, Sampler *int
	Extensions      struct {
		WebP struct{ Source *int } `json:"EXT_texture_webp"`
	}
}

// Image is a picture in a file or a buffer view.
type Image struct {
	Name, URI  string
	BufferView *int
}

// Skin lists joints.
type Skin struct {
	Name                string
	Joints              []int
	InverseBindMatrices *int
}

// Camera is a projection.
type Camera struct {
	Perspective  struct{ YFOV, ZNear, ZFar float64 }
	Orthographic *struct{ YMag, ZNear, ZFar float64 }
}

// Light is a punctual light.
type Light struct {
	Type      string
	Color     *[3]float32
	Intensity *float64
	Range     float64
	Spot      struct{ InnerConeAngle, OuterConeAngle float64 }
}

// Animation is a set of channels.
type Animation struct {
	Name     string
	Channels []struct {
		Sampler int
		Target  struct {
			Node *int
			Path string
		}
	}
	Samplers []struct {
		Input, Output int
		Interpolation string
	}
}

// Accessor is a typed view of bytes.
type Accessor struct {
	BufferView                       *int
	ByteOffset, ComponentType, Count int
	Type                             string
	Normalized                       bool
	Sparse                           *struct {
		Count   int
		Indices struct{ BufferView, ByteOffset, ComponentType int }
		Values  struct{ BufferView, ByteOffset int }
	}
}

// BufferView is a range of a buffer.
type BufferView struct {
	Span
	Extensions struct {
		Meshopt *struct {
			Span
			Count        int
			Mode, Filter string
		} `json:"EXT_meshopt_compression"`
	}
}

// Span is a part of a buffer.
type Span struct{ Buffer, ByteOffset, ByteLength, ByteStride int }
