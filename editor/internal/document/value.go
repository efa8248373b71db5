package document

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/takt3d/takt/internal/base/jsonc"
)

// A Step leads from an object to one of its members, or from a list to an element.
type Step struct {
	Key string
	// Former are other keys that mean the same.
	Former []string
	// Short is the key that a bare value stands for, where it is given in place of this step's object.
	Short string
	Index int

	kind stepKind
}

type stepKind uint8

const (
	keyStep stepKind = iota
	nameStep
	indexStep
)

// Key is a step to a member, in any letter case.
func Key(key string) Step { return Step{Key: key} }

// Name is a step to a member of a map, whose keys are exact.
func Name(name string) Step { return Step{Key: name, kind: nameStep} }

// Index is a step to an element.
func Index(i int) Step { return Step{Index: i, kind: indexStep} }

// IsIndex reports whether the step is from [Index].
func (s Step) IsIndex() bool { return s.kind == indexStep }

// Matches reports whether a key, as a file has it, is the step's.
func (s Step) Matches(key string) bool {
	if s.kind == nameStep {
		return key == s.Key
	}
	return jsonc.Is(key, s.Key) || slices.ContainsFunc(s.Former, func(former string) bool { return jsonc.Is(key, former) })
}

func (s Step) opener() byte {
	if s.IsIndex() {
		return '['
	}
	return '{'
}

// find returns the member that a step leads to from the value at a place.
func find(text string, at int, step Step) (found span, ok bool) {
	if text[at] != step.opener() {
		bare := span{start: at, value: at, end: skipValue(text, at), comma: -1}
		return bare, step.Short != "" && step.Short == step.Key && !IsNull(text[at:bare.end])
	}
	i := 0
	for s := range spans(text, at) {
		if step.IsIndex() && i == step.Index || !step.IsIndex() && step.Matches(s.key) {
			return s, true
		}
		i++
	}
	return found, false
}

// walk follows a path as far as it goes, and returns the last value that it reached and the steps that are left.
func walk(text string, path []Step) (last span, left []Step) {
	last.value, last.end = skipSpace(text, 0), -1
	for ; len(path) > 0 && last.value < len(text); path = path[1:] {
		next, ok := find(text, last.value, path[0])
		if !ok {
			break
		}
		last = next
	}
	if last.end < 0 {
		last.end = skipValue(text, last.value)
	}
	return last, path
}

// IsNull reports whether a value is null.
func IsNull(value string) bool { return strings.EqualFold(value, "null") }

// Get returns the value at a path, as it is spelled. One that is null counts as absent.
func Get(text string, path ...Step) (value string, ok bool) {
	s, left := walk(text, path)
	if len(left) > 0 || IsNull(text[s.value:s.end]) {
		return "", false
	}
	return text[s.value:s.end], true
}

// Text returns the string at a path, or "".
func Text(text string, path ...Step) string {
	value, _ := Get(text, path...)
	return Unquote(value)
}

// Members yields the keys and values of an object, or the values of a list. Anything else has none.
func Members(value string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		at := skipSpace(value, 0)
		if at == len(value) || value[at] != '{' && value[at] != '[' {
			return
		}
		for s := range spans(value, at) {
			if !yield(s.key, value[s.value:s.end]) {
				return
			}
		}
	}
}

// Elements returns the values of a list.
func Elements(value string) (elements []string) {
	for _, element := range Members(value) {
		elements = append(elements, element)
	}
	return elements
}

// Set returns the text with a value at a path, making the objects on the way. An index just past a list's end appends.
// It changes as little as it can: in a list of the same length, numbers that are equal keep their spelling.
func Set(text, value string, path ...Step) string {
	s, left := walk(text, path)
	old := text[s.value:s.end]
	if len(left) == 0 {
		return text[:s.value] + respell(old, value) + text[s.end:]
	}
	for _, step := range slices.Backward(left[1:]) {
		value = wrap(step, value)
	}
	switch step := left[0]; {
	case old != "" && old[0] == step.opener():
		return insert(text, s, step, value)
	case step.Short != "" && old != "" && !IsNull(old):
		value = "{" + Quote(step.Short) + ": " + old + ", " + Quote(step.Key) + ": " + value + "}"
	default:
		value = wrap(step, value)
	}
	return text[:s.value] + value + text[s.end:]
}

func wrap(step Step, value string) string {
	switch {
	case step.IsIndex():
		return "[" + value + "]"
	case step.Short == step.Key && step.Key != "" && value[0] != '{':
		return value
	}
	return "{" + Quote(step.Key) + ": " + value + "}"
}

