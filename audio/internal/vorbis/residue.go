package vorbis

import "slices"

// A residue is the fine detail of some channels' spectra. It comes in partitions, each refined by up to eight passes.
type residue struct {
	kind, begin, end, partition, classBook int
	books                                  [][8]int // by class and pass; -1 for none
}

// The kinds of residue that differ from 1, in which each vector fills the next few values of one channel.
const (
	strided     = 0 // a vector's values are spread over its partition
	interleaved = 2 // the channels are read as one, a value of each in turn
)

func (p *parser) residue() residue {
	res := residue{kind: p.index(16, 3), begin: p.read(24), end: p.read(24), partition: p.read(24) + 1}
	passes := make([]int, p.read(6)+1)
	res.classBook = p.index(8, len(p.books))
	p.require(!p.failed && p.books[res.classBook].dimensions > 0)
	for i := range passes {
		passes[i] = p.read(3)
		if p.flag() {
			passes[i] |= p.read(5) << 3
		}
	}
	res.books = make([][8]int, len(passes))
	for class := range res.books {
		for pass := range 8 {
			book := -1
			if passes[class]>>pass&1 == 1 {
				book = p.index(8, len(p.books))
				p.require(!p.failed && len(p.books[book].vectors) > 0)
			}
			res.books[class][pass] = book
		}
	}
	return res
}

// readResidue adds to spectra that are zero. A packet may end at any point, which leaves the detail so far.
func (d *Decoder) readResidue(res *residue, spectra [][]float32, wanted []bool) {
	if !slices.Contains(wanted, true) {
		return
	}
	if res.kind != interleaved {
		d.readPartitions(res, spectra, wanted)
		return
	}
	d.joined = append(d.joined[:0], make([]float32, len(spectra)*len(spectra[0]))...)
	d.readPartitions(res, [][]float32{d.joined}, []bool{true})
	for channel, spectrum := range spectra {
		for i := range spectrum {
			spectrum[i] = d.joined[i*len(spectra)+channel]
		}
	}
}

func (d *Decoder) readPartitions(res *residue, spectra [][]float32, wanted []bool) {
	r, classBook := &d.reader, &d.books[res.classBook]
	count := max(min(res.end, len(spectra[0]))-res.begin, 0) / res.partition
	d.classes = slices.Grow(d.classes[:0], count*len(spectra))[:count*len(spectra)]
	for pass := range 8 {
		for part := 0; part < count && !r.ended; part++ {
			// One code gives the classes of several partitions, as its digits.
			for channel := 0; pass == 0 && part%classBook.dimensions == 0 && channel < len(spectra); channel++ {
				if !wanted[channel] {
					continue
				}
				digits := classBook.entry(r)
				for k := part + classBook.dimensions - 1; k >= part; k-- {
					if k < count {
						d.classes[channel*count+k] = digits % len(res.books)
					}
					digits /= len(res.books)
				}
			}
			for channel, spectrum := range spectra {
				if !wanted[channel] || r.ended {
					continue
				}
				if book := res.books[d.classes[channel*count+part]][pass]; book >= 0 {
					d.books[book].addTo(spectrum[res.begin+part*res.partition:][:res.partition], r, res.kind == strided)
				}
			}
		}
	}
}

func (c *codebook) addTo(partition []float32, r *bitReader, isStrided bool) {
	vectors, stride, step := (len(partition)+c.dimensions-1)/c.dimensions, 1, c.dimensions
	if isStrided {
		vectors, stride, step = len(partition)/c.dimensions, len(partition)/c.dimensions, 1
	}
	for v := range vectors {
		entry := c.entry(r)
		if r.ended {
			return
		}
		for k, at := 0, v*step; k < c.dimensions && at < len(partition); k, at = k+1, at+stride {
			partition[at] += c.vectors[entry*c.dimensions+k]
		}
	}
}
