package tracefile

import (
	"slices"
	"testing"

	"github.com/takt3d/takt/geom"
)

// noisyRuns plays a recording 8 times on a machine whose speed differs from run to run, and which often stalls.
func noisyRuns(t *testing.T, rand *geom.Rand, cost func(system string, tick int) float64) *Runs {
	var runs Runs
	for range 8 {
		trace, speed := &Trace{Frames: make([]Span, 600)}, 1+0.25*rand.Float64()*rand.Float64()
		for _, name := range []string{"ai", "physics"} {
			l := Label{Category: "fixedUpdate", Name: name}
			for tick := range 600 {
				stall := 10 * float64(rand.IntN(20)/19)
				l.Lengths = append(l.Lengths, cost(name, tick)*(1+float64(tick/100))*speed*rand.Range(1, 1.3)+stall)
			}
			trace.Labels = append(trace.Labels, l)
		}
		if err := runs.Add(trace); err != nil {
			t.Fatal(err)
		}
	}
	return &runs
}

func TestComparingBuildsFindsWhatChangedAndNoMore(t *testing.T) {
	same := func(string, int) float64 { return 0.5 }
	for name, c := range map[string]struct {
		cost func(string, int) float64
		want []string
	}{
		"the same": {same, nil},
		"faster":   {func(string, int) float64 { return 0.3 }, nil},
		"slower":   {func(system string, _ int) float64 { return map[string]float64{"ai": 0.7, "physics": 0.5}[system] }, []string{"fixedUpdate ai"}},
		"spiking": {func(system string, tick int) float64 {
			if system == "physics" && tick%50 == 0 {
				return 3
			}
			return 0.5
		}, []string{"fixedUpdate physics"}},
	} {
		for seed := range uint64(25) {
			rand := geom.NewRand(seed)
			if got := Slower(Compare(noisyRuns(t, &rand, same), noisyRuns(t, &rand, c.cost))); !slices.Equal(got, c.want) {
				t.Errorf("%s, seed %d: %v", name, seed, got)
			}
		}
	}
}
