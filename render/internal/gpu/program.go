//go:build cgo

package gpu

import (
	"errors"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// Program is a linked pair of shaders.
type Program struct {
	Object
	params int32
}

// NewProgram compiles and links, and leaves the program in use. samplers lists the names that read
// each texture unit, and blocks the uniform block at each binding point.
func (d *Device) NewProgram(vertex, fragment string, samplers [][]string, blocks []string) (*Program, error) {
	p := &Program{Object: d.object(
		func(_ int32, id *uint32) { *id = gl.CreateProgram() },
		func(_ int32, id *uint32) { gl.DeleteProgram(*id) })}
	err := p.attach(gl.VERTEX_SHADER, vertex)
	if err == nil {
		err = p.attach(gl.FRAGMENT_SHADER, fragment)
	}
	if err == nil {
		gl.LinkProgram(p.ID)
		err = status(p.ID, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog)
	}
	if err != nil {
		p.Delete()
		return nil, err
	}
	gl.UseProgram(p.ID)
	for unit, names := range samplers {
		for _, name := range names {
			gl.Uniform1i(gl.GetUniformLocation(p.ID, gl.Str(name+"\x00")), int32(unit))
		}
	}
	for point, name := range blocks {
		if index := gl.GetUniformBlockIndex(p.ID, gl.Str(name+"\x00")); index != gl.INVALID_INDEX {
			gl.UniformBlockBinding(p.ID, index, uint32(point))
		}
	}
	p.params = gl.GetUniformLocation(p.ID, gl.Str("params\x00"))
	return p, nil
}

func (p *Program) attach(stage uint32, source string) error {
	shader := gl.CreateShader(stage)
	defer gl.DeleteShader(shader)
	text, free := gl.Strs(strings.ReplaceAll(source, "\x00", " ") + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	gl.AttachShader(p.ID, shader)
	return status(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
}

func status(id, which uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) error {
	var ok, length int32
	if get(id, which, &ok); ok != gl.FALSE {
		return nil
	}
	log := make([]byte, 4096)
	getLog(id, int32(len(log)), &length, &log[0])
	return errors.New(strings.TrimSpace(string(log[:length])))
}

// SetParams sets the uniform "vec4 params[4]" of the program in use, from 16 floats.
func (p *Program) SetParams(first *float32) { gl.Uniform4fv(p.params, 4, first) }
