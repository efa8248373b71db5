// Package document holds a scene file as it was typed, and edits it with undo. What an edit does not touch stays byte
// for byte: comments, order, spelling, line endings and the encoding.
package document

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/takt3d/takt/internal/base/textfile"
)

// Empty is the text of a new file.
const Empty = "{\n  \"version\": 1,\n  \"entities\": [\n  ]\n}\n"

// Item is one of a file's entities.
type Item struct {
	text string
	// The space and comments before it, before its comma, and after that up to the end of the line.
	lead, beforeComma, trail string
	present, touched         bool
}

// Text returns the entity's object.
func (it *Item) Text() string { return it.text }

// Present is false once the entity has been deleted.
func (it *Item) Present() bool { return it.present }

// Document is a scene file.
type Document struct {
	content
	history
	touched       []*Item
	headerTouched bool
}

type content struct {
	header    string // the file with nothing in its list of entities but what follows the last
	items     []*Item
	lastComma bool
	lineBreak string
	encoding  encoding
}

var entitiesKey = Key("entities")

// Parse reads a file. It needs only the syntax to be right, and the entities to be objects.
func Parse(data []byte) (*Document, error) {
	c, err := parse(data)
	if err != nil {
		return nil, err
	}
	d := new(Document)
	d.swap(c)
	return d, nil
}

func parse(data []byte) (content, error) {
	text := string(textfile.ToUTF8(data))
	c := content{header: text, encoding: encodingOf(data), lineBreak: "\n"}
	if i := strings.IndexAny(text, "\r\n"); i >= 0 && text[i] == '\r' {
		c.lineBreak = "\r"
		if strings.HasPrefix(text[i:], "\r\n") {
			c.lineBreak = "\r\n"
		}
	}
	if err := Check(text); err != nil {
		return c, err
	}
	if text[skipSpace(text, 0)] != '{' {
		return c, errors.New(`a scene is an object, as in {"version": 1, "entities": []}`)
	}
	list, left := walk(text, []Step{entitiesKey})
	if len(left) > 0 || IsNull(text[list.value:list.end]) {
		return c, nil
	}
	if text[list.value] != '[' {
		return c, errors.New(`"entities" must be a list in [ ]`)
	}
	at := list.value + 1
	for s := range spans(text, list.value) {
		if text[s.value] != '{' {
			return c, errors.New(`each of the "entities" must be an object in { }`)
		}
		it := &Item{lead: text[at:s.value], text: text[s.value:s.end]}
		at, c.lastComma = s.end, s.comma >= 0
		if c.lastComma {
			it.beforeComma, at = text[s.end:s.comma], s.comma+1
		}
		if end := skipLine(text, at); isBreak(text[end]) {
			it.trail, at = text[at:end], end
		}
		c.items = append(c.items, it)
	}
	c.header = text[:list.value+1] + text[at:]
	return c, nil
}

