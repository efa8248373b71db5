package studio

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"unicode"

	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/ui"
)

const (
	labelWidth, labelIndent = 118, 9 // pixels
	// maxElements is the most of a list that are shown, and maxRawBytes the longest text that a field takes.
	maxElements, maxRawBytes = 100, 4000
)

// A field is one value of all of a sheet's subjects.
type field struct {
	*form.Member
	e      *Editor
	sheet  *sheet
	label  string
	path   []doc.Step
	values []string // as the subjects spell it, or its default
	depth  int
	// wholes are the values on the way to it that replace a prefab's and are not read over it.
	wholes []whole
	// remove, if set, takes it out of its list.
	remove func()
}

type whole struct {
	steps    int
	fallback string
}

var keySeed = maphash.MakeSeed()

func (f field) key() uint64 { return maphash.String(keySeed, f.label) }

func (f field) inner(m *form.Member, label string, step doc.Step) field {
	next := field{Member: m, e: f.e, sheet: f.sheet, label: label, path: append(slices.Clip(f.path), step), depth: f.depth, wholes: f.wholes}
	if isList := f.Kind != form.ObjectKind; isList || len(f.path) == 2 {
		next.wholes = append(slices.Clip(f.wholes), whole{len(f.path), pick(isList, f.Default, "")})
	}
	for _, outer := range f.values {
		value, _ := doc.Get(outer, step)
		next.values = append(next.values, cmp.Or(value, m.Default))
	}
	return next
}

func (f field) member(m *form.Member) field {
	return f.inner(m, words(m.Key), level.StepTo(f.Schema, m))
}

// words turns "maxHP" into "Max HP".
func words(key string) string {
	var out []rune
	for i, r := range []rune(key) {
		switch {
		case i == 0:
			r = unicode.ToUpper(r)
		case unicode.IsUpper(r) && unicode.IsLower(out[len(out)-1]):
			out = append(out, ' ')
		}
		out = append(out, r)
	}
	return string(out)
}

func (f field) value() string { return f.values[0] }

func (f field) mixed() bool {
	return slices.ContainsFunc(f.values, func(value string) bool { return value != f.values[0] })
}

// isOwn reports whether the first subject's own text has the field.
func (f field) isOwn() bool { return has(f.sheet.own, f.path...) }

// update rewrites the field in each subject.
func (f field) update(strict bool, rewrite func(old, subject string) string) {
	f.sheet.change(strings.ToLower(f.label), strict, func(own, subject string) string {
		for _, w := range f.wholes {
			value, _ := doc.Get(subject, f.path[:w.steps]...)
			if value = cmp.Or(value, w.fallback); value != "" && !has(own, f.path[:w.steps]...) {
				own = doc.Set(own, value, f.path[:w.steps]...)
			}
		}
		for i, step := range f.path {
			if step.IsIndex() && !has(own, f.path[:i+1]...) && len(doc.Elements(valueAt(own, f.path[:i]))) <= step.Index {
				return own // this subject's list is shorter
			}
		}
		return doc.Set(own, rewrite(cmp.Or(valueAt(subject, f.path), f.Default), subject), f.path...)
	})
}

func valueAt(text string, path []doc.Step) string {
	value, _ := doc.Get(text, path...)
	return value
}

// set is for a value that was typed or dragged, which is refused if it is out of range.
func (f field) set(value string) { f.update(true, func(string, string) string { return value }) }

// choose is for a choice, which may need other fields to follow before it is right.
func (f field) choose(value string) { f.update(false, func(string, string) string { return value }) }

func (f field) reset() {
	if f.sheet.live || f.remove != nil {
		f.set(f.Default)
		return
	}
	f.sheet.change("reset "+strings.ToLower(f.label), true, func(own, _ string) string { return doc.Remove(own, f.path...) })
}

// row lays out the label, and the controls that body adds.
func (f field) row(body func()) {
	u := f.e.ui
	u.Row(ui.Layout{Gap: 2}, func() {
		u.Column(ui.Layout{Width: labelWidth}, f.showLabel)
		body()
		if f.remove != nil && f.e.smallButton("×", "Remove") {
			f.remove()
		}
	})
}

func (f field) showLabel() {
	u := f.e.ui
	area := u.Reserve(controlHeight)
	text, own := area, f.isOwn() && !f.sheet.live
	text.X += 5 + float64(min(f.depth, 5))*labelIndent
	u.Clip(area, func() { u.TextIn(text, ui.Style{Color: pick(own, theme.Text, theme.Faint)}, "%s", f.label) })
	if own && has(f.sheet.values[0], doc.Key("prefab")) || own && f.e.selection.primary() != nil && f.e.selection.primary().IsChild() {
		u.Fill(ui.Rect{X: area.X, Y: area.Y + 4, Width: 2, Height: area.Height - 8}, blue, 0) // an override
	}
	u.Tooltip("%s. Right-click to reset it.", f.label)
	u.ContextMenu(func() {
		if u.Item("Reset", false) {
			f.reset()
		}
		if f.Kind == form.FloatKind && u.Item("No limit", false) {
			f.set(`"inf"`)
		}
	})
}

