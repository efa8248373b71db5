package document

import (
	"encoding/json"
	"strings"
)

// These functions walk text that has passed jsonc's check of the syntax.

// skipSpace returns where the next thing starts that is neither space nor a comment.
func skipSpace(text string, at int) int {
	for at < len(text) {
		switch c := text[at]; {
		case c == ' ' || c == '\n' || c == '\r' || c == '\t':
			at++
		case c == '#' || c == '/':
			at = skipComment(text, at)
		case c == 0xc2 && strings.HasPrefix(text[at:], "\u00a0"):
			at += 2
		default:
			return at
		}
	}
	return at
}

// skipComment stops before the end of a line.
func skipComment(text string, at int) int {
	rest := text[at:]
	if strings.HasPrefix(rest, "/*") {
		if end := strings.Index(rest[2:], "*/"); end >= 0 {
			return at + end + 4
		}
	} else if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return at + end
	}
	return len(text)
}

// skipLine passes spaces and comments up to the end of the line.
func skipLine(text string, at int) int {
	for at < len(text) {
		switch text[at] {
		case ' ', '\t':
			at++
		case '#', '/':
			at = skipComment(text, at)
		default:
			return at
		}
	}
	return at
}

// endsInComment reports whether some space and comments would swallow what follows on their line.
func endsInComment(space string) bool {
	for at := 0; at < len(space); at++ {
		if c := space[at]; c == '#' || c == '/' {
			end := skipComment(space, at)
			if end == len(space) {
				return !strings.HasPrefix(space[at:], "/*")
			}
			at = end - 1
		}
	}
	return false
}

func skipString(text string, at int) int {
	for at++; at < len(text) && text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(at+1, len(text))
}

// skipValue returns the end of the value that starts at a place.
func skipValue(text string, at int) int {
	if at < len(text) && text[at] == '"' {
		return skipString(text, at)
	}
	if at < len(text) && text[at] != '{' && text[at] != '[' {
		if end := strings.IndexAny(text[at:], " \t\r\n,]}/#\u00a0"); end >= 0 {
			return at + max(end, 1)
		}
		return len(text)
	}
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = skipString(text, at) - 1
		case '#', '/':
			at = skipComment(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return at
}

// A span is a member of an object, or an element of a list.
type span struct {
	key               string
	start, value, end int // of its key, of its value, and after that
	comma             int // that follows it, or -1
}

// spans yields what is in the object or list that opens at a place.
func spans(text string, open int) func(yield func(span) bool) {
	return func(yield func(span) bool) {
		for at := skipSpace(text, open+1); at < len(text) && text[at] != '}' && text[at] != ']'; {
			s := span{start: at, value: at, comma: -1}
			if text[open] == '{' {
				end := skipString(text, at)
				s.key, s.value = Unquote(text[at:end]), skipSpace(text, skipSpace(text, end)+1)
			}
			s.end = skipValue(text, s.value)
			at = skipSpace(text, s.end)
			if at < len(text) && text[at] == ',' {
				s.comma, at = at, skipSpace(text, at+1)
			}
			if !yield(s) {
				return
			}
		}
	}
}

// Unquote returns the text of a JSON string, or "" for any other value.
func Unquote(value string) (text string) {
	switch {
	case len(value) < 2 || value[0] != '"':
		return ""
	case !strings.Contains(value, `\`):
		return value[1 : len(value)-1]
	}
	_ = json.Unmarshal([]byte(value), &text) // the syntax has been checked
	return text
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// indentAt returns the line break and the indentation before a place, or "" if it is not first on its line.
func indentAt(text string, at int) string {
	start := len(strings.TrimRight(text[:at], " \t"))
	switch {
	case strings.HasSuffix(text[:start], "\r\n"):
		return text[start-2 : at]
	case start > 0 && isBreak(text[start-1]):
		return text[start-1 : at]
	}
	return ""
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }
