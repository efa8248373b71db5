package vorbis

import (
	"math"
	"slices"
)

// A floor is the outline of a spectrum in decibels, as straight lines between points.
type floor struct {
	partitions []floorClass
	multiplier int
	xs         []int
	neighbours [][2]int // of each point: the earlier ones that are nearest below and above it
	order      []int    // of the points by x
}

type floorClass struct {
	points, subclassBits, masterBook int
	books                            [8]int // by subclass; -1 for a value of 0
}

const maxFloorPoints = 65

func (p *parser) floor() (f floor) {
	classOf, count := make([]int, p.read(5)), 0
	for i := range classOf {
		classOf[i] = p.read(4)
		count = max(count, classOf[i]+1)
	}
	classes := make([]floorClass, count)
	for i := range classes {
		c := &classes[i]
		c.points, c.subclassBits = p.read(3)+1, p.read(2)
		if c.subclassBits > 0 {
			c.masterBook = p.index(8, len(p.books))
		}
		for k := range 1 << c.subclassBits {
			c.books[k] = p.index(8, len(p.books)+1) - 1
		}
	}
	f.multiplier = p.read(2) + 1
	width := p.read(4)
	f.xs, f.neighbours, f.order = []int{0, 1 << width}, make([][2]int, 2), []int{0, 1}
	for _, class := range classOf {
		f.partitions = append(f.partitions, classes[class])
		for range classes[class].points {
			x := p.read(width)
			at, taken := slices.BinarySearchFunc(f.order, x, func(point, x int) int { return f.xs[point] - x })
			if !p.require(!taken && len(f.xs) < maxFloorPoints) {
				return f
			}
			f.neighbours = append(f.neighbours, [2]int{f.order[at-1], f.order[at]})
			f.order, f.xs = slices.Insert(f.order, at, len(f.xs)), append(f.xs, x)
		}
	}
	return f
}

// curve is a floor in one packet.
type curve struct {
	ys   [maxFloorPoints]int
	used [maxFloorPoints]bool // the others lie on the line between their neighbours
}

// read is false for a channel that is silent in this packet.
func (f *floor) read(r *bitReader, books []codebook, c *curve) bool {
	if !r.flag() {
		return false
	}
	levels := [...]int{256, 128, 86, 64}[f.multiplier-1]
	ys := append(c.ys[:0], r.read(bitsFor(levels-1)), r.read(bitsFor(levels-1)))
	for _, class := range f.partitions {
		subclasses := 0
		if class.subclassBits > 0 {
			subclasses = books[class.masterBook].entry(r)
		}
		for range class.points {
			y := 0
			if book := class.books[subclasses&(1<<class.subclassBits-1)]; book >= 0 {
				y = books[book].entry(r)
			}
			ys, subclasses = append(ys, y), subclasses>>class.subclassBits
		}
	}
	// Each value is how far its point is from the line, by turns below and above while there is room on both sides.
	c.used[0], c.used[1] = true, true
	for i := 2; i < len(ys); i++ {
		low, high := f.neighbours[i][0], f.neighbours[i][1]
		value, line := ys[i], ys[low]+(ys[high]-ys[low])*(f.xs[i]-f.xs[low])/(f.xs[high]-f.xs[low])
		c.used[i] = value != 0
		c.used[low], c.used[high] = c.used[low] || value != 0, c.used[high] || value != 0
		switch above := levels - line; {
		case value == 0:
			ys[i] = line
		case value < 2*min(above, line):
			ys[i] = line + (value>>1 ^ -(value & 1))
		case above > line:
			ys[i] = value
		default:
			ys[i] = levels - 1 - value
		}
		ys[i] = min(max(ys[i], 0), 255)
	}
	return !r.ended
}

// amplitudes runs from -140 dB to 0 in equal steps.
var amplitudes = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(math.Pow(10, float64(i-255)*7/256))
	}
	return table
}()

// shape multiplies a spectrum by the curve.
func (f *floor) shape(spectrum []float32, c *curve) {
	x0, y0 := 0, min(c.ys[0]*f.multiplier, 255)
	for _, point := range f.order[1:] {
		if !c.used[point] {
			continue
		}
		x1, y1 := f.xs[point], min(c.ys[point]*f.multiplier, 255)
		for x := x0; x < min(x1, len(spectrum)); x++ {
			spectrum[x] *= amplitudes[y0+(y1-y0)*(x-x0)/(x1-x0)]
		}
		x0, y0 = x1, y1
	}
	for x := x0; x < len(spectrum); x++ {
		spectrum[x] *= amplitudes[y0]
	}
}