func respell(old, value string) string {
	if strings.HasPrefix(old, "[") && strings.HasPrefix(value, "[") {
		olds, values := slices.Collect(spans(old, 0)), Elements(value)
		if len(olds) != len(values) {
			return value
		}
		var out strings.Builder
		at := 0
		for i, s := range olds {
			out.WriteString(old[at:s.value])
			out.WriteString(respell(old[s.value:s.end], values[i]))
			at = s.end
		}
		return out.String() + old[at:]
	}
	a, errOld := strconv.ParseFloat(old, 64)
	b, errNew := strconv.ParseFloat(value, 64)
	// Whole numbers beyond 2^53 may differ though their floats do not.
	if errOld == nil && errNew == nil && a == b && max(a, -a) < 1<<53 {
		return old
	}
	return value
}

// insert adds a member to an object or a list, in the layout that it has.
func insert(text string, container span, step Step, value string) string {
	if !step.IsIndex() {
		value = Quote(step.Key) + ": " + value
	}
	all := slices.Collect(spans(text, container.value))
	if len(all) == 0 {
		return text[:container.value+1] + value + text[container.value+1:]
	}
	last := all[len(all)-1]
	indent, lineEnd := indentAt(text, last.start), skipLine(text, max(last.end, last.comma+1))
	switch {
	case indent == "" || !isBreak(text[lineEnd]):
		return text[:last.end] + ", " + value + text[last.end:]
	case last.comma >= 0:
		return text[:lineEnd] + indent + value + "," + text[lineEnd:]
	case step.kind != keyStep:
		return text[:last.end] + "," + text[last.end:lineEnd] + indent + value + text[lineEnd:]
	}
	// Before the last member it needs no comma on another line, so it is a diff of one line.
	before := container.value + 1
	if len(all) > 1 {
		before = all[len(all)-2].comma + 1
	}
	before = skipLine(text, before)
	if !isBreak(text[before]) {
		return text[:last.start] + value + "," + indent + text[last.start:]
	}
	return text[:before] + indent + value + "," + text[before:]
}

// Remove returns the text without the member at a path. Comments around it stay.
func Remove(text string, path ...Step) string {
	step := path[len(path)-1]
	container, left := walk(text, path[:len(path)-1])
	if len(left) > 0 {
		return text
	}
	s, ok := find(text, container.value, step)
	switch {
	case !ok:
		return text
	case text[container.value] != step.opener(): // a bare value
		return text[:s.value] + "{}" + text[s.end:]
	}
	commaBefore := -1
	for other := range spans(text, container.value) {
		if other.start < s.start {
			commaBefore = other.comma
		}
	}
	indent, after := indentAt(text, s.start), text[s.end:]
	if s.comma >= 0 {
		after = strings.TrimLeft(text[s.end:s.comma]+text[s.comma+1:], " \t")
	}
	before := text[:s.start]
	if trimmed := strings.TrimLeft(after, " \t"); indent != "" && isBreak(trimmed[0]) {
		before, after = strings.TrimSuffix(before, indent), trimmed
	} else if indent == "" && (s.comma < 0 || isBreak(after[0])) {
		before = strings.TrimRight(before, " \t")
	}
	if s.comma < 0 && commaBefore >= 0 {
		before = before[:commaBefore] + before[commaBefore+1:]
	}
	return before + after
}

// Rename returns the text with another key for the member at a path.
func Rename(text, key string, path ...Step) string {
	s, left := walk(text, path)
	if len(left) > 0 || s.start == s.value {
		return text
	}
	return text[:s.start] + Quote(key) + text[skipString(text, s.start):]
}

// Check returns why a text is not one value, or nil.
func Check(text string) error {
	r := jsonc.NewReader([]byte(text))
	r.Skip()
	r.End()
	if r.Err != nil {
		return r.Err
	}
	return nil
}

// Trim returns a value without the space and the comments around it.
func Trim(text string) string {
	at := skipSpace(text, 0)
	return text[at:skipValue(text, at)]
}

// SetOnLine is [Set] for a map, which it lays out with each member on a line of its own if it has none yet.
func SetOnLine(text, value, lineBreak string, path ...Step) string {
	above, step := path[:len(path)-1], path[len(path)-1]
	if old, _ := Get(text, above...); old != "" && old != "{}" {
		return Set(text, value, path...)
	}
	text = Set(text, "{}", above...)
	s, _ := walk(text, above)
	line := text[strings.LastIndexAny(text[:s.value], "\r\n")+1:]
	indent := lineBreak + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return text[:s.value] + "{" + indent + "  " + Quote(step.Key) + ": " + value + indent + "}" + text[s.end:]
}
