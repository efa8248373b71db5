package perf

import (
	"context"
	"runtime"
	"runtime/metrics"
	"runtime/pprof"
	"time"

	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/profile"
)

var (
	pauseCounter  = profile.NewCounter("collector pause µs")
	assistCounter = profile.NewCounter("collector assist µs")
)

// Collector samples the garbage collector once a frame, without stopping the world.
type Collector struct {
	// Exact counts each allocation from BeginFrame on, which stops the world twice a frame.
	Exact bool

	samples       [6]metrics.Sample
	allocs, bytes uint64
	pause, assist float64
	stats         runtime.MemStats
}

// BeginFrame leaves what has been allocated between frames out of an exact count.
func (c *Collector) BeginFrame() {
	if c.Exact {
		runtime.ReadMemStats(&c.stats)
		c.allocs, c.bytes = c.stats.Mallocs, c.stats.TotalAlloc
	}
}

// Sample sets the counters, and returns the time that the collector has taken from the program since the
// last call. The runtime counts allocations a block at a time, and time as each collection ends.
func (c *Collector) Sample(r *profile.Recorder) time.Duration {
	if c.samples[0].Name == "" {
		c.samples = [...]metrics.Sample{
			{Name: "/gc/heap/allocs:objects"}, {Name: "/cpu/classes/gc/pause:cpu-seconds"},
			{Name: "/cpu/classes/gc/mark/assist:cpu-seconds"}, {Name: "/sched/gomaxprocs:threads"},
			{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"},
		}
	}
	metrics.Read(c.samples[:])
	allocs, pause, assist := c.samples[0].Value.Uint64(), c.samples[1].Value.Float64(), c.samples[2].Value.Float64()
	paused := time.Duration((pause - c.pause) * 1e9 / float64(c.samples[3].Value.Uint64()))
	assisted := time.Duration((assist - c.assist) * 1e9)
	bytes := c.samples[4].Value.Uint64()
	if c.Exact {
		runtime.ReadMemStats(&c.stats)
		allocs, bytes = c.stats.Mallocs, c.stats.TotalAlloc
	}
	r.Set(AllocsCounter, int64(allocs-c.allocs))
	r.Set(AllocatedCounter, int64(bytes-c.bytes))
	r.Set(MemoryCounter, int64(c.samples[5].Value.Uint64()))
	r.Set(pauseCounter, paused.Microseconds())
	r.Set(assistCounter, assisted.Microseconds())
	c.allocs, c.bytes, c.pause, c.assist = allocs, bytes, pause, assist
	return paused + assisted
}

// Allocations is what the heap gave out during the calls of one system, on any goroutine.
type Allocations struct {
	Calls   uint64 `json:"calls"`
	Objects uint64 `json:"objects"`
	Bytes   uint64 `json:"bytes"`
}

// Probe labels systems for the CPU profiler, and counts their allocations.
type Probe struct {
	Label, Count bool

	systems map[profile.Label]*probed
	running []running // a frame system may run ticks
	stats   runtime.MemStats
}

type probed struct {
	Allocations
	label func() // puts the system's pprof labels on the calling goroutine
}

var noLabel = func() { pprof.SetGoroutineLabels(context.Background()) }

func applyLabel(label *func()) {
	(*label)()
	pool.Tag(label)
}

type running struct {
	*probed
	objects, bytes uint64
}

// Enter is called as a system starts.
func (p *Probe) Enter(label profile.Label) {
	s := p.systems[label]
	if s == nil {
		if p.systems == nil {
			p.systems = map[profile.Label]*probed{}
		}
		labels := pprof.WithLabels(context.Background(), pprof.Labels("stage", label.Category(), "system", label.Name()))
		s = &probed{label: func() { pprof.SetGoroutineLabels(labels) }}
		p.systems[label] = s
	}
	p.running = append(p.running, running{probed: s})
	if p.Label {
		applyLabel(&s.label)
	}
	if top := &p.running[len(p.running)-1]; p.Count {
		runtime.ReadMemStats(&p.stats)
		top.objects, top.bytes = p.stats.Mallocs, p.stats.TotalAlloc
	}
}

// Exit is called as it ends.
func (p *Probe) Exit(profile.Label) {
	s := p.running[len(p.running)-1]
	p.running = p.running[:len(p.running)-1]
	if p.Count {
		runtime.ReadMemStats(&p.stats)
		s.Calls, s.Objects, s.Bytes = s.Calls+1, s.Objects+p.stats.Mallocs-s.objects, s.Bytes+p.stats.TotalAlloc-s.bytes
	}
	if outer := &noLabel; p.Label {
		if n := len(p.running); n > 0 {
			outer = &p.running[n-1].label
		}
		applyLabel(outer)
	}
}

// Restart forgets what has been counted.
func (p *Probe) Restart() {
	for _, s := range p.systems {
		s.Allocations = Allocations{}
	}
}

// Allocations returns a system's count, or nil if there is none.
func (p *Probe) Allocations(label profile.Label) *Allocations {
	if s := p.systems[label]; s != nil && p.Count {
		return &s.Allocations
	}
	return nil
}