func (f field) show() {
	switch f.Kind {
	case form.ObjectKind:
		f.showFolded("", f.showMembers)
	case form.ListKind, form.MapKind:
		f.showList()
	case form.ColorKind:
		f.showColor()
	case form.OtherKind:
		f.showRaw()
	default:
		f.row(f.showControl)
	}
}

// showFolded shows a heading, and what body adds if it is open. It starts open if the file has it.
func (f field) showFolded(summary string, body func()) {
	u, in := f.e.ui, &f.e.inspector
	name := ""
	for _, step := range f.path {
		name += "/" + step.Key + strconv.Itoa(step.Index)
	}
	folded, chosen := in.folded[name]
	open := pick(chosen, !folded, has(f.sheet.values[0], f.path...) && len(f.value()) < maxRawBytes/8)
	f.row(func() {
		area := u.Reserve(controlHeight)
		if u.Clicked(area) {
			in.fold(name, open)
		}
		u.TextIn(area, ui.Style{Size: 8, Color: pick(u.Last().Lit, theme.Accent, theme.Faint)}, "  %s", pick(open, "▼", "►"))
		u.TextIn(area, faint, "      %s", summary)
		if f.Elem != nil && f.Len == 0 && f.e.smallButton("+", "Add") {
			in.fold(name, false)
			f.addElement()
		}
	})
	if open {
		body()
	}
}

func (f field) showMembers() {
	f.showAlternatives()
	for i := range f.Members {
		m := &f.Members[i]
		if m.OneOf && !has(f.value(), doc.Key(m.Key)) || f.isDerived(m) {
			continue
		}
		inner := f.member(m)
		inner.depth = len(f.path) - 1
		f.e.ui.Scope(inner.key(), inner.show)
	}
	if len(f.Members) == 0 && len(f.path) == 1 {
		f.e.ui.Styled(faint, "  It has no fields.")
	}
}

// isDerived is true of the one stock field that a file should not set: a level that says it is loaded never loads.
func (f field) isDerived(m *form.Member) bool { return f.Key == "level" && m.Key == "loaded" }

// showAlternatives offers the members of which the object has one.
func (f field) showAlternatives() {
	var members []*form.Member
	var names []string
	chosen := -1
	for i := range f.Members {
		if m := &f.Members[i]; m.OneOf {
			chosen = pick(has(f.value(), doc.Key(m.Key)), len(names), chosen)
			members, names = append(members, m), append(names, m.Key)
		}
	}
	if len(members) == 0 {
		return
	}
	choice := f
	choice.label, choice.remove = "Shape", nil
	choice.row(func() {
		if !f.e.ui.Dropdown("", &chosen, names...) {
			return
		}
		m := members[chosen]
		f.sheet.change("shape", false, func(own, subject string) string {
			start := pick(m.Key == "model", cmp.Or(modelOf(subject), m.Default), m.Default)
			return doc.Set(own, doc.Set(level.WithoutAlternatives(f.Schema, cmp.Or(valueAt(own, f.path), "{}")), start, doc.Key(m.Key)), f.path...)
		})
	})
}

func (f field) showList() {
	var keys []string
	for key := range doc.Members(f.value()) {
		keys = append(keys, key)
		if len(keys) > maxElements {
			break
		}
	}
	summary := pick(len(keys) > maxElements, "more than "+strconv.Itoa(maxElements), count(len(keys), "item", "items"))
	f.showFolded(summary, func() {
		for i, key := range keys[:min(len(keys), maxElements)] {
			step := pick(f.Kind == form.MapKind, doc.Name(key), doc.Index(i))
			inner := f.inner(f.Elem, cmp.Or(key, strconv.Itoa(i)), step)
			inner.depth = f.depth + 1
			if f.Len == 0 {
				inner.remove = func() { f.update(false, func(old, _ string) string { return doc.Remove(old, step) }) }
			}
			f.e.ui.Scope(inner.key(), inner.show)
		}
	})
}

func (f field) addElement() {
	add := func(step func(old string) doc.Step) {
		f.update(false, func(old, subject string) string {
			element := starter(f.Elem, subject)
			return doc.Set(old, element, step(old))
		})
	}
	if f.Kind == form.ListKind {
		add(func(old string) doc.Step { return doc.Index(len(doc.Elements(old))) })
		return
	}
	f.e.askForText("Add to "+f.label, "Key", "", func(key string) {
		if !has(f.value(), doc.Name(key)) {
			add(func(string) doc.Step { return doc.Name(key) })
		}
	})
}

// showRaw edits a value as its JSON.
func (f field) showRaw() {
	u, text := f.e.ui, f.value()
	if len(text) > maxRawBytes {
		f.row(func() { u.TextIn(u.Reserve(controlHeight), faint, "%d kB: edit it in the file", len(text)/1000) })
		return
	}
	f.row(func() {})
	if u.TextArea("raw", &text, min(len(text)/30+1, 6)) && text != f.value() && f.e.check(doc.Check(text)) {
		f.set(doc.Trim(text))
	}
}
