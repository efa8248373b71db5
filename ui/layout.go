package ui

import (
	"cmp"
	"math"
	"slices"

	"github.com/takt3d/takt/assets"
)

// Layout says how large a [UI.Row] or [UI.Column] is, and where its contents go. The zero value
// fills the width of a column, and otherwise fits its contents.
type Layout struct {
	Width, Height float64
	// Grow is its share of the room that is left over: across a row, or down a column that has a
	// height. The Width or Height is then the least that it takes.
	Grow    float64
	Anchor  Anchor  // where the contents stand, when there is room to spare
	Wrap    bool    // a row starts another line when it is full
	Padding float64 // inside its edge
	Gap     float64 // between its contents: the theme's if zero, and none if negative
	// Color and then Picture fill its background.
	Color   assets.Color
	Picture Picture
}

// layout is where the next widget goes.
type layout struct {
	panel    id
	owner    int
	menu     *menuState
	plain    bool
	fits     bool // the width follows the contents
	nested   bool // some of it is in a row or column
	disabled bool
	scope    id
	scroll   id // the innermost
	list     id // the innermost, whose rows are much alike
	clip     Rect
	within   Rect // that the panel is anchored in; zero for the screen

	x, y, width float64
	bottom      float64 // of a container that has a height; otherwise 0
	gap         float64
	widest      float64 // the width that the contents ask for
	align       Align

	// Columns.
	columns   int
	column    int
	rowHeight float64

	flow
}

// flow is the running count of a row or column.
type flow struct {
	row, wrap bool
	anchor    Anchor
	sizes     *sizes
	line      line    // so far
	pen       float64 // in a row: how far along the line the next goes
	guessed   bool    // a place has depended on the previous frame's sizes
}

// line is what the contents of one line of a row, or of a whole column, add up to.
type line struct {
	length, grow float64 // along it, without what they have grown by
	thickness    float64
	count        int
}

// sizes are a container's measurements. Contents are placed as they come, so growing and aligning
// go by those of the previous frame.
type sizes struct {
	before, now   []line
	width, height float64 // that the contents asked for
}

// previous returns the current line as it was in the previous frame.
func (f *flow) previous() line {
	f.guessed = true
	if i := len(f.sizes.now); i < len(f.sizes.before) {
		return f.sizes.before[i]
	}
	return line{}
}

// spare returns how much longer something grows, and how far its whole line is moved along.
func (f *flow) spare(room, grow, anchor float64) (extra, offset float64) {
	if grow == 0 && (anchor == 0 || f.line.count > 0) {
		return 0, 0
	}
	l := f.previous()
	left := max(room-l.length, 0)
	if l.grow > 0 || grow > 0 {
		return left * grow / max(l.grow, grow), 0
	}
	return 0, left * anchor
}

// wish is the room that a widget or a container asks for.
type wish struct {
	width, height, grow float64
	exact               bool // in a column, it does not take the whole width
}

// slot returns where something will go. Call advance once its height is known.
func (u *UI) slot(w wish) Rect {
	at := &u.at
	if at.panel == 0 {
		panic("ui: widgets go inside a Panel; outside one, use Fill and TextIn")
	}
	if at.row {
		if at.wrap && at.line.count > 0 && at.line.length+at.gap+w.width > at.width+0.5 {
			u.endLine()
		}
		extra, offset := at.spare(at.width, w.grow, at.anchor.across())
		at.pen += offset
		area := Rect{at.x + at.pen, at.y, w.width + extra, w.height}
		if down := at.anchor.down(); at.bottom != 0 && !at.wrap {
			area.Y += math.Round(max(at.bottom-at.y-w.height, 0) * down)
		} else if down > 0 {
			area.Y += math.Round(max(at.previous().thickness-w.height, 0) * down)
		}
		return area
	}
	if at.bottom != 0 && at.column == 0 {
		extra, offset := at.spare(at.bottom-at.pen, w.grow, at.anchor.down())
		at.y, w.height = at.y+math.Round(offset), w.height+math.Floor(extra)
	}
	width := u.cellWidth()
	area := Rect{at.x + float64(at.column)*(width+at.gap), at.y, width, w.height}
	if w.exact || at.fits && w.width > width { // the second, until the next frame, when the panel has grown
		area.X, area.Width = area.X-(w.width-width)*at.align.fraction(), w.width
	}
	return area
}

