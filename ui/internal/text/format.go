package text

import (
	"reflect"
	"strconv"
	"unicode/utf8"
)

// Appendf is fmt.Appendf for numbers, strings and booleans, whose arguments stay off
// the heap. With no arguments the format is taken literally.
func Appendf(out []byte, format string, args ...any) []byte {
	out, _ = AppendFrom(out, format, 0, args)
	return out
}

// AppendFrom is Appendf for one part of a format. It starts at the next argument, and returns the one after.
func AppendFrom(out []byte, format string, next int, args []any) ([]byte, int) {
	if len(args) == 0 {
		return append(out, format...), 0
	}
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			out = append(out, format[i])
			continue
		}
		var v verb
		i = v.parse(format, i+1)
		if v.index > 0 {
			next = v.index - 1
		}
		switch {
		case v.letter == '%':
			out = append(out, '%')
		case next >= len(args):
			out = append(out, "%!(MISSING)"...)
		default:
			out, next = v.pad(v.value(out, reflect.ValueOf(args[next])), len(out)), next+1
		}
	}
	return out, next
}

type verb struct {
	letter           byte
	plus, left, zero bool
	width, precision int
	index            int // of the argument, from 1, as in %[2]d; or 0
}

// parse returns the index of the verb's letter.
func (v *verb) parse(format string, i int) int {
	const longest = 100
	for v.precision = -1; i < len(format); i++ {
		switch c := format[i]; {
		case c == '[' && i+2 < len(format) && format[i+1] > '0' && format[i+1] <= '9' && format[i+2] == ']':
			v.index, i = int(format[i+1]-'0'), i+2
		case c == '+':
			v.plus = true
		case c == '-':
			v.left = true
		case c == '.':
			v.precision = 0
		case c < '0' || c > '9':
			v.letter = c
			return i
		case v.precision >= 0:
			v.precision = min(v.precision*10+int(c-'0'), longest)
		case c == '0' && v.width == 0:
			v.zero = true
		default:
			v.width = min(v.width*10+int(c-'0'), longest)
		}
	}
	return i
}

func (v *verb) value(out []byte, arg reflect.Value) []byte {
	base := 10
	if v.letter == 'x' {
		base = 16
	}
	if v.plus && (arg.CanInt() && arg.Int() >= 0 || arg.CanUint() || arg.CanFloat() && arg.Float() >= 0) {
		out = append(out, '+')
	}
	switch {
	case arg.CanInt() && v.letter == 'c':
		return utf8.AppendRune(out, rune(arg.Int()))
	case arg.CanInt():
		return strconv.AppendInt(out, arg.Int(), base)
	case arg.CanUint():
		return strconv.AppendUint(out, arg.Uint(), base)
	case arg.CanFloat():
		letter, precision, bits := v.letter, v.precision, 64
		if letter != 'f' && letter != 'e' {
			letter = 'g'
		} else if precision < 0 {
			precision = 6
		}
		if arg.Kind() == reflect.Float32 {
			bits = 32
		}
		return strconv.AppendFloat(out, arg.Float(), letter, precision, bits)
	case arg.Kind() == reflect.String && v.letter == 'q':
		return strconv.AppendQuote(out, arg.String())
	case arg.Kind() == reflect.String:
		return append(out, arg.String()...)
	case arg.Kind() == reflect.Bool:
		return strconv.AppendBool(out, arg.Bool())
	}
	return append(out, "%!(pass a number, a string or a bool)"...)
}

// pad widens what has been appended since start.
func (v *verb) pad(out []byte, start int) []byte {
	missing, fill := v.width-utf8.RuneCount(out[start:]), byte(' ')
	if v.zero && !v.left {
		fill = '0'
		if start < len(out) && (out[start] == '-' || out[start] == '+') {
			start++
		}
	}
	for range missing {
		out = append(out, fill)
		if !v.left {
			copy(out[start+1:], out[start:])
			out[start] = fill
		}
	}
	return out
}
