package inputframe

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/core/value"
)

// The flags that follow a control's ID.
const (
	flagHeld = 1 << iota
	flagRelative
	flagEdges // two bytes follow: presses, releases
	flagValue // a float32 follows
)

var errInput = errors.New("an input frame is malformed or over its limits")

// Append appends f in its stored form.
func (f *Frame) Append(b []byte) []byte {
	b = binary.AppendUvarint(b, uint64(len(f.Controls)))
	for _, c := range f.Controls {
		b = append(binary.LittleEndian.AppendUint32(b, c.ID), 0)
		flags, at := byte(0), len(b)-1
		if c.Held {
			flags |= flagHeld
		}
		if c.Relative {
			flags |= flagRelative
		}
		if c.Presses|c.Releases != 0 {
			flags, b = flags|flagEdges, append(b, c.Presses, c.Releases)
		}
		if c.Value != 0 {
			flags, b = flags|flagValue, binary.LittleEndian.AppendUint32(b, math.Float32bits(c.Value))
		}
		b[at] = flags
	}
	return append(binary.AppendUvarint(b, uint64(len(f.Commands))), f.Commands...)
}

// Decode reads what Append wrote. A failure is left in d.Err.
func (f *Frame) Decode(d *value.Decoder) {
	f.Reset()
	n := d.Count(5)
	if n > MaxControls {
		d.Fail(errInput)
	}
	for i := 0; i < n && d.Err == nil; i++ {
		f.Controls = append(f.Controls, decodeControl(d))
	}
	commands := d.Blob()
	if len(commands) > MaxCommandBytes {
		d.Fail(errInput)
		return
	}
	f.Commands = append(f.Commands, commands...)
}

func decodeControl(d *value.Decoder) (c Control) {
	head := d.Take(5)
	if head == nil {
		return c
	}
	flags := head[4]
	c = Control{ID: binary.LittleEndian.Uint32(head), Held: flags&flagHeld != 0, Relative: flags&flagRelative != 0}
	if flags&flagEdges != 0 {
		if edges := d.Take(2); edges != nil {
			c.Presses, c.Releases = edges[0], edges[1]
		}
	}
	if flags&flagValue != 0 {
		if bits := d.Take(4); bits != nil {
			c.Value = math.Float32frombits(binary.LittleEndian.Uint32(bits))
		}
	}
	if c.Value == 0 {
		c.Value = 0 // and not -0, which Append would not keep
	}
	if !geom.IsFinite(float64(c.Value)) {
		d.Fail(errInput)
	}
	return c
}

// Append appends t in its stored form.
func (t *Tick) Append(b []byte) []byte {
	b = append(b, t.Present)
	for _, f := range t.Each() {
		b = f.Append(b)
	}
	return b
}

// Decode reads what Append wrote. A failure is left in d.Err.
func (t *Tick) Decode(d *value.Decoder) {
	t.Reset()
	if present := d.Take(1); present != nil {
		t.Present = present[0]
	}
	for _, f := range t.Each() {
		f.Decode(d)
	}
}
