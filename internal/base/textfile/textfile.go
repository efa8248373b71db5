// Package textfile undoes what editors and checkouts do to text.
package textfile

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ToUTF8 drops a byte-order mark and converts UTF-16, which it knows by its mark
// or by the zero byte in its first character.
func ToUTF8(data []byte) []byte {
	order := unicode.LittleEndian
	switch {
	case len(data) < 2:
		return data
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		order = unicode.BigEndian
	default:
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	// A shell may have added a newline of one byte. Other faults become U+FFFD, so there is no error.
	text, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data[:len(data)&^1])
	return text
}

// WithLF reads text with each CRLF as LF.
func WithLF(text io.Reader) io.Reader { return transform.NewReader(text, dropCR{}) }

type dropCR struct{ transform.NopResetter }

func (dropCR) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		last := read == len(src)-1
		switch {
		case src[read] == '\r' && last && !atEOF:
			return written, read, transform.ErrShortSrc
		case src[read] == '\r' && !last && src[read+1] == '\n':
		case written == len(dst):
			return written, read, transform.ErrShortDst
		default:
			dst[written] = src[read]
			written++
		}
	}
	return written, read, nil
}
