package studio

import (
	"cmp"
	"slices"

	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/scene"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/ui"
)

// maxCompared is how many of the selected entities are read to see where they differ. An edit goes to all.
const maxCompared = 64

// A sheet is what the inspector shows: entities of the file, an entity in play, or the file's settings.
type sheet struct {
	schema *form.Schema
	// values has each subject with all that its prefabs give, and own the first one without.
	values []string
	own    string
	live   bool
	// change rewrites the own text of each subject. If strict, it is refused where it would make a fault.
	change func(label string, strict bool, rewrite func(own, value string) string)
}

type inspector struct {
	sheet    sheet
	read     moment
	override bool // the first subject is an instance that differs from its prefab
	renaming bool
	folded   map[string]bool
	awaited  func(name string) // a field that waits for an entity to be clicked
	angles   angles
	color    colorPicker
}

// takesEntity gives a node to the field that waits for one, if any does.
func (in *inspector) takesEntity(e *Editor, n *level.Node) bool {
	set := in.awaited
	in.awaited = nil
	if set != nil && n != nil {
		e.later = append(e.later, func() { set(e.level.Reference(n)) })
	}
	return set != nil
}

func (e *Editor) valueOf(n *level.Node) string {
	if !n.IsChild() && e.level.PrefabOf(n) == "" {
		return e.level.Own(n)
	}
	return e.level.Flatten(e.level.Layers(n))
}

// changeDocument makes an edit once the panes have been shown.
func (e *Editor) changeDocument(label string, strict bool, edit func()) {
	e.later = append(e.later, func() {
		e.label = label
		if strict {
			e.check(e.level.Try(edit))
		} else {
			edit()
		}
	})
}

func (in *inspector) readSheet(e *Editor) {
	l, nodes := e.level, e.selection.nodes
	if len(nodes) == 0 {
		in.sheet = sheet{schema: l.Settings, values: []string{l.Header()}, own: l.Header()}
		in.sheet.change = func(label string, strict bool, rewrite func(own, value string) string) {
			e.changeDocument(label, strict, func() { l.SetHeader(rewrite(l.Header(), l.Header())) })
		}
		return
	}
	first := e.selection.primary()
	in.sheet = sheet{schema: l.Entity, own: l.Own(first)}
	for i := len(nodes) - 1; i >= max(len(nodes)-maxCompared, 0); i-- {
		in.sheet.values = append(in.sheet.values, e.valueOf(nodes[i]))
	}
	in.override = l.PrefabOf(first.Owner) != "" && l.Overridden(first)
	in.sheet.change = func(label string, strict bool, rewrite func(own, value string) string) {
		e.changeDocument(label, strict, func() {
			for _, n := range nodes {
				l.SetOwn(n, rewrite(l.Own(n), e.valueOf(n)))
			}
		})
	}
}

func (in *inspector) show(e *Editor) {
	if in.read != e.now() {
		in.read = e.now()
		in.readSheet(e)
	}
	u := e.ui
	u.Scope(e.selection.version, func() {
		if n := e.selection.primary(); n != nil {
			in.showHeading(e, n)
		} else {
			u.TextIn(u.Reserve(controlHeight), ui.Style{Bold: true, Size: theme.TitleSize}, "Scene")
			showFault(u, e.level.HeaderFault)
		}
		u.Scroll("fields", u.Room(), func() { in.showSheet(e, &in.sheet) })
	})
}

func showFault(u *ui.UI, fault error) {
	if fault != nil {
		u.Styled(ui.Style{Color: red}, "%.400s", fault.Error())
	}
}

func (in *inspector) showHeading(e *Editor, n *level.Node) {
	u, l := e.ui, e.level
	if many := len(e.selection.nodes); many > 1 {
		u.TextIn(u.Reserve(controlHeight), ui.Style{Bold: true, Size: theme.TitleSize}, "%d entities", many)
		in.renaming = false
		return
	}
	name := n.Name()
	if u.TextField("", &name) && name != n.Name() {
		e.editLater("rename", func() { e.check(l.Rename(n, name)) })
	}
	if _, typing := u.Draft(); typing {
		in.renaming = false
	} else if area := u.Last().Area; in.renaming {
		u.Focus()
	} else if name == "" {
		area.X += theme.Size / 2.5
		u.TextIn(area, faint, "%s, with no name", l.Label(n))
	}
	if prefab := l.PrefabOf(n.Owner); prefab != "" {
		in.showPrefab(e, n, prefab)
	}
	showFault(u, n.Owner.Fault)
}

func (in *inspector) showPrefab(e *Editor, n *level.Node, prefab string) {
	u, l := e.ui, e.level
	u.Styled(ui.Style{Color: blue}, "%s %s", pick(n.IsChild(), "A part of the prefab", "An instance of"), prefab)
	u.Columns(3, func() {
		u.Disabled(!in.override, func() {
			if u.Button("Apply") {
				e.editLater("apply to "+prefab, func() { e.check(l.Apply(n)) })
			}
			u.Tooltip("Moves this instance's overrides, and what has been put below it, into the prefab. All instances follow.")
			if u.Button("Revert") {
				e.editLater("revert", func() { l.Revert(n) })
			}
			u.Tooltip("Takes away the overrides")
		})
		if u.Button("Unpack") {
			e.editLater("unpack", func() { e.check(l.Unpack(n)) })
		}
		u.Tooltip("Makes this instance plain entities")
	})
}

