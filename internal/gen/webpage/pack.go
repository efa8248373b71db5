package webpage

import (
	"bytes"
	"compress/gzip"
)

// pack compresses a module, as a host cannot be relied on to.
func pack(data []byte, quick bool) []byte {
	level := gzip.BestCompression
	if quick {
		level = gzip.NoCompression
	}
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, level) // the level is valid
	_, _ = w.Write(data)                     // memory takes it all
	_ = w.Close()
	return out.Bytes()
}
