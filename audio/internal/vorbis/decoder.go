package vorbis

import "slices"

// Decoder takes a stream's audio packets in order. It allocates nothing after the first few.
type Decoder struct {
	*Setup
	reader bitReader
	// By channel. Tails are the second halves of the previous block, which the next one overlaps.
	spectra, tails, out [][]float32
	curves              [maxChannels]curve

	block, joined []float32
	work          []complex128
	classes       []int
}

// NewDecoder returns a decoder at the start of the stream.
func (s *Setup) NewDecoder() *Decoder {
	long := s.blocks[1].size
	d := &Decoder{Setup: s, block: make([]float32, long), work: make([]complex128, long/4)}
	for range s.Channels {
		d.spectra, d.tails, d.out = append(d.spectra, make([]float32, long/2)), append(d.tails, nil), append(d.out, nil)
	}
	return d
}

// Decode returns each channel's next samples, which are good until the next call. The first packet gives
// none, nor does one that is not audio. Damage gives wrong sound, and never an error.
func (d *Decoder) Decode(packet []byte) [][]float32 {
	r := &d.reader
	*r = bitReader{data: packet}
	for channel := range d.out {
		d.out[channel] = d.out[channel][:0]
	}
	isHeader, number := r.flag(), r.read(bitsFor(len(d.modes)-1))
	if isHeader || number >= len(d.modes) {
		return d.out
	}
	mode := d.modes[number]
	r.read(2 * mode.block) // the sizes of its neighbours, which their own packets tell
	if r.ended {
		return d.out
	}
	t := d.blocks[mode.block]
	d.readSpectra(&d.mappings[mode.mapping], t.size/2)
	for channel, spectrum := range d.spectra {
		t.run(d.block, spectrum, d.work)
		d.overlap(channel, d.block[:t.size/2])
		d.tails[channel] = append(d.tails[channel][:0], d.block[t.size/2:t.size]...)
	}
	return d.out
}

func (d *Decoder) readSpectra(m *mapping, size int) {
	var sounds [maxChannels]bool
	floorOf := func(channel int) *floor { return &d.floors[m.submaps[m.submapOf[channel]].floor] }
	for channel := range d.spectra {
		d.spectra[channel] = d.spectra[channel][:size]
		clear(d.spectra[channel])
		sounds[channel] = floorOf(channel).read(&d.reader, d.books, &d.curves[channel])
	}
	coded := sounds
	for _, pair := range m.couplings {
		either := coded[pair[0]] || coded[pair[1]]
		coded[pair[0]], coded[pair[1]] = either, either
	}
	for i, submap := range m.submaps {
		spectra, wanted := make([][]float32, 0, maxChannels), make([]bool, 0, maxChannels)
		for channel, of := range m.submapOf {
			if of == i {
				spectra, wanted = append(spectra, d.spectra[channel]), append(wanted, coded[channel])
			}
		}
		d.readResidue(&d.residues[submap.residue], spectra, wanted)
	}
	for _, pair := range slices.Backward(m.couplings) {
		uncouple(d.spectra[pair[0]], d.spectra[pair[1]])
	}
	for channel, spectrum := range d.spectra {
		if sounds[channel] {
			floorOf(channel).shape(spectrum, &d.curves[channel])
		} else {
			clear(spectrum)
		}
	}
}

// uncouple turns the larger of two channels, and their signed difference, back into the two.
func uncouple(magnitudes, angles []float32) {
	for i, larger := range magnitudes {
		gap := max(angles[i], -angles[i])
		if larger > 0 {
			gap = -gap
		}
		if angles[i] > 0 {
			angles[i] = larger + gap
		} else {
			magnitudes[i], angles[i] = larger+gap, larger
		}
	}
}

// overlap gives the samples from the middle of the previous block to the middle of this one. They
// cross-fade over the half of the shorter, and the longer goes on alone to either side.
func (d *Decoder) overlap(channel int, head []float32) {
	tail := d.tails[channel]
	if len(tail) == 0 {
		return
	}
	slope := d.blocks[0].slope
	if min(len(tail), len(head)) > len(slope) {
		slope = d.blocks[1].slope
	}
	n := len(slope)
	out := append(d.out[channel], tail[:(len(tail)-n)/2]...)
	tail, head = tail[(len(tail)-n)/2:], head[(len(head)-n)/2:]
	for i, rise := range slope {
		out = append(out, tail[i]*slope[n-1-i]+head[i]*rise)
	}
	d.out[channel] = append(out, head[n:]...)
}
