//go:build !takt_release && !js

package loop

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"net/netip"
	"slices"

	"github.com/takt3d/takt/internal/app/livepage"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/app/ranking"
)

const (
	followedFrames = 300
	// followerPatience is the frames after a request for which the page is taken to be open.
	followerPatience = 600
)

// follower is the page of --live.
type follower struct {
	address  netip.AddrPort
	recent   perf.Recent
	openTill int // the frame
}

func (f *follower) define(s *flag.FlagSet) {
	s.Func("live", "serve a page that follows the game, to this machine only, on `PORT`; 0 picks one", func(text string) (err error) {
		f.address, err = livepage.ParseAddress(text)
		return err
	})
}

func (f *follower) isOpen(frame int) bool { return frame < f.openTill }

func (l *Loop) startFollower() error {
	f := &l.Profiling.follower
	if !f.address.IsValid() {
		return nil
	}
	server, err := livepage.Listen(f.address)
	if err != nil {
		return fmt.Errorf("--live: %w; try another port, or 0", err)
	}
	fmt.Fprintln(l.Stderr, "follow the game at", server.URL)
	state := l.followedState
	l.OnStop = append(l.OnStop, server.Close)
	l.AfterFrame = append(l.AfterFrame, func() error {
		server.Answer(state)
		return nil
	})
	return nil
}

func (l *Loop) followedState(measure bool) livepage.State {
	p, f := &l.Profiling, &l.Profiling.follower
	if measure {
		l.measureCostsNow()
	}
	m := p.Monitor
	f.openTill = l.Frames + followerPatience
	s := livepage.State{Title: l.Config.Title, Frame: m.Frames, Tick: l.World.Tick(), BudgetMs: ms(m.Budgets[0].Limit), Costs: l.Tools.Costs}
	for n := max(m.Frames-followedFrames, 0); n < m.Frames; n++ {
		frame := m.Frame(n)
		s.Frames = append(s.Frames, [3]float64{ms(frame.Took), ms(frame.Ticks), ms(frame.GPU)})
	}
	offences := l.offences()
	for _, o := range offences[:min(len(offences), 5)] {
		s.Overruns = append(s.Overruns, fmt.Sprintf("%d of %d frames, at worst %s", o.Count, m.Frames, o.Worst))
	}
	f.recent.Read(l.Recorder, 0, math.MaxInt64)
	systems := ranking.Table{Title: "milliseconds, lately", Columns: []string{"p50", "p99", "max"}}
	for _, t := range append(f.recent.Work, f.recent.Frame) {
		systems.Rows = append(systems.Rows, ranking.Row{Name: t.Category + " " + t.Name, Values: []float64{ms(t.Lengths[0]), ms(t.Lengths[1]), ms(t.Lengths[2])}})
	}
	slices.SortStableFunc(systems.Rows, func(a, b ranking.Row) int { return cmp.Compare(b.Values[1], a.Values[1]) })
	s.Tables = []ranking.Table{systems, m.Counters()}
	return s
}