// advance moves past something that asked for w, and took area.
func (u *UI) advance(w wish, area Rect) {
	at := &u.at
	u.last = touched{area: area}
	if at.row {
		at.line.add(w.width, w.grow, at.gap)
		at.pen, at.line.thickness = at.pen+area.Width+at.gap, max(at.line.thickness, area.Height)
		at.widest = max(at.widest, at.line.length)
		return
	}
	n := float64(max(at.columns, 1))
	at.widest, at.rowHeight = max(at.widest, n*w.width+(n-1)*at.gap), max(at.rowHeight, area.Height)
	at.column++
	if w.grow > 0 && at.columns <= 1 {
		at.line.length, at.line.grow = at.line.length-(area.Height-w.height), at.line.grow+w.grow
	}
	if at.column >= at.columns {
		u.endRow()
	}
}

func (l *line) add(length, grow, gap float64) {
	if l.count > 0 {
		l.length += gap
	}
	l.length, l.grow, l.count = l.length+length, l.grow+grow, l.count+1
}

// endRow ends a row of Columns.
func (u *UI) endRow() {
	if at := &u.at; at.column > 0 {
		at.line.add(at.rowHeight, 0, at.gap)
		at.y, at.column, at.rowHeight = at.y+at.rowHeight+at.gap, 0, 0
	}
}

// endLine ends a line of a Row.
func (u *UI) endLine() {
	at := &u.at
	at.sizes.now = append(at.sizes.now, at.line)
	at.y, at.pen, at.line = at.y+at.line.thickness+at.gap, 0, line{}
}

func (u *UI) cellWidth() float64 {
	n := float64(max(u.at.columns, 1))
	return max(u.at.width-(n-1)*u.at.gap, 0) / n
}

func (u *UI) reserve(wanted, height float64) Rect { return u.take(wish{width: wanted, height: height}) }

func (u *UI) take(w wish) Rect {
	area := u.slot(w)
	u.advance(w, area)
	return area
}

// Reserve takes the next row of a panel or column, or the spare width of a row, for the caller to draw in.
func (u *UI) Reserve(height float64) Rect {
	return u.take(wish{height: height, grow: pick(u.at.row, 1.0, 0)})
}

// Space leaves room before the next widget.
func (u *UI) Space(length float64) {
	u.take(pick(u.at.row, wish{width: length}, wish{height: length}))
}

// Spring takes up the spare room of a row, or of a column that has a height, and so pushes the rest to the far end.
func (u *UI) Spring() { u.take(wish{grow: 1}) }

// Room returns the height that is left in a [UI.Pane], or in a row or column that has one. Elsewhere it is 0.
func (u *UI) Room() float64 { return pick(u.at.bottom != 0, max(u.at.bottom-u.at.y, 0), 0) }

// Row lays out what body adds from left to right.
func (u *UI) Row(l Layout, body func()) { u.container(l, true, body) }

// Column lays out what body adds from top to bottom.
func (u *UI) Column(l Layout, body func()) { u.container(l, false, body) }

func (u *UI) container(l Layout, row bool, body func()) {
	key, kind := u.countedID(u.at.scope.named("container"))
	s, known := u.sizes.get(u, key)
	var model *sizes
	if u.at.list != 0 { // a row that scrolls into view starts from its neighbour's sizes
		var seen bool
		model, seen = u.sizes.get(u, u.at.list.numbered(kind))
		if !known && seen {
			s.copyFrom(model)
			known = true
		}
	}
	inRow := u.at.row
	fits := l.Width == 0 && pick(inRow, l.Grow == 0, u.at.fits)
	w := wish{width: l.Width, height: cmp.Or(l.Height, s.height), grow: l.Grow, exact: l.Width > 0}
	if fits {
		w.width = s.width
	}
	grows := !inRow && l.Grow > 0 && u.at.bottom != 0
	stretches := inRow && l.Height == 0 && u.at.bottom != 0 && !u.at.wrap
	switch {
	case grows:
		w.height = l.Height
	case stretches:
		w.height = u.Room()
	case !inRow:
		w.grow = 0
	}
	area := u.slot(w)
	outer, firstQuad, inner := u.at, len(u.quads), area.inset(l.Padding, l.Padding)
	u.at.x, u.at.y, u.at.width, u.at.fits, u.at.widest = inner.X, inner.Y, max(inner.Width, 0), fits, 0
	u.at.gap, u.at.columns, u.at.column, u.at.rowHeight = max(cmp.Or(l.Gap, u.Theme.Gap), 0), 0, 0, 0
	u.at.align = pick(l.Anchor%3 == 0 && !outer.plain, AlignAuto, AlignLeft+Align(l.Anchor%3))
	tall := l.Height > 0 || grows || stretches
	guessed := u.contain(key, l, row, pick(tall, max(inner.Height, 1), 0), body)
	s.width, s.height = math.Ceil(u.at.widest)+2*l.Padding, u.at.y-inner.Y+2*l.Padding
	u.at = outer
	if !tall {
		area.Height = s.height
	}
	if l.Width == 0 && (fits || !inRow || outer.fits) {
		u.busy = u.busy || fits && w.width != s.width
		w.width = s.width
	}
	if inRow && fits {
		area.Width = s.width
	}
	contents := len(u.quads)
	if l.Color.A > 0 {
		u.Fill(area, l.Color, u.controlRadius())
	}
	u.Draw(area, l.Picture)
	rotate(u.quads[firstQuad:], contents-firstQuad)
	if !known && (guessed || fits) {
		u.quads, u.busy = u.quads[:firstQuad], true // a frame late is better than a frame wrong
	}
	if model != nil {
		model.copyFrom(s)
	}
	u.at.nested = true
	u.advance(w, area)
}

