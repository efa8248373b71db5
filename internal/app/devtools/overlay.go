//go:build !takt_release

package devtools

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/internal/app/ranking"
	"github.com/takt3d/takt/ui"
)

const (
	overlayWidth   = 400
	graphHeight    = 80
	graphFrames    = 190
	rowHeight      = 16
	columnWidth    = 58
	refreshSeconds = 0.5
	costRows       = 5 // of each table
)

var columns = [...]string{"system", "p50", "p99", "max"}

type overlay struct {
	recent    perf.Recent
	sortBy    int // a column
	refreshIn float64
	graph     graph
	showCosts bool
}

func ms(d time.Duration) float64 { return d.Seconds() * 1e3 }

func (o *overlay) sort() {
	slices.SortStableFunc(o.recent.Work, func(a, b perf.Times) int {
		if o.sortBy == 0 {
			return strings.Compare(a.Name, b.Name)
		}
		return cmp.Compare(b.Lengths[o.sortBy-1], a.Lengths[o.sortBy-1])
	})
}

// refresh fills the table: with the last seconds, or with the frame that the graph is paused on.
func (o *overlay) refresh(m *perf.Monitor) {
	if o.recent.Work == nil {
		o.sortBy = 2
	}
	if o.graph.paused {
		f := o.graph.chosenFrame()
		o.recent.Select(f.Start, f.Start+f.Took)
	} else {
		o.recent.Read(m.Recorder, 0, math.MaxInt64)
	}
	o.sort()
	o.refreshIn = refreshSeconds
}

func (o *overlay) show(w *ecs.World, u *ui.UI, t *Tools) {
	m := t.Monitor
	o.refreshIn -= w.Dt()
	if o.refreshIn <= 0 || len(o.recent.Work) == 0 && !o.graph.paused {
		o.refresh(m)
	}
	u.Panel("takt overlay", ui.Box{Anchor: ui.TopRight, Width: overlayWidth}, func() {
		o.headline(u)
		wasPaused := o.graph.paused
		if o.graph.show(u, m) {
			if !wasPaused {
				o.recent.Read(m.Recorder, 0, 0) // before the recorder drops the frame's spans
			}
			o.refreshIn = 0
		}
		if last := &m.Latest; last.Took > 0 {
			u.Styled(ui.Style{Color: red}, "Frame %d: %s took %.1f ms, bound by %s. %s took %.1f ms, usually %.1f.",
				last.Frame, last.Budget.Name(), ms(last.Took), string(last.Bound), last.Culprit.Label.Name(), ms(last.Culprit.Took), ms(last.Culprit.Usual))
		}
		if o.showCosts {
			showCosts(u, t.Costs)
		} else {
			o.table(u)
			u.Space(2)
			o.counters(u, m)
		}
		o.buttons(u, t)
	})
}

func (o *overlay) headline(u *ui.UI) {
	line, right := u.Reserve(rowHeight+4), ui.Style{Align: ui.AlignRight}
	if g := &o.graph; g.paused {
		u.TextIn(line, heading, "Frame %d", g.first+g.chosen)
		u.TextIn(line, right, "%.2f ms, of which ticks %.2f", ms(g.chosenFrame().Took), ms(g.chosenFrame().Ticks))
		return
	}
	times := o.recent.Frame.Lengths
	u.TextIn(line, heading, "Frame")
	u.TextIn(line, right, "p50 %.2f    p99 %.2f    max %.2f ms", ms(times[0]), ms(times[1]), ms(times[2]))
}

func (o *overlay) counters(u *ui.UI, m *perf.Monitor) {
	u.Columns(2, func() {
		for counter, value := range m.Recorder.Counters() {
			if o.graph.paused {
				value = o.graph.chosenFrame().Count(counter)
			}
			cell := u.Reserve(rowHeight - 3)
			cell.Width -= 8
			u.TextIn(cell, faint, counter.Name())
			countIn(u, cell, value)
		}
	})
}