// Bytes returns the file.
func (d *Document) Bytes() []byte {
	open := len(d.header)
	if len(d.items) > 0 {
		list, _ := walk(d.header, []Step{entitiesKey})
		open = list.value + 1
	}
	size := len(d.header)
	for _, it := range d.items {
		size += len(it.lead) + len(it.text) + len(it.beforeComma) + len(it.trail) + 1
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	out.WriteString(d.header[:open])
	inComment := false
	follow := func(text string) {
		if inComment && (text == "" || !isBreak(text[0])) {
			out.WriteString(d.lineBreak)
		}
		out.WriteString(text)
	}
	for i, it := range d.items {
		follow(it.lead)
		out.WriteString(it.text)
		out.WriteString(it.beforeComma)
		if i < len(d.items)-1 || d.lastComma {
			out.WriteByte(',')
		}
		out.WriteString(it.trail)
		inComment = endsInComment(it.trail)
	}
	follow(d.header[open:])
	return d.encoding.encode(out.Bytes())
}

// Header returns the file less its entities.
func (d *Document) Header() string { return d.header }

// Len returns the number of entities.
func (d *Document) Len() int { return len(d.items) }

// Items yields the entities in order.
func (d *Document) Items() iter.Seq[*Item] { return slices.Values(d.items) }

// LineBreak returns what ends the file's lines.
func (d *Document) LineBreak() string { return d.lineBreak }

// Touched returns, once, the entities that have been changed, added or deleted, and whether the header has changed.
func (d *Document) Touched() (items []*Item, header bool) {
	items, header = d.touched, d.headerTouched
	d.touched, d.headerTouched = nil, false
	for _, it := range items {
		it.touched = false
	}
	return items, header
}

func (d *Document) touch(it *Item, present bool) {
	it.present = present
	if !it.touched {
		it.touched, d.touched = true, append(d.touched, it)
	}
}

// swap puts other content in place, and returns what was there.
func (d *Document) swap(next content) (old content) {
	old, d.content, d.headerTouched = d.content, next, true
	for _, it := range old.items {
		d.touch(it, false)
	}
	for _, it := range d.items {
		d.touch(it, true)
	}
	return old
}

// Replace makes the document another file, as an edit.
func (d *Document) Replace(data []byte) error {
	other, err := parse(data)
	if err == nil {
		d.do(func(bool) { other = d.swap(other) })
	}
	return err
}

// SetText changes an entity.
func (d *Document) SetText(it *Item, text string) {
	if text != it.text {
		d.do(func(bool) {
			it.text, text = text, it.text
			d.touch(it, it.present)
		})
	}
}

// SetHeader changes the prefabs or the settings.
func (d *Document) SetHeader(text string) {
	if text != d.header {
		d.do(func(bool) { d.header, text, d.headerTouched = text, d.header, true })
	}
}

// setSpace changes space or comments, which no reader needs to hear of.
func (d *Document) setSpace(space *string, text string) {
	if text != *space {
		d.do(func(bool) { *space, text = text, *space })
	}
}

// Append adds entities at the end, each on a line of its own unless the file is all on one.
func (d *Document) Append(texts ...string) []*Item {
	if len(texts) == 0 {
		return nil
	}
	if _, ok := Get(d.header, entitiesKey); !ok {
		d.SetHeader(Set(d.header, "[]", entitiesKey))
	}
	lead, items, places := d.leadOfNew(), make([]*Item, len(texts)), make([]int, len(texts))
	for i, text := range texts {
		items[i], places[i] = &Item{text: text, lead: lead}, len(d.items)+i
	}
	d.do(func(forward bool) { d.splice(items, places, forward) })
	return items
}

// leadOfNew returns the space to put before a new entity. It opens up a list that is empty.
func (d *Document) leadOfNew() string {
	for _, it := range slices.Backward(d.items) {
		if indent := indentAt(it.lead, len(it.lead)); indent != "" {
			return indent
		}
	}
	list, _ := walk(d.header, []Step{entitiesKey})
	indent := indentAt(d.header, list.start)
	if indent == "" {
		indent = d.lineBreak
	}
	if len(d.items) == 0 && d.header[list.value+1] == ']' {
		d.setSpace(&d.header, d.header[:list.value+1]+indent+d.header[list.value+1:])
	}
	if step := strings.TrimLeft(indent, "\r\n"); step != "" {
		return indent + step
	}
	return indent + "  "
}

// Delete removes the entities that doomed is true of, each with the comment on its line. Comments above them stay,
// since they may be headings for others.
func (d *Document) Delete(doomed func(*Item) bool) {
	var items []*Item
	var places []int
	var comments strings.Builder
	// keep returns some space with the comments that have lost their entities before it.
	keep := func(space string) string {
		defer comments.Reset()
		if endsInComment(comments.String()) && (space == "" || !isBreak(space[0])) {
			comments.WriteString(d.lineBreak)
		}
		return comments.String() + space
	}
	for i, it := range d.items {
		switch {
		case !doomed(it):
			d.setSpace(&it.lead, keep(it.lead))
			continue
		case strings.ContainsAny(it.lead, "/#"):
			if endsInComment(comments.String()) && !isBreak(it.lead[0]) {
				comments.WriteString(d.lineBreak)
			}
			comments.WriteString(strings.TrimRight(it.lead, " \t\r\n"))
		}
		items, places = append(items, it), append(places, i)
	}
	if len(items) == 0 {
		return
	}
	list, _ := walk(d.header, []Step{entitiesKey})
	d.setSpace(&d.header, d.header[:list.value+1]+keep(d.header[list.value+1:]))
	d.do(func(forward bool) { d.splice(items, places, !forward) })
}

// splice puts items in at rising places, or takes them out, in one pass.
func (d *Document) splice(items []*Item, places []int, in bool) {
	for _, it := range items {
		d.touch(it, in)
	}
	if !in {
		d.items = slices.DeleteFunc(d.items, func(it *Item) bool { return !it.present })
		return
	}
	from := len(d.items)
	d.items = append(d.items, items...)
	for to, next := len(d.items)-1, len(items)-1; next >= 0; to-- {
		if places[next] == to {
			d.items[to] = items[next]
			next--
		} else {
			from--
			d.items[to] = d.items[from]
		}
	}
}
