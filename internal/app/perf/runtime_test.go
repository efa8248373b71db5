package perf

import (
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"

	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/profile"
)

// A meeting holds two threads in a loop while it lists the goroutines.
type meeting struct {
	arrived, listed sync.WaitGroup
	goroutines      strings.Builder
}

func (m *meeting) Run(_, _, worker int) {
	m.arrived.Done()
	if m.arrived.Wait(); worker == 0 {
		_ = pprof.Lookup("goroutine").WriteTo(&m.goroutines, 1) // a Builder takes every write
		m.listed.Done()
	}
	m.listed.Wait()
}

func TestWorkersCarryTheLabelsOfTheirSystem(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	probe := Probe{Label: true}
	for _, name := range []string{"flock", "erode"} {
		var m meeting
		m.arrived.Add(2)
		m.listed.Add(1)
		label := profile.NewLabel("fixedUpdate", name)
		probe.Enter(label)
		pool.For(2, 2, 1, &m)
		probe.Exit(label)
		if n := strings.Count(m.goroutines.String(), `"system":"`+name+`"`); n != 2 {
			t.Errorf("%d goroutines are labelled %s, want 2:\n%s", n, name, &m.goroutines)
		}
	}
}
