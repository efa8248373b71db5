// Package vorbis decodes Vorbis I, as the Xiph.Org Foundation's specification gives it. It has
// all but floor 0, which encoders stopped writing before version 1.0.
package vorbis

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Setup is what a stream's headers say. It never changes, so decoders may share it.
type Setup struct {
	Channels, Rate int

	blocks   [2]*transform // short and long
	books    []codebook
	floors   []floor
	residues []residue
	mappings []mapping
	modes    []mode
}

type mapping struct {
	couplings [][2]int // the channels of a magnitude and an angle
	submapOf  []int    // by channel
	submaps   []struct{ floor, residue int }
}

type mode struct{ block, mapping int }

// maxChannels is the most whose speakers the specification names.
const maxChannels = 8

// parser reads headers. Once it has failed, what it returns is in range but means nothing.
type parser struct {
	bitReader
	*Setup
	entries, floats int // in the codebooks so far
	failed          bool
}

func (p *parser) require(holds bool) bool {
	p.failed = p.failed || !holds || p.ended
	return !p.failed
}

// index reads a number that must be below a count.
func (p *parser) index(bits, count int) int {
	if i := p.read(bits); p.require(i < count) {
		return i
	}
	return 0
}

func list[T any](p *parser, countBits int, item func() T) (items []T) {
	for n := p.read(countBits) + 1; n > 0 && !p.failed; n-- {
		items = append(items, item())
	}
	return items
}

var errHeader = errors.New("its Vorbis headers are damaged, or larger than any encoder writes")

// NewSetup reads a stream's first and third packets.
func NewSetup(identification, setup []byte) (*Setup, error) {
	if len(identification) < 30 || !bytes.HasPrefix(identification, []byte("\x01vorbis\x00\x00\x00\x00")) || !bytes.HasPrefix(setup, []byte("\x05vorbis")) {
		return nil, errHeader
	}
	s := &Setup{Channels: int(identification[11]), Rate: int(binary.LittleEndian.Uint32(identification[12:]) & math.MaxInt32)}
	short, long := 1<<(identification[28]&15), 1<<(identification[28]>>4)
	if s.Channels < 1 || s.Channels > maxChannels {
		return nil, fmt.Errorf("it has %d channels, and may have 1 to %d", s.Channels, maxChannels)
	}
	if short < 64 || long < short || long > 8192 {
		return nil, errHeader
	}
	p := &parser{bitReader: bitReader{data: setup[7:]}, Setup: s}
	s.books = list(p, 8, p.codebook)
	list(p, 6, func() bool { return p.require(p.read(16) == 0) }) // transforms in time, of which there are none
	isOld := false
	s.floors = list(p, 6, func() floor {
		kind := p.read(16)
		isOld = isOld || kind == 0 && !p.failed && !p.ended
		p.require(kind == 1)
		return p.floor()
	})
	s.residues = list(p, 6, p.residue)
	s.mappings = list(p, 6, p.mapping)
	s.modes = list(p, 6, func() mode {
		block := p.bit()
		window, transform := p.read(16), p.read(16)
		p.require(window == 0 && transform == 0)
		return mode{block, p.index(8, len(s.mappings))}
	})
	switch {
	case isOld:
		return nil, errors.New("it is Vorbis from before 2002, with floor 0; encode it again")
	case !p.require(p.flag()):
		return nil, errHeader
	}
	s.blocks = [2]*transform{newTransform(short), newTransform(long)}
	return s, nil
}

func (p *parser) mapping() (m mapping) {
	p.require(p.read(16) == 0)
	submaps := 1
	if p.flag() {
		submaps += p.read(4)
	}
	if p.flag() {
		m.couplings = list(p, 8, func() [2]int {
			pair := [2]int{p.index(bitsFor(p.Channels-1), p.Channels), p.index(bitsFor(p.Channels-1), p.Channels)}
			p.require(pair[0] != pair[1])
			return pair
		})
	}
	p.require(p.read(2) == 0)
	m.submapOf = make([]int, p.Channels)
	for i := 0; submaps > 1 && i < p.Channels; i++ {
		m.submapOf[i] = p.index(4, submaps)
	}
	m.submaps = make([]struct{ floor, residue int }, submaps)
	for i := range m.submaps {
		p.read(8)
		m.submaps[i].floor, m.submaps[i].residue = p.index(8, len(p.floors)), p.index(8, len(p.residues))
	}
	return m
}
