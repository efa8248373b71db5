package window

// Settings are what a game may change of its window as it runs.
type Settings struct {
	Fullscreen bool
	// Monitor counts from 1, which is the primary one. 0 leaves the window where it is.
	Monitor int
	// Width and Height are in logical pixels. 0 leaves the size as it is.
	Width, Height int
	NoVSync       bool
}

// Place is a window's content area, in the desktop's coordinates.
type Place struct{ X, Y, Width, Height int }

// border is the thickness of a window's frame and title bar.
type border struct{ left, top, right, bottom int }

// within shrinks p, in proportion, and moves it by as little as puts it and its border inside an area.
func (p Place) within(area Place, b border) Place {
	room := Place{area.X + b.left, area.Y + b.top, area.Width - b.left - b.right, area.Height - b.top - b.bottom}
	if room.Width < 1 || room.Height < 1 { // the system does not say
		return p
	}
	if p.Width > room.Width {
		p.Width, p.Height = room.Width, max(p.Height*room.Width/p.Width, 1)
	}
	if p.Height > room.Height {
		p.Width, p.Height = max(p.Width*room.Height/p.Height, 1), room.Height
	}
	p.X = min(max(p.X, room.X), room.X+room.Width-p.Width)
	p.Y = min(max(p.Y, room.Y), room.Y+room.Height-p.Height)
	return p
}

// centredIn moves p to the middle of an area.
func (p Place) centredIn(area Place) Place {
	p.X, p.Y = area.X+(area.Width-p.Width)/2, area.Y+(area.Height-p.Height)/2
	return p
}

func (p Place) holdsMiddleOf(other Place) bool {
	x, y := other.X+other.Width/2, other.Y+other.Height/2
	return x >= p.X && x < p.X+p.Width && y >= p.Y && y < p.Y+p.Height
}
