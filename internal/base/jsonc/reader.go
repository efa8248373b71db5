// Package jsonc reads JSON as people type it: with comments, trailing commas, a
// byte-order mark or in UTF-16. It streams, and knows the line of each value, which
// encoding/json does not tell.
package jsonc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/takt3d/takt/internal/base/suggest"
	"github.com/takt3d/takt/internal/base/textfile"
)

// MaxDepth is how deeply objects and arrays may nest.
const MaxDepth = 64

// Error is a fault at a place in the text.
type Error struct {
	Line    int
	Path    string // of keys and indices, such as "collider.box[1]"
	Message string
}

func (e *Error) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("line %d: %s", e.Line, e.Message)
	}
	return fmt.Sprintf("line %d: %s: %s", e.Line, e.Path, e.Message)
}

// Reader walks a text. After the first fault it reads only zeros.
type Reader struct {
	Err *Error
	// Lenient passes over unknown keys, where they would be faults.
	Lenient bool

	data []byte
	at   int
	path []step
}

type step struct {
	key   string
	index int // -1 for a key
}

// NewReader returns a reader of data, which must not change while it or its keys are in use.
func NewReader(data []byte) *Reader { return &Reader{data: textfile.ToUTF8(data)} }

// Position is a place to come back to.
type Position int

// Position returns the start of the next value.
func (r *Reader) Position() Position {
	r.Peek()
	return Position(r.at)
}

// Offset returns where the reader is, which after a value is its end.
func (r *Reader) Offset() int { return r.at }

// From returns a new reader of the value at a position.
func (r *Reader) From(p Position) *Reader {
	return &Reader{Lenient: r.Lenient, data: r.data, at: int(p)}
}

// MoveTo moves to a position.
func (r *Reader) MoveTo(p Position) { r.at = int(p) }

// Line returns the line of a position, from 1.
func (r *Reader) Line(p Position) int {
	before := r.data[:min(int(p), len(r.data))]
	return 1 + max(bytes.Count(before, []byte("\n")), bytes.Count(before, []byte("\r")))
}

// Failf records a fault here, unless one came before.
func (r *Reader) Failf(format string, args ...any) { r.FailAt(Position(r.at), format, args...) }

// FailAt records a fault at a position, unless one came before.
func (r *Reader) FailAt(p Position, format string, args ...any) {
	if r.Err == nil {
		var path strings.Builder
		for _, s := range r.path {
			if s.index >= 0 {
				fmt.Fprintf(&path, "[%d]", s.index)
			} else {
				fmt.Fprintf(&path, ".%.40s", strings.Trim(strconv.Quote(s.key), `"`))
			}
		}
		r.Err = &Error{r.Line(p), strings.TrimPrefix(path.String(), "."), fmt.Sprintf(format, args...)}
	}
	r.at = len(r.data)
}

// UnknownKey fails on the key that was just read, naming the nearest known one. A lenient reader skips its value.
func (r *Reader) UnknownKey(key string, known ...string) {
	if r.Lenient {
		r.Skip()
		return
	}
	path := r.path
	r.path = path[:len(path)-1]
	if nearest := suggest.Nearest(key, known); nearest != "" {
		r.Failf("unknown key %.60q; the nearest known key is %q", key, nearest)
	}
	r.Failf("unknown key %.60q; this object takes none", key)
	r.path = path
}

// Peek skips space and comments, and returns the next byte; 0 at the end.
func (r *Reader) Peek() byte {
	for r.at < len(r.data) {
		switch c, rest := r.data[r.at], r.data[r.at:]; {
		case c > '/' && c < utf8.RuneSelf:
			return c
		case c == ' ' || c == '\n' || c == '\r' || c == '\t':
			r.at++
		case bytes.HasPrefix(rest, []byte("\u00a0")): // a no-break space, pasted from a web page
			r.at += 2
		case bytes.HasPrefix(rest, []byte("//")) || c == '#':
			end := bytes.IndexAny(rest, "\r\n")
			if end < 0 {
				end = len(rest)
			}
			r.at += end
		case bytes.HasPrefix(rest, []byte("/*")):
			end := bytes.Index(rest[2:], []byte("*/"))
			if end < 0 {
				r.Failf("a comment is never closed with */")
				return 0
			}
			r.at += end + 4
		default:
			return c
		}
	}
	return 0
}

// Expected fails because something else is here.
func (r *Reader) Expected(what string) {
	r.Peek()
	if r.at >= len(r.data) {
		r.Failf("expected %s, but the file ends", what)
		return
	}
	found := r.data[r.at:min(r.at+24, len(r.data))]
	if end := bytes.IndexAny(found[1:], ",\r\n"); end >= 0 {
		found = found[:end+1]
	}
	r.Failf("expected %s, found %#q", what, strings.ToValidUTF8(string(found), ""))
}

// End fails if anything but space is left.
func (r *Reader) End() {
	r.Peek()
	if r.at < len(r.data) {
		r.Expected("the end of the file")
	}
}

func (r *Reader) open(bracket byte, what string) bool {
	if r.Peek() != bracket {
		r.Expected(what)
		return false
	}
	if len(r.path) >= MaxDepth {
		r.path = r.path[:1]
		r.Failf("nested more than %d deep", MaxDepth)
		return false
	}
	r.at++
	return true
}

// more moves to the next member, and is false at the closing bracket.
func (r *Reader) more(closing byte, first bool) bool {
	if !first && r.Peek() != closing {
		if r.Peek() != ',' {
			r.Expected("a comma or " + string(closing))
		}
		r.at++
	}
	if r.Peek() == closing {
		r.at++
		return false
	}
	return r.Err == nil
}