// sections returns the members that all of a sheet's subjects have, in the file's order, and the keys that mean nothing here.
func (s *sheet) sections(entities bool) (members []*form.Member, unknown []string) {
	if entities {
		members = append(members, level.MemberFor(s.schema, "transform"))
	}
	for key, value := range doc.Members(s.values[0]) {
		switch m := level.MemberFor(s.schema, key); {
		case m == nil && !slices.ContainsFunc([]string{"prefab", "prefabs", "version", "entities"}, doc.Key(key).Matches):
			unknown = append(unknown, key)
		case m == nil || doc.IsNull(value) || isStructural(m.Key) || slices.Contains(members, m):
		case !slices.ContainsFunc(s.values, func(value string) bool { return !has(value, level.StepTo(s.schema, m)) }):
			members = append(members, m)
		}
	}
	return members, unknown
}

// isStructural is true of the keys that are edited elsewhere than as a component.
func isStructural(key string) bool {
	return key == "name" || key == "parent" || key == "inLevel" || key == "transform" || key == scene.ChildrenKey
}

func has(text string, path ...doc.Step) bool {
	_, ok := doc.Get(text, path...)
	return ok
}

func (in *inspector) showSheet(e *Editor, s *sheet) {
	u, entities := e.ui, s.schema == e.level.Entity
	members, unknown := s.sections(entities)
	top := field{e: e, sheet: s, Member: &form.Member{Schema: s.schema}, values: s.values}
	for _, m := range members {
		f := top.member(m)
		u.Scope(f.key(), func() { in.showSection(f, entities && m.Key == "transform") })
	}
	for _, key := range unknown {
		u.Space(4)
		u.Styled(ui.Style{Bold: true, Color: theme.Faint}, "%s", key)
		u.Styled(faint, "This program has no such component. It stays in the file as it is.")
	}
	u.Space(6)
	if u.Button(pick(entities, "Add a component…", "Add a setting…")) {
		in.offer(e, top, members)
	}
	u.Space(6)
}

func (in *inspector) fold(name string, folded bool) {
	if in.folded == nil {
		in.folded = map[string]bool{}
	}
	in.folded[name] = folded
}

func (in *inspector) showSection(f field, permanent bool) {
	u, open := f.e.ui, !in.folded[f.Key]
	u.Space(2)
	area := u.Reserve(controlHeight)
	u.Fill(area, theme.Control.WithAlpha(0.55), 4)
	title, corner := area, ui.Rect{X: area.X + area.Width - controlHeight, Y: area.Y, Width: controlHeight, Height: controlHeight}
	title.Width -= controlHeight
	if u.Clicked(title) {
		in.fold(f.Key, open)
	}
	title.X += 6
	u.TextIn(title, ui.Style{Size: 8, Color: theme.Faint}, "%s", pick(open, "▼", "►"))
	title.X += 14
	u.TextIn(title, ui.Style{Bold: true}, "%s", f.Key)
	if !permanent && (f.sheet.live || f.isOwn()) && f.e.signIn(corner, "×", "Remove") {
		f.sheet.change("remove "+f.Key, false, func(own, _ string) string {
			if f.sheet.live {
				return doc.Set(own, "null", f.path...)
			}
			return doc.Remove(own, f.path...)
		})
	}
	switch {
	case !open:
	case f.Kind == form.ObjectKind:
		f.showMembers()
	default:
		f.show()
	}
}

// offer lets one of the members that are not shown be added.
func (in *inspector) offer(e *Editor, top field, shown []*form.Member) {
	var keys []string
	for i := range top.Members {
		if m := &top.Members[i]; !isStructural(m.Key) && !slices.Contains(shown, m) {
			keys = append(keys, m.Key)
		}
	}
	slices.Sort(keys)
	s := *top.sheet
	e.chooseFrom("Add", keys, func(key string) {
		m := level.MemberFor(s.schema, key)
		step := level.StepTo(s.schema, m)
		s.change("add "+key, false, func(own, value string) string {
			if has(value, step) {
				return own
			}
			return doc.Set(own, starter(m, value), step)
		})
	})
}

// starter returns the least that a new member of an entity can say.
func starter(m *form.Member, entity string) string {
	if m.Kind != form.ObjectKind {
		return pick(m.Kind == form.EnumKind && doc.IsNull(m.Default), doc.Quote(cmp.Or(m.Names...)), m.Default)
	}
	text := "{}"
	for i := range m.Members {
		switch inner := &m.Members[i]; {
		case inner.OneOf && inner.Key == "model" && modelOf(entity) != "":
			return doc.Set("{}", modelOf(entity), doc.Key(inner.Key))
		case inner.OneOf && text == "{}":
			text = doc.Set(text, inner.Default, doc.Key(inner.Key))
		case inner.Kind == form.EnumKind && doc.IsNull(inner.Default):
			text = doc.Set(text, starter(inner, entity), doc.Key(inner.Key))
		}
	}
	return text
}

// modelOf returns the path of an entity's model as JSON, or "".
func modelOf(entity string) string {
	path, _ := doc.Get(entity, doc.Key("model"), doc.Step{Key: "path", Short: "path"})
	return path
}