func (s *sizes) copyFrom(from *sizes) {
	s.now, s.width, s.height = append(s.now[:0], from.now...), from.width, from.height
}

// contain runs body as a row or column at the pen, and leaves the pen at the bottom of the contents.
// A height of 0 is none. It reports whether any place depended on the previous frame.
func (u *UI) contain(key id, l Layout, row bool, height float64, body func()) (guessed bool) {
	s, _ := u.sizes.get(u, key)
	s.before, s.now = append(s.before[:0], s.now...), s.now[:0]
	at, top := &u.at, u.at.y
	at.flow, at.bottom = flow{row: row, wrap: l.Wrap, anchor: l.Anchor, sizes: s}, pick(height > 0, top+height, 0)
	if !row {
		at.pen = top // a column keeps its top here
	}
	body()
	if row {
		u.endLine()
	} else {
		s.now = append(s.now, at.line)
	}
	at.y = max(at.y-at.gap, top)
	u.busy = u.busy || at.guessed && !slices.Equal(s.before, s.now)
	return at.guessed
}

func (a Align) fraction() float64 { return float64(max(a, AlignLeft)-AlignLeft) / 2 }

// Columns lays out what body adds in n equal columns, row by row. To divide one of its cells, put them in a [UI.Column].
func (u *UI) Columns(n int, body func()) {
	if u.at.row {
		u.Column(Layout{Grow: 1}, func() { u.Columns(n, body) })
		return
	}
	u.endRow()
	outer := u.at.columns
	u.at.columns = n
	body()
	u.endRow()
	u.at.columns = outer
}

// Grid lays out what body adds in as many equal columns, of at least some width, as there is room for.
func (u *UI) Grid(cellWidth float64, body func()) {
	u.Column(Layout{Grow: pick(u.at.row, 1.0, 0)}, func() {
		u.Columns(max(int((u.at.width+u.at.gap)/max(cellWidth+u.at.gap, 1)), 1), body)
	})
}

// Scope tells the widgets that body adds from others with the same labels, such as the fields of
// two entities. Their focus, edits and scrolling then follow the key, wherever they move.
func (u *UI) Scope(key uint64, body func()) {
	outer := u.at.scope
	u.at.scope = outer.named("scope").numbered(int(key))
	body()
	u.at.scope = outer
}

// Disabled greys out the widgets that body adds, and keeps input from them, if off is true.
func (u *UI) Disabled(off bool, body func()) {
	outer, first := u.at.disabled, len(u.quads)
	u.at.disabled = outer || off
	body()
	u.at.disabled = outer
	if off && !outer {
		fade(u.quads[first:], 0.4)
	}
}

// Clip cuts what body draws to an area.
func (u *UI) Clip(area Rect, body func()) {
	outer := u.at.clip
	u.at.clip = outer.intersect(area)
	body()
	u.at.clip = outer
}

// controlHeight is the height of a button.
func (u *UI) controlHeight() float64 { return math.Round(u.Theme.Size*1.2 + u.Theme.Padding) }