// Object yields each key of an object with known keys, and refuses one that is
// given twice in any letter case. The loop's body reads the value. A key shares
// memory with the text: clone one to keep it.
func (r *Reader) Object() iter.Seq[string] {
	return func(yield func(string) bool) {
		var buffer [8]string
		seen := buffer[:0]
		r.members(func(key string) bool {
			if slices.ContainsFunc(seen, func(earlier string) bool { return Is(earlier, key) }) {
				r.Failf("the key is given twice")
				return false
			}
			seen = append(seen, key)
			return yield(key)
		})
	}
}

// Map is Object for keys that the writer chose, which may be kept.
func (r *Reader) Map() iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		r.members(func(key string) bool {
			if seen[key] {
				r.Failf("the key is given twice")
				return false
			}
			seen[key] = true
			return yield(strings.Clone(key))
		})
	}
}

func (r *Reader) members(visit func(key string) bool) {
	depth := len(r.path)
	for first := true; (!first || r.open('{', "an object in { }")) && r.more('}', first); first = false {
		r.path = append(r.path, step{r.key(), -1})
		ok := r.Err == nil && visit(r.path[depth].key)
		r.path = r.path[:min(depth, len(r.path))]
		if !ok {
			return
		}
	}
}

func (r *Reader) key() string {
	if r.Peek() != '"' {
		r.Expected("a key in double quotes")
	}
	key := r.text()
	if r.Peek() != ':' {
		r.Expected("a colon")
	}
	r.at++
	return key
}

// Array yields each index of an array. The loop's body reads the value.
func (r *Reader) Array() iter.Seq[int] {
	return func(yield func(int) bool) {
		depth := len(r.path)
		for i := 0; (i > 0 || r.open('[', "a list in [ ]")) && r.more(']', i == 0); i++ {
			r.path = append(r.path, step{index: i})
			ok := yield(i)
			r.path = r.path[:min(depth, len(r.path))]
			if !ok {
				return
			}
		}
	}
}

// Text reads a string.
func (r *Reader) Text() string { return strings.Clone(r.text()) }

func (r *Reader) text() string {
	if r.Peek() != '"' {
		r.Expected("text in double quotes")
		return ""
	}
	start, escaped := r.at, false
	for r.at++; r.at < len(r.data) && r.data[r.at] != '\n'; r.at++ {
		switch r.data[r.at] {
		case '\\':
			r.at, escaped = r.at+1, true
		case '"':
			r.at++
			return r.unquote(start, escaped)
		}
	}
	r.FailAt(Position(start), "text is never closed with a double quote")
	return ""
}

func (r *Reader) unquote(start int, escaped bool) string {
	quoted := r.data[start:r.at]
	if !utf8.Valid(quoted) {
		r.FailAt(Position(start), "text is not UTF-8; save the file as UTF-8")
		return ""
	}
	if !escaped {
		return unsafe.String(&quoted[1], len(quoted)-2)
	}
	var text string
	if json.Unmarshal(quoted, &text) != nil {
		r.FailAt(Position(start), `text has a bad escape; write a backslash as \\, or use / in paths`)
	}
	return text
}

// word reads a run of the characters of numbers and literals.
func (r *Reader) word() string {
	r.Peek()
	end := r.at
	for ; end < len(r.data); end++ {
		if c := r.data[end]; (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') && c != '-' && c != '+' && c != '.' {
			break
		}
	}
	if end <= r.at {
		return ""
	}
	return unsafe.String(&r.data[r.at], end-r.at)
}

// Number reads a finite number.
func (r *Reader) Number() float64 {
	word := r.word()
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		r.Expected("a finite number")
		return 0
	}
	r.at += len(word)
	return x
}

// Int reads a whole number within a range.
func (r *Reader) Int(low, high int64) int64 {
	word := r.word()
	n, err := strconv.ParseInt(word, 10, 64)
	if x, notFloat := strconv.ParseFloat(word, 64); err != nil && notFloat == nil && x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		n, err = int64(x), nil
	}
	if err != nil || n < low || n > high {
		r.Expected(fmt.Sprintf("a whole number from %d to %d", low, high))
		return low
	}
	r.at += len(word)
	return n
}

// Uint reads a whole number from 0 to high.
func (r *Reader) Uint(high uint64) uint64 {
	if n, err := strconv.ParseUint(r.word(), 10, 64); err == nil && n <= high {
		r.at += len(r.word())
		return n
	}
	return uint64(r.Int(0, int64(min(high, math.MaxInt64))))
}

// Bool reads true or false.
func (r *Reader) Bool() bool {
	if r.literal("true") {
		return true
	}
	if !r.literal("false") {
		r.Expected("true or false")
	}
	return false
}

// Null reads null if it is next.
func (r *Reader) Null() bool { return r.Peek()|0x20 == 'n' && r.literal("null") }

func (r *Reader) literal(want string) bool {
	found := strings.EqualFold(r.word(), want)
	if found {
		r.at += len(want)
	}
	return found
}

// Skip reads any value.
func (r *Reader) Skip() {
	switch r.Peek() {
	case '{':
		r.members(func(string) bool {
			r.Skip()
			return true
		})
	case '[':
		for range r.Array() {
			r.Skip()
		}
	case '"':
		r.text()
	default:
		if word := r.word(); word != "" && strings.Contains("+-.0123456789", word[:1]) {
			r.Number()
		} else if !r.Null() && !r.literal("true") && !r.literal("false") {
			r.Expected("a value, such as a number or text in double quotes")
		}
	}
}

// Is reports whether a key is a known one, in any letter case.
func Is(key, known string) bool { return strings.EqualFold(key, known) }
