package loop

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/render"
	"github.com/takt3d/takt/systems"
)

const (
	// costsInterval is the frames between the looks of --costs.
	costsInterval = 120
	printedRows   = 8
)

// updateCosts runs after each frame.
func (l *Loop) updateCosts() {
	p := &l.Profiling
	if l.Frames == warmupFrames && (p.costs || p.limited(perf.MemoryCounter)) {
		p.ledger.LookAtMemory(l.World)
	}
	if l.Frames == warmupFrames-1 && !p.allocs {
		p.probe.Restart() // a budget is for the frames after these
	}
	if p.costs && l.Frames%costsInterval == costsInterval-1 {
		l.lookAtCosts()
	}
	if l.Tools.WantsCosts {
		l.Tools.WantsCosts = false
		l.measureCostsNow()
	}
}

func (l *Loop) lookAtCosts() {
	var drawn *render.Costs
	if l.drawn {
		screen := ecs.Resource[systems.Screen](l.World)
		costs, err := l.Display.Renderer.Survey(systems.DrawList(l.World), screen.PixelWidth, screen.PixelHeight)
		l.Fail(err)
		drawn = &costs
	}
	l.Profiling.ledger.Look(l.World, drawn)
}

// measureCostsNow is for the overlay and the page, which show one frame's costs, unless --costs is adding them up.
func (l *Loop) measureCostsNow() {
	if !l.Profiling.costs {
		l.Profiling.ledger.Forget()
	}
	l.lookAtCosts()
	l.Profiling.ledger.LookAtMemory(l.World)
	l.Tools.Costs = l.Profiling.ledger.Tables()
}

// finishCosts takes a last look, if --costs or a broken budget calls for one.
func (l *Loop) finishCosts() {
	p := &l.Profiling
	if p.limited(perf.MemoryCounter) {
		l.noteLastMemory()
	}
	if p.costs || slices.ContainsFunc(p.limits, func(limit NamedLimit) bool { return l.breaks(limit) && len(limit.tables()) > 0 }) {
		l.measureCostsNow()
	}
}

func (l *Loop) printCosts(w io.Writer) {
	for _, table := range l.Tools.Costs {
		table.Print(w, printedRows)
	}
}

// costliest names the top of a table, for a broken budget.
func costliest(table ranking.Table, column string) string {
	at := slices.Index(table.Columns, column)
	if at < 0 || len(table.Rows) == 0 {
		return ""
	}
	rows := slices.Clone(table.Rows)
	if at > 0 {
		for i := range rows {
			rows[i].Values = rows[i].Values[at:]
		}
		(&ranking.Table{Rows: rows}).Rank()
	}
	var names []string
	for _, row := range rows[:min(len(rows), 3)] {
		names = append(names, fmt.Sprintf("%s (%s %s)", ranking.Printable(row.Name), ranking.Figure(row.Values[0]), column))
	}
	return fmt.Sprintf("\n  %s: %s", table.Title, strings.Join(names, "; "))
}
