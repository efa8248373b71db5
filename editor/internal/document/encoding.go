package document

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// encoding is what textfile.ToUTF8 took off a file.
type encoding struct {
	order      binary.AppendByteOrder // nil for UTF-8
	mark, tail string                 // the byte-order mark, and a last byte that a shell has added to UTF-16
}

func encodingOf(data []byte) (e encoding) {
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(data, []byte(mark)) {
			e.mark = mark
		}
	}
	switch {
	case len(data) < 2:
		return e
	case e.mark == "\xff\xfe" || data[0] != 0 && data[1] == 0:
		e.order = binary.LittleEndian
	case e.mark == "\xfe\xff" || data[0] == 0 && data[1] != 0:
		e.order = binary.BigEndian
	default:
		return e
	}
	e.tail = string(data[len(data)&^1:])
	return e
}

func (e encoding) encode(text []byte) []byte {
	if e == (encoding{}) {
		return text
	}
	out := []byte(e.mark)
	if e.order == nil {
		return append(out, text...)
	}
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		out = e.order.AppendUint16(out, unit)
	}
	return append(out, e.tail...)
}
