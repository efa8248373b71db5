package ui

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/ui/internal/text"
)

// Markup is a format, as for [UI.Text], that may hold tags. Only the format is read for them, and never
// the arguments, so give what a player has typed as an argument.
//
//	[b]bold[/b]
//	[color=#ff8040]...[/color]   or color=accent, color=faint
//	[icon=coin]                  from Skin.Icons
//	[key=jump]                   a prompt for a control, on the device in use; [key=-steer] for its negative way
//	[key=ui.confirm]             or ui.back, ui.drag, ui.previous, ui.next: the keys of menus
//	[[                           one bracket
//
// A tag that is not known is shown as it is.
type Markup string

// run is a stretch of rich text in one look. Its start is in the span with the same index.
type run struct {
	color  assets.Color // zero for the style's
	icon   Picture
	keycap string
}

// objectMark holds the place of an icon in text.
const objectMark = "\ufffc"

// maxColors is how deeply colours nest.
const maxColors = 8

// Rich adds a paragraph with colours, bold, icons and prompts.
func (u *UI) Rich(format Markup, args ...any) { u.RichStyled(Style{}, format, args...) }

// RichStyled is [UI.Rich] in a style.
func (u *UI) RichStyled(style Style, format Markup, args ...any) {
	style, wrap := u.paragraph(style)
	u.parse(style, string(format), args)
	b := u.shape(style, wrap)
	u.write(u.reserve(b.width, b.height), &b)
}

// RichIn is [UI.TextIn] for [Markup].
func (u *UI) RichIn(area Rect, style Style, format Markup, args ...any) {
	u.parse(style, string(format), args)
	b := u.shape(style, 0)
	u.write(area, &b)
	u.flush()
}

// parse fills in the text, its spans and their runs.
func (u *UI) parse(style Style, format string, args []any) {
	u.text, u.spans, u.runs = u.text[:0], u.spans[:0], u.runs[:0]
	var colors [maxColors + 1]assets.Color
	depth, bold, next, size := 0, false, 0, cmp.Or(style.Size, u.Theme.Size)
	begin := func(r run, width float64) {
		r.color = colors[min(depth, maxColors)]
		u.spans, u.runs = append(u.spans, text.Span{Start: utf8.RuneCount(u.text), Bold: bold, Gap: u.pixel(width)}), append(u.runs, r)
	}
	begin(run{}, 0)
	for format != "" && len(u.text) < maxTextBytes {
		plain := tagStart(format)
		u.text, next = text.AppendFrom(u.text, format[:plain], next, args)
		format = format[plain:]
		if format == "" {
			break
		}
		tag, rest, closed := strings.Cut(format[1:], "]")
		name, value, _ := strings.Cut(tag, "=")
		color, isColor := u.colorNamed(value)
		object, width := u.objectFor(name, value, size)
		switch {
		case closed && (tag == "b" || tag == "/b"):
			bold = tag == "b"
		case closed && name == "color" && isColor:
			depth++
			colors[min(depth, maxColors)] = color
		case closed && tag == "/color":
			depth = max(depth-1, 0)
		case closed && width > 0:
			begin(object, width)
			u.text = append(u.text, objectMark...)
		default:
			u.text, format = append(u.text, '['), strings.TrimPrefix(format[1:], "[")
			continue
		}
		format = rest
		begin(run{}, 0)
	}
}

// tagStart returns the index of the first bracket that is not part of a verb such as %[2]d, or the length.
func tagStart(format string) int {
	for i := 0; i < len(format); i++ {
		if format[i] == '[' {
			return i
		}
		if format[i] == '%' && i+1 < len(format) && (format[i+1] == '%' || format[i+1] == '[') {
			i++
		}
	}
	return len(format)
}

func (u *UI) colorNamed(name string) (assets.Color, bool) {
	switch {
	case name == "accent":
		return u.Theme.Accent, true
	case name == "faint":
		return u.Theme.Faint, true
	case len(name) == 7 && name[0] == '#':
		rgb, err := strconv.ParseUint(name[1:], 16, 32)
		return assets.Hex(uint32(rgb)), err == nil
	}
	return assets.Color{}, false
}

// menuKeys are the keyboard's and the gamepad's.
var menuKeys = map[string][2]input.Source{
	"ui.confirm": {input.KeyEnter, input.PadA}, "ui.back": {input.KeyEscape, input.PadB}, "ui.drag": {input.KeyX, input.PadX},
	"ui.previous": {input.KeyPageUp, input.PadLeftBumper}, "ui.next": {input.KeyPageDown, input.PadRightBumper},
}

// promptFor returns the source that a [key] tag shows to the panel's player.
func (u *UI) promptFor(name string) (source input.Source, known bool) {
	d, player := cmp.Or(u.Devices, &u.noDevices), max(u.at.owner, 0)
	if keys, ok := menuKeys[name]; ok {
		return pick(d.UsingPad(u.at.owner), keys[1], keys[0]), true
	}
	name, negative := strings.CutPrefix(name, "-")
	return d.Prompt(name, player, pick(negative, -1.0, 1))
}

// objectFor returns the icon or prompt that a tag stands for, and its width, which is 0 if it is neither.
func (u *UI) objectFor(tag, name string, size float64) (r run, width float64) {
	switch tag {
	case "icon":
		icon, known := u.Skin.Icons[name]
		if !known {
			return r, 0
		}
		r.icon = icon
	case "key":
		source, known := u.promptFor(name)
		if !known {
			return r, 0
		}
		r.icon = u.Skin.Icons[source.String()]
		if r.icon.Image == nil {
			r.keycap = source.Label()
			return r, max(u.keycapWidth(r.keycap, size)+0.6*size, 1.25*size)
		}
	default:
		return r, 0
	}
	source := r.icon.source()
	return r, 1.2 * size * float64(max(source.Dx(), 1)) / float64(max(source.Dy(), 1))
}

// keycapSize is that of a prompt's label, as a share of the text's.
const keycapSize = 0.75

// inside runs body with text of its own, in the middle of other text.
func (u *UI) inside(body func()) {
	u.written, u.spare = u.spare, u.written
	body()
	u.written, u.spare = u.spare, u.written
}

func (u *UI) keycapWidth(label string, size float64) (width float64) {
	u.inside(func() { width = u.measure(Style{Size: keycapSize * size, Bold: true}, 0, label).width })
	return width
}

// drawObject draws an icon or a prompt in a line's height.
func (u *UI) drawObject(area Rect, r *run, b *block) {
	area = area.inset(0, math.Floor((area.Height-1.2*b.Size)/2))
	if r.keycap == "" {
		u.Draw(area, r.icon)
		return
	}
	area = area.inset(0.05*b.Size, 0)
	u.Fill(area, r.color.Or(b.Color), 0.3*b.Size)
	u.inside(func() {
		label := u.measure(Style{Size: keycapSize * b.Size, Bold: true, Align: AlignCenter, Color: u.Theme.Panel.WithAlpha(1)}, 0, r.keycap)
		u.write(area, &label)
	})
}
