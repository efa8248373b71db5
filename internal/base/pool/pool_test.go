package pool

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

type jobFunc func(lo, hi, worker int)

func (f jobFunc) Run(lo, hi, worker int) { f(lo, hi, worker) }

func TestEveryItemRunsOnceOnAnExclusiveWorker(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for round := range 400 {
		workers, n, grain := 1+round%9, round*7%500, round%11
		seen := make([]int, n)
		var inside [MaxWorkers]atomic.Int32
		For(workers, n, grain, jobFunc(func(lo, hi, worker int) {
			if worker >= workers || inside[worker].Add(1) != 1 {
				t.Errorf("worker %d of %d is out of range or in use", worker, workers)
			}
			for i := lo; i < hi; i++ {
				seen[i]++
			}
			runtime.Gosched()
			inside[worker].Add(-1)
		}))
		for i, count := range seen {
			if count != 1 {
				t.Fatalf("item %d of %d ran %d times", i, n, count)
			}
		}
	}
}

func TestNestedAndConcurrentLoopsFinish(t *testing.T) {
	var total atomic.Int64
	inner := jobFunc(func(lo, hi, _ int) { total.Add(int64(hi - lo)) })
	outer := jobFunc(func(lo, hi, _ int) {
		for range hi - lo {
			For(4, 10, 1, inner)
		}
	})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { For(4, 100, 1, outer) })
	}
	group.Wait()
	if total.Load() != 4000 {
		t.Fatalf("ran %d items, want 4000", total.Load())
	}
}

func TestPanicReachesTheCallerAndFreesThePool(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var report strings.Builder
	stderr = &report
	defer func() {
		if !strings.Contains(report.String(), "FreesThePool.func") {
			t.Errorf("the report lacks the job's stack: %s", &report)
		}
		if r := recover(); r != "broken" {
			t.Errorf("recovered %v", r)
		}
		if shared.holders.Load() != 0 {
			t.Error("the pool is still held")
		}
	}()
	For(2, 100, 1, jobFunc(func(_, hi, _ int) {
		if hi == 100 {
			panic("broken")
		}
	}))
}

func TestIdleWorkersPark(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	For(4, 100, 1, jobFunc(func(_, _, _ int) {}))
	for id := 1; id <= shared.started; id++ {
		for !shared.slots[id].parked.Load() { // the test's timeout reports a worker that never parks
			runtime.Gosched()
		}
	}
}

func TestLoopsDoNotAllocate(t *testing.T) {
	team := Acquire(2)
	defer team.Release()
	var job Job = jobFunc(func(_, _, _ int) {})
	if n := testing.AllocsPerRun(100, func() { team.For(100, 1, job) }); n != 0 {
		t.Fatalf("%v allocations a loop", n)
	}
}

func BenchmarkBarrier(b *testing.B) {
	team := Acquire(2)
	defer team.Release()
	for b.Loop() {
		team.For(4, 1, jobFunc(func(_, _, _ int) {}))
	}
}
