// Package radiance decodes Radiance RGBE (.hdr) pictures.
package radiance

import (
	"bytes"
	"errors"
	"fmt"
	"math"
)

var errShort = errors.New("the pixels are cut short")

// Is reports whether data starts as a Radiance picture does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("#?")) }

// Header is what precedes the pixels.
type Header struct {
	Width, Height int
	bottomUp      bool
	pixels        []byte
}

// ReadHeader parses a picture as far as its size.
func ReadHeader(data []byte) (Header, error) {
	var h Header
	for {
		line, rest, ok := bytes.Cut(data, []byte("\n"))
		if !ok {
			return h, errors.New("the Radiance header has no end")
		}
		data, line = rest, bytes.TrimSpace(line)
		if format, ok := bytes.CutPrefix(line, []byte("FORMAT=")); ok && string(format) != "32-bit_rle_rgbe" {
			return h, fmt.Errorf("the Radiance format %.40q is not supported: only 32-bit_rle_rgbe is", format)
		}
		if len(line) == 0 {
			break
		}
	}
	line, pixels, _ := bytes.Cut(data, []byte("\n"))
	var sign rune
	if _, err := fmt.Sscanf(string(line[:min(len(line), 64)]), "%cY %d +X %d", &sign, &h.Height, &h.Width); err != nil {
		return h, fmt.Errorf(`the resolution line %.40q is not of the form "-Y height +X width"`, line)
	}
	h.bottomUp, h.pixels = sign == '+', pixels
	// A run codes at most 127 values of one channel in 2 bytes.
	if h.Width > 0 && h.Height > 16*len(pixels)/h.Width {
		return h, errShort
	}
	return h, nil
}

// Decode fills rgb, three floats a pixel, top row first.
func (h Header) Decode(rgb []float32) error {
	row, data := make([]byte, 4*h.Width), h.pixels
	for y := range h.Height {
		var err error
		if data, err = readRow(row, data); err != nil {
			return fmt.Errorf("row %d: %w", y, err)
		}
		if h.bottomUp {
			y = h.Height - 1 - y
		}
		for x := range h.Width {
			if exponent := int(row[4*x+3]); exponent != 0 {
				scale := float32(math.Ldexp(1, exponent-136))
				for k := range 3 {
					rgb[3*(y*h.Width+x)+k] = float32(row[4*x+k]) * scale
				}
			}
		}
	}
	return nil
}

func readRow(row, data []byte) (rest []byte, err error) {
	width := len(row) / 4
	if len(data) < 4 || data[0] != 2 || data[1] != 2 || int(data[2])<<8|int(data[3]) != width || width < 8 {
		if len(data) < len(row) {
			return nil, errShort
		}
		return data[copy(row, data):], nil
	}
	data = data[4:]
	for channel := range 4 {
		for x := 0; x < width; {
			if len(data) < 2 {
				return nil, errShort
			}
			count, step, used := int(data[0]), 1, int(data[0])
			if count > 128 {
				count, step, used = count-128, 0, 1
			}
			if count == 0 || x+count > width {
				return nil, errors.New("a run has a bad length")
			}
			if len(data) <= used {
				return nil, errShort
			}
			for i := range count {
				row[4*(x+i)+channel] = data[1+i*step]
			}
			x, data = x+count, data[1+used:]
		}
	}
	return data, nil
}
