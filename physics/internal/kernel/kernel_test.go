package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/takt3d/takt/physics/internal/layout"
)

func floats[T any](records []T) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&records[0])), len(records)*int(unsafe.Sizeof(records[0]))/4)
}

type fixture struct {
	args   layout.Args
	links  []layout.Links
	lanes  []layout.Lane
	tables [][]float32
}

// newFixture fills every table from draw, and links n items that share no record.
func newFixture(class layout.Class, n int, draw func() float32) *fixture {
	batches, slots := (n+layout.Width-1)/layout.Width, layout.FirstSlot+2*n
	f := &fixture{links: make([]layout.Links, batches), lanes: make([]layout.Lane, batches*Lanes(class))}
	f.args = layout.Args{
		Bodies: make([]layout.Body, slots), Inertias: make([]layout.Inertia, slots), Places: make([]layout.Place, slots),
		Masses: make([]layout.Mass, n), Manifolds: make([]layout.Manifold, n), Joints: make([]layout.Joint, n), Drives: make([]layout.Drive, n),
		Belts: make([]layout.Belt, n),
	}
	a := &f.args
	f.tables = [][]float32{
		floats(a.Bodies[layout.Ground:]), floats(a.Inertias), floats(a.Places), floats(a.Masses), floats(a.Manifolds),
		floats(a.Joints), floats(a.Drives), floats(a.Belts), floats(unsafe.Slice(&a.Uniforms, 1)), floats(f.lanes),
	}
	for _, table := range f.tables {
		for i := range table {
			table[i] = draw()
		}
	}
	for i := range batches * layout.Width {
		l, at, item := &f.links[i/layout.Width], i%layout.Width, int32(min(i, n-1))
		l.A[at], l.B[at] = layout.FirstSlot+2*item, layout.FirstSlot+2*item+1
		l.WriteA[at], l.WriteB[at] = l.A[at], l.B[at]
		l.Record[at], l.Drive[at] = int32(n)-1-item, item
		if item%3 == 0 && class != layout.Bodies {
			l.A[at], l.WriteA[at] = layout.Ground, item%layout.Scrap
		}
		if i >= n {
			for field := range Lanes(class) {
				lane := &f.lanes[i/layout.Width*Lanes(class)+field]
				lane[at] = lane[at-1]
			}
		}
	}
	return f
}

func TestVectorAndPortableKernelsGiveTheSameBits(t *testing.T) {
	if active == &portable {
		t.Skip("this build has no vector kernels")
	}
	awkward := []float32{0, float32(math.Copysign(0, -1)), 1, -1, 1e8, -1e8, 1e-40, 1e30, float32(math.Inf(1)), float32(math.NaN())}
	for class := range layout.Classes {
		for stage, reference := range portable[class].stages {
			for seed := uint64(0); reference != nil && seed < 40; seed++ {
				n := 1 + int(seed)
				build := func() *fixture {
					random := rand.New(rand.NewPCG(seed, 1))
					return newFixture(class, n, func() float32 {
						if seed%2 == 1 && random.IntN(40) == 0 {
							return awkward[random.IntN(len(awkward))]
						}
						return float32(random.NormFloat64())
					})
				}
				want, got := build(), build()
				reference(&want.args, want.links, want.lanes, n)
				Run(class, layout.Stage(stage), &got.args, got.links, got.lanes, n)
				for table := range want.tables {
					for i, w := range want.tables[table] {
						item := i/layout.Width/Lanes(class)*layout.Width + i%layout.Width
						if table == len(want.tables)-1 && item >= n {
							continue // an unused lane
						}
						if g := got.tables[table][i]; math.Float32bits(g) != math.Float32bits(w) && (g == g || w == w) {
							t.Fatalf("class %d stage %d seed %d: table %d word %d is %v, want %v", class, stage, seed, table, i, g, w)
						}
					}
				}
			}
		}
	}
}

func TestEveryBackEndAddsInTheSameOrder(t *testing.T) {
	// Relax sums a manifold's impulses; with no mass it leaves them as they are.
	for _, s := range []*set{&portable, active} {
		f := newFixture(layout.Contact4, 1, func() float32 { return 0 })
		f.args.WarmScale, f.args.Tally = 1, 1
		for i, impulse := range []float32{1e8, 3, 3, 3} {
			f.args.Manifolds[0].States[i].Impulse = impulse
		}
		for _, stage := range []layout.Stage{layout.Prepare, layout.Relax, layout.Store} {
			s[layout.Contact4].stages[stage](&f.args, f.links, f.lanes, 1)
		}
		if got := f.args.Manifolds[0].StepImpulse; got != 1e8 { // in pairs it would be 1e8 + 8
			t.Errorf("the sum is %.0f, want 1e8: left to right, each 3 is rounded away", got)
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	const n = 256
	for class := range layout.Classes {
		for stage, function := range active[class].stages {
			if function == nil {
				continue
			}
			b.Run(fmt.Sprintf("class%d/stage%d", class, stage), func(b *testing.B) {
				f := newFixture(class, n, func() float32 { return 0 })
				for b.Loop() {
					function(&f.args, f.links, f.lanes, n)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/item")
			})
		}
	}
}
