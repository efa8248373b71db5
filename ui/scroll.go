package ui

import "math"

const (
	maxScrolls = 256 // whose places are remembered while they are not shown
	barWidth   = 10
	wheelRows  = 3
)

type scrollState struct {
	offset, content float64
	shown           uint64 // the frame
}

func (u *UI) forgetScrolls() {
	for key, s := range u.scrolls {
		if s.shown+1 < u.number {
			delete(u.scrolls, key)
		}
	}
}

// Scroll shows what body adds through a window of some height. The wheel, the bar and the focus move it.
func (u *UI) Scroll(name string, height float64, body func()) {
	area, key := u.Reserve(height), u.at.scope.named(name)
	s := u.scrolls[key]
	if s == nil {
		s = new(scrollState)
		u.scrolls[key] = s
	}
	if s.shown = u.number; s.content > height {
		u.scrollBar(key, area, s)
		area.Width -= barWidth + 2
	}
	s.offset = math.Round(max(min(s.offset, s.content-height), 0))
	outer, firstTarget, top := u.at, len(u.targets), area.Y-s.offset
	u.at.scope, u.at.columns, u.at.column, u.at.rowHeight = key, 0, 0, 0
	u.at.x, u.at.y, u.at.width, u.at.clip = area.X, top, area.Width, area.intersect(outer.clip)
	body()
	s.content = u.at.y - u.Theme.Gap - top
	if u.now.wheel != 0 && u.under(area, u.cursor) && s.content > height {
		s.offset, u.now.wheel = s.offset-u.now.wheel*wheelRows*u.Theme.Size, 0
	}
	for _, t := range u.targets[firstTarget:] {
		if t.id == u.focus && u.focusMoved {
			s.offset += min(t.area.Y-area.Y, 0) + max(t.area.Y+t.area.Height-area.Y-area.Height, 0)
		}
	}
	outer.widest = max(outer.widest, u.at.widest+barWidth+2)
	u.at = outer
}

func (u *UI) scrollBar(key id, area Rect, s *scrollState) {
	track := Rect{area.X + area.Width - barWidth, area.Y, barWidth, area.Height}
	length, color := min(max(area.Height*area.Height/s.content, 24), area.Height/1.1), u.Theme.Faint.WithAlpha(0.5)
	if u.touch(key, track, false).held {
		s.offset, color = (u.now.drag.Y-area.Y-length/2)/(area.Height-length)*(s.content-area.Height), u.Theme.Accent
	}
	through := min(max(s.offset/(s.content-area.Height), 0), 1)
	u.Fill(Rect{track.X + 3, area.Y + through*(area.Height-length), barWidth - 4, length}, color, 3)
}

// List is a [UI.Scroll] of n rows, each one control high, that calls row only for those in view.
func (u *UI) List(name string, height float64, n int, row func(i int)) {
	u.Scroll(name, height, func() {
		pitch, top, scope := u.controlHeight()+u.Theme.Gap, u.at.y, u.at.scope
		// A row beyond each end gives the focus somewhere to go.
		first := max(int((u.at.clip.Y-top)/pitch)-1, 0)
		for i := first; i < min(n, first+int(height/pitch)+4); i++ {
			u.at.y, u.at.scope = top+float64(i)*pitch, scope.numbered(i)
			row(i)
		}
		u.at.y = top + float64(n)*pitch
	})
}
