package ui

import "math"

const (
	barWidth  = 10
	wheelRows = 3
	// While something is dragged within edgeZone of an end, the contents move edgeSpeed a second.
	edgeZone, edgeSpeed = 24, 400
)

type scrollState struct {
	offset, content float64
	jumped          bool // the offset may be beyond contents that have not been measured yet
}

// Scroll shows what body adds through a window of some height. The wheel, the bar and the focus move it.
func (u *UI) Scroll(name string, height float64, body func()) {
	area, key := u.Reserve(height), u.at.scope.named(name)
	whole := area
	s, _ := u.scrolls.get(u, key)
	if s.content > height {
		u.scrollBar(key, area, s)
		area.Width -= barWidth + 2
	}
	s.offset, s.jumped = math.Round(max(pick(s.jumped, s.offset, min(s.offset, s.content-height)), 0)), false
	outer, firstTarget, top, before := u.at, len(u.targets), area.Y-s.offset, *s
	u.at.scope, u.at.scroll, u.at.columns, u.at.column, u.at.rowHeight = key, key, 0, 0, 0
	u.at.x, u.at.y, u.at.width, u.at.clip = area.X, top, area.Width, area.intersect(outer.clip)
	u.contain(key, Layout{}, false, 0, body)
	s.content = u.at.y - top
	if u.under(area, u.cursor) && s.content > height {
		s.offset, u.now.wheel = s.offset-u.now.wheel*wheelRows*u.Theme.Size, 0
		if y := u.cursor.Y - area.Y; u.carried.payload != nil && min(y, height-y) < edgeZone {
			s.offset += math.Copysign(edgeSpeed*u.frame.Seconds, y-height/2)
		}
	}
	if m := u.at.menu; m != nil && m.moved {
		for _, t := range u.targets[firstTarget:] {
			if t.id == m.focus {
				s.offset += min(t.area.Y-area.Y, 0) + max(t.area.Y+t.area.Height-area.Y-area.Height, 0)
			}
		}
	}
	u.busy = u.busy || *s != before
	if !outer.row {
		outer.widest = max(outer.widest, u.at.widest+barWidth+2)
	}
	u.at, u.last = outer, touched{area: whole}
}

// ScrollTo moves the [UI.Scroll] of some name, which comes later in the same scope, to an offset from its top.
func (u *UI) ScrollTo(name string, offset float64) {
	s, _ := u.scrolls.get(u, u.at.scope.named(name))
	s.offset, s.jumped, u.busy = offset, true, true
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

// RowHeight returns the distance from one row of a [UI.List] to the next.
func (u *UI) RowHeight() float64 { return u.controlHeight() + u.at.gap }

// List is a [UI.Scroll] of n rows, each one control high, that calls row only for those in view.
func (u *UI) List(name string, height float64, n int, row func(i int)) {
	u.Scroll(name, height, func() {
		pitch, top, scope := u.RowHeight(), u.at.y, u.at.scope
		u.at.list = scope.named("rows")
		// A row beyond each end gives the focus somewhere to go.
		first := max(int((u.at.clip.Y-top)/pitch)-1, 0)
		for i := first; i < min(n, first+int(height/pitch)+4); i++ {
			u.at.y, u.at.scope = top+float64(i)*pitch, scope.numbered(i)
			row(i)
		}
		u.at.y = top + float64(n)*pitch
	})
}
