//go:build cgo || takt_web

package gpu

// Program is a linked pair of shaders.
type Program struct {
	object
	params int32
}

// NewProgram compiles and links, and leaves the program in use. samplers lists the names that read
// each texture unit, and blocks the uniform block at each binding point.
func (d *Device) NewProgram(vertex, fragment string, samplers [][]string, blocks []string) (*Program, error) {
	p := &Program{object: d.create(kindProgram)}
	err := glAttachSource(p.id, glVertexShader, vertex)
	if err == nil {
		err = glAttachSource(p.id, glFragmentShader, fragment)
	}
	if err == nil {
		err = glLink(p.id)
	}
	if err != nil {
		p.Delete()
		return nil, err
	}
	p.Use()
	for unit, names := range samplers {
		for _, name := range names {
			glUniformInt(glUniformLocation(p.id, name), unit)
		}
	}
	for point, name := range blocks {
		glBindBlock(p.id, name, point)
	}
	p.params = glUniformLocation(p.id, "params")
	return p, nil
}

// Use draws with the program from now on.
func (p *Program) Use() { glUseProgram(p.id) }

// SetParams sets the uniform "vec4 params[4]" of the program in use, from 16 floats.
func (p *Program) SetParams(first *float32) { glUniformVec4s(p.params, 4, first) }
