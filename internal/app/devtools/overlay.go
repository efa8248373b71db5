package devtools

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/perf"
	"github.com/takt3d/takt/profile"
	"github.com/takt3d/takt/ui"
)

const (
	overlayWidth   = 400
	graphHeight    = 80
	graphFrames    = 190
	rowHeight      = 16
	columnWidth    = 58
	refreshSeconds = 0.5
	lengthBits     = 40 // of a packed span; 18 minutes
)

var columns = [...]string{"system", "p50", "p99", "max"}

type overlay struct {
	rows      []row
	frame     row
	sortBy    int // a column
	refreshIn float64
	spans     []profile.Record
	packed    []uint64
}

// row is the times of one label over the last seconds.
type row struct {
	name, category string
	times          [3]time.Duration // p50, p99 and max
}

func ms(d time.Duration) float64 { return d.Seconds() * 1e3 }

func (o *overlay) refresh(r *profile.Recorder) {
	if o.spans == nil {
		const kept = 2 << 14
		o.spans, o.packed, o.rows, o.sortBy = make([]profile.Record, 0, kept), make([]uint64, 0, kept), make([]row, 0, 256), 2
	}
	var main, gpu uint64
	o.spans, o.packed, o.rows = r.Read(r.Read(o.spans[:0], 0, &main), profile.GPUTrack, &gpu), o.packed[:0], o.rows[:0]
	for _, s := range o.spans {
		o.packed = append(o.packed, uint64(s.Label)<<lengthBits|uint64(min(s.End-s.Start, 1<<lengthBits-1)))
	}
	slices.Sort(o.packed)
	for rest := o.packed; len(rest) > 0; {
		label := profile.Label(rest[0] >> lengthBits)
		n, _ := slices.BinarySearch(rest, uint64(label+1)<<lengthBits)
		next := row{name: label.Name(), category: label.Category()}
		for i, percent := range [...]int{50, 99, 100} {
			next.times[i] = time.Duration(rest[(n*percent+99)/100-1] & (1<<lengthBits - 1))
		}
		switch rest = rest[n:]; {
		case label == perf.FrameLabel:
			o.frame = next
		case next.category != "loop" && next.category != "stage" && next.category != "setup" && next.category != "physics worker":
			o.rows = append(o.rows, next)
		}
	}
	slices.SortStableFunc(o.rows, func(a, b row) int {
		if o.sortBy == 0 {
			return strings.Compare(a.name, b.name)
		}
		return cmp.Compare(b.times[o.sortBy-1], a.times[o.sortBy-1])
	})
}

func (o *overlay) show(w *ecs.World, u *ui.UI, t *Tools) {
	m := t.Monitor
	o.refreshIn -= w.Dt()
	if o.refreshIn <= 0 || len(o.rows) == 0 {
		o.refresh(m.Recorder)
		o.refreshIn = refreshSeconds
	}
	u.Panel("takt overlay", ui.Box{Anchor: ui.TopRight, Width: overlayWidth}, func() {
		line := u.Reserve(rowHeight + 4)
		u.TextIn(line, heading, "Frame")
		u.TextIn(line, ui.Style{Align: ui.AlignRight}, "p50 %.2f    p99 %.2f    max %.2f ms",
			ms(o.frame.times[0]), ms(o.frame.times[1]), ms(o.frame.times[2]))
		graph(u, m)
		if last := &m.Latest; last.Took > 0 {
			u.Styled(ui.Style{Color: red}, "Frame %d: %s took %.1f ms, bound by %s. %s took %.1f ms, usually %.1f.",
				last.Frame, last.Budget.Name(), ms(last.Took), string(last.Bound), last.Culprit.Label.Name(), ms(last.Culprit.Took), ms(last.Culprit.Usual))
		}
		o.table(u)
		u.Space(2)
		u.Columns(2, func() {
			for counter, value := range m.Recorder.Counters() {
				cell := u.Reserve(rowHeight - 3)
				cell.Width -= 8
				u.TextIn(cell, faint, counter.Name())
				countIn(u, cell, value)
			}
		})
		if u.Button("Capture the last seconds (F4)") {
			t.WantsCapture = true
		}
	})
}

// countIn draws a digit at a time, so that a number of a new length is not shaped, which would allocate.
func countIn(u *ui.UI, cell ui.Rect, value int64) {
	const digitWidth = 7.5
	for rest := max(value, -value); ; rest /= 10 {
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

func graph(u *ui.UI, m *perf.Monitor) {
	area, budget := u.Reserve(graphHeight), m.Budgets[0].Limit
	height := func(d time.Duration) float64 { return min(area.Height*float64(d)/float64(2*budget), area.Height) }
	u.Fill(area, theme.Control.WithAlpha(0.5), 4)
	for n, width := max(m.Frames-graphFrames, 0), area.Width/graphFrames; n < m.Frames; n++ {
		f, x, color := m.Frame(n), area.X+area.Width-float64(m.Frames-n)*width, green
		if f.Took > budget {
			color = red
		}
		whole, ticks := max(height(f.Took), 1), height(f.Ticks)
		u.Fill(ui.Rect{X: x, Y: area.Y + area.Height - whole, Width: width, Height: whole}, color, 0)
		if f.Took <= budget {
			u.Fill(ui.Rect{X: x, Y: area.Y + area.Height - ticks, Width: width, Height: ticks}, blue, 0)
		}
	}
	u.Fill(ui.Rect{X: area.X, Y: area.Y + area.Height/2, Width: area.Width, Height: 1}, theme.Accent, 0)
	u.TextIn(ui.Rect{X: area.X + 4, Y: area.Y + area.Height/2 - 9}, ui.Style{Size: 11, Color: theme.Accent, Shadow: true}, "budget %.1f ms", ms(budget))
}

func cell(line ui.Rect, column int) (ui.Rect, ui.Style) {
	line.Width -= float64(len(columns)-1) * columnWidth
	if column == 0 {
		return line, ui.Style{}
	}
	return ui.Rect{X: line.X + line.Width + float64(column-1)*columnWidth, Y: line.Y, Width: columnWidth, Height: line.Height}, ui.Style{Align: ui.AlignRight}
}

func (o *overlay) table(u *ui.UI) {
	const scrollBar, otherParts = 12, 380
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
		for _, r := range o.rows {
			line := u.Reserve(rowHeight)
			line.Width = header.Width
			area, style := cell(line, 0)
			u.TextIn(area, ui.Style{Size: 11, Color: theme.Faint, Align: ui.AlignRight}, r.category)
			u.TextIn(area, style, r.name)
			for i, took := range r.times {
				area, style = cell(line, i+1)
				u.TextIn(area, style, "%.2f", ms(took))
			}
		}
	})
}
