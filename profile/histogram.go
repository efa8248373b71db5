package profile

import (
	"math/bits"
	"time"
)

// Stats summarises a set of durations. Count, Mean and Max are exact; the
// percentiles are within 1%.
type Stats struct {
	Count               int64
	Mean, P50, P99, Max time.Duration
}

const (
	subBits  = 6 // 64 buckets to each doubling
	doubling = 1 << subBits
	buckets  = doubling * 36 // reaches over half an hour
)

// histogram counts durations in buckets of equal relative width.
type histogram struct {
	counts        [buckets]uint32
	count         int64
	sum, min, max time.Duration
}

func (h *histogram) add(d time.Duration) {
	d = max(d, 0)
	shift := max(bits.Len64(uint64(d))-subBits-1, 0)
	h.counts[min(shift*doubling+int(d>>shift), buckets-1)]++
	if h.count == 0 || d < h.min {
		h.min = d
	}
	h.count, h.sum, h.max = h.count+1, h.sum+d, max(h.max, d)
}

// percentile returns the middle of the bucket that holds the nearest rank.
func (h *histogram) percentile(percent int64) time.Duration {
	rank := (h.count*percent + 99) / 100
	if rank >= h.count {
		return h.max
	}
	for bucket, n := range h.counts {
		rank -= int64(n)
		if rank <= 0 {
			shift := max(bucket/doubling-1, 0)
			middle := time.Duration(bucket-shift*doubling)<<shift + time.Duration(1)<<shift/2
			return min(max(middle, h.min), h.max)
		}
	}
	return h.max
}

func (h *histogram) merge(other *histogram) {
	if other == nil || other.count == 0 {
		return
	}
	for i, n := range &other.counts {
		h.counts[i] += n
	}
	h.count, h.sum, h.min, h.max = h.count+other.count, h.sum+other.sum, min(h.min, other.min), max(h.max, other.max)
}

// histograms are by Label.
type histograms []*histogram

func (all histograms) find(label Label) *histogram {
	if int(label) < len(all) {
		return all[label]
	}
	return nil
}

func (all *histograms) of(label Label) *histogram {
	if int(label) >= len(*all) || (*all)[label] == nil {
		all.grow(label)
	}
	return (*all)[label]
}

func (all *histograms) grow(label Label) {
	*all = append(*all, make(histograms, max(int(label)+1-len(*all), 0))...)
	(*all)[label] = new(histogram)
}

func (h *histogram) stats() Stats {
	if h == nil || h.count == 0 {
		return Stats{}
	}
	return Stats{h.count, h.sum / time.Duration(h.count), h.percentile(50), h.percentile(99), h.max}
}
