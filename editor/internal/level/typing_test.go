package level

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf16"

	doc "github.com/takt3d/takt/editor/internal/document"
)

// A typist writes a scene again with habits of their own.
type typist struct {
	*rand.Rand
	indent   string
	comments int
	unknown  bool // adds keys that no program knows
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func retype(r *rand.Rand, text string, unknown bool) []byte {
	t := &typist{Rand: r, indent: oneOf(r, "  ", "\t", "    ", ""), unknown: unknown}
	text = t.comment() + t.value(doc.Trim(text), "", 0) + oneOf(r, "", "\n", "\n\n// the end")
	text = strings.ReplaceAll(text, "\n", oneOf(r, "\n", "\n", "\r\n"))
	switch r.IntN(6) {
	case 0:
		return []byte("\ufeff" + text)
	case 1:
		data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
		return data
	}
	return []byte(text)
}

func (t *typist) comment() string {
	if t.IntN(10) > 0 {
		return ""
	}
	t.comments++
	return fmt.Sprintf(oneOf(t.Rand, " // note %d, with \" and }\n", " # note %d ]\n", " /* note %d { */ "), t.comments)
}

func (t *typist) value(text, key string, depth int) string {
	if text[0] != '{' && text[0] != '[' {
		if strings.Contains(text, ".") && strings.Trim(text, "-.0123456789") == "" {
			return text + oneOf(t.Rand, "", "", "0", "e0")
		}
		return text
	}
	gap, end := oneOf(t.Rand, "", " "), ""
	if t.IntN(depth+1) == 0 || depth == 1 && t.IntN(4) > 0 {
		gap, end = "\n"+strings.Repeat(t.indent, depth+1), "\n"+strings.Repeat(t.indent, depth)
	}
	var members []string
	for inner, value := range doc.Members(text) {
		member := t.value(value, pick(text[0] == '[', key+"[]", inner), depth+1)
		if slices.Contains([]string{"name", "transform", "position", "collider", "entities", "prefab", "parent"}, inner) && t.IntN(5) == 0 {
			inner = strings.ToUpper(inner[:1]) + inner[1:]
		}
		if text[0] == '{' {
			member = doc.Quote(inner) + oneOf(t.Rand, ":", ": ", ": ", " : ") + member
		}
		members = append(members, member)
	}
	if t.unknown && key == "entities[]" && t.IntN(3) == 0 {
		members = append(members, `"quest": {"steps": [1, {"who": "crate"}]}`)
	}
	out := text[:1]
	for i, member := range members {
		out += gap + member
		if i < len(members)-1 || t.IntN(6) == 0 {
			out += ","
		}
		out += t.comment()
	}
	return out + end + text[len(text)-1:]
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