func (o *overlay) buttons(u *ui.UI, t *Tools) {
	pause, costs := "Pause on worst", "Measure costs"
	if o.graph.paused {
		pause = "Resume"
	}
	if o.showCosts {
		costs = "Show times"
	}
	u.Columns(3, func() {
		if u.Button(pause) {
			o.recent.Read(t.Monitor.Recorder, 0, 0)
			o.graph.toggle()
			o.refreshIn = 0
		}
		if u.Button(costs) {
			o.showCosts = !o.showCosts
			t.WantsCosts = o.showCosts
		}
		if u.Button("Capture (F4)") {
			t.WantsCapture = true
		}
	})
}

func showCosts(u *ui.UI, tables []ranking.Table) {
	const otherParts, valueWidth, longestName = 260, 64, 30
	row := func(style ui.Style, name string, n int, value func(int) string) {
		line := u.Reserve(rowHeight)
		u.TextIn(line, style, "%s", shortened(name, longestName+(3-n)*10))
		style.Align = ui.AlignRight
		for i := n - 1; i >= 0; i-- {
			u.TextIn(line, style, "%s", value(i))
			line.Width -= valueWidth
		}
	}
	u.Scroll("costs", max(u.Screen().Height-otherParts, 3*rowHeight), func() {
		for _, t := range tables {
			if len(t.Rows) > 0 {
				row(ui.Style{Size: 12, Bold: true, Color: theme.Accent}, t.Title, len(t.Columns), func(i int) string { return t.Columns[i] })
			}
			for _, r := range t.Rows[:min(len(t.Rows), costRows)] {
				row(ui.Style{Size: 12}, r.Name, len(r.Values), func(i int) string { return ranking.Figure(r.Values[i]) })
			}
		}
	})
}

// shortened keeps the end of a name, where an entity's or a file's is.
func shortened(name string, most int) string {
	if runes := []rune(name); len(runes) > most {
		return "…" + string(runes[len(runes)-most+1:])
	}
	return name
}

// countIn draws a digit at a time, so that a number of a new length is not shaped, which would allocate.
func countIn(u *ui.UI, cell ui.Rect, value int64) {
	const digitWidth = 7.5
	for rest, place := max(value, -value), 0; ; rest, place = rest/10, place+1 {
		if place > 0 && place%3 == 0 {
			cell.Width -= digitWidth / 2 // between thousands
		}
		u.TextIn(cell, ui.Style{Align: ui.AlignRight}, "%d", rest%10)
		cell.Width -= digitWidth
		if rest < 10 {
			break
		}
	}
	if value < 0 {
		u.TextIn(cell, ui.Style{Align: ui.AlignRight}, "-")
	}
}

func cell(line ui.Rect, column int) (ui.Rect, ui.Style) {
	line.Width -= float64(len(columns)-1) * columnWidth
	if column == 0 {
		return line, ui.Style{}
	}
	return ui.Rect{X: line.X + line.Width + float64(column-1)*columnWidth, Y: line.Y, Width: columnWidth, Height: line.Height}, ui.Style{Align: ui.AlignRight}
}

func (o *overlay) table(u *ui.UI) {
	const scrollBar, otherParts = 12, 420
	header := u.Reserve(rowHeight + 4)
	header.Width -= scrollBar
	for column, name := range columns {
		area, style := cell(header, column)
		if u.Clicked(area) {
			o.sortBy, o.refreshIn = column, 0
		}
		style.Bold = true
		if column == o.sortBy {
			style.Color = theme.Accent
		}
		u.TextIn(area, style, name)
	}
	u.Scroll("systems", min(max(u.Screen().Height-otherParts, 3*rowHeight), 12*(rowHeight+theme.Gap)), func() {
		for _, r := range o.recent.Work {
			line := u.Reserve(rowHeight)
			line.Width = header.Width
			area, style := cell(line, 0)
			u.TextIn(area, ui.Style{Size: 11, Color: theme.Faint, Align: ui.AlignRight}, r.Category)
			u.TextIn(area, style, r.Name)
			for i, took := range r.Lengths {
				area, style = cell(line, i+1)
				u.TextIn(area, style, "%.2f", ms(took))
			}
		}
	})
}
