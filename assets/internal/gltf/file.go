// Package gltf parses the glTF 2.0 and GLB formats, and decodes their accessors, within limits.
package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/takt3d/takt/assets/internal/meshopt"
)

const (
	maxObjects = 1 << 21 // in the JSON
	// Decoded data may take baseAllowance plus expansion times the bytes read, up to maxDecoded,
	// so that a small file cannot ask for much memory.
	baseAllowance = 64 << 20
	expansion     = 64
	maxDecoded    = 1 << 30
)

// File is a parsed file, which reads its buffers as they are needed.
type File struct {
	Document
	binary      []byte
	buffers     map[int][]byte
	unpacked    map[int][]byte // compressed buffer views
	open        func(path string) ([]byte, error)
	read, spent int64
}

// Parse reads JSON or GLB. open fetches a file that it refers to, by its decoded relative path.
func Parse(data []byte, open func(path string) ([]byte, error)) (*File, error) {
	f := &File{open: open, buffers: map[int][]byte{}, unpacked: map[int][]byte{}, read: int64(len(data))}
	text := data
	if bytes.HasPrefix(data, []byte("glTF")) {
		var err error
		if text, f.binary, err = splitGLB(data); err != nil {
			return nil, err
		}
	}
	text = bytes.TrimRight(bytes.TrimPrefix(text, []byte("\xef\xbb\xbf")), "\x00")
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if bytes.HasPrefix(text, []byte("version https://git-lfs")) {
			return nil, errors.New("this is a Git LFS pointer, not the model: run git lfs pull")
		}
		return nil, errors.New("not a glTF or GLB file")
	}
	if bytes.Count(text, []byte("{")) > maxObjects || bytes.Count(text, []byte(",")) > 8*maxObjects {
		return nil, fmt.Errorf("the JSON is over the limit of %d objects and %d values", maxObjects, 8*maxObjects)
	}
	if err := json.Unmarshal(text, &f.Document); err != nil {
		return nil, describeJSONError(text, err)
	}
	if !strings.HasPrefix(f.Asset.Version, "2.") {
		return nil, fmt.Errorf("asset.version is %.20q, but only glTF 2 is supported", f.Asset.Version)
	}
	if v := f.Asset.MinVersion; v != "" && v != "2.0" {
		return nil, fmt.Errorf("asset.minVersion is %.20q, but only glTF 2.0 is supported", v)
	}
	return f, nil
}

func splitGLB(data []byte) (text, bin []byte, err error) {
	if len(data) < 20 {
		return nil, nil, errors.New("the GLB header is cut short")
	}
	if v := binary.LittleEndian.Uint32(data[4:]); v != 2 {
		return nil, nil, fmt.Errorf("GLB version %d is not supported: only 2 is", v)
	}
	if n := int64(binary.LittleEndian.Uint32(data[8:])); n >= 20 && n < int64(len(data)) {
		data = data[:n]
	}
	for rest := data[12:]; len(rest) >= 8; {
		size, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:8])
		rest = rest[8:]
		if size > int64(len(rest)) {
			return nil, nil, fmt.Errorf("the file is cut short: a chunk of %d bytes has only %d", size, len(rest))
		}
		if kind == "JSON" && text == nil {
			text = rest[:size]
		} else if kind == "BIN\x00" && bin == nil {
			bin = rest[:size]
		}
		rest = rest[size:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	return text, bin, nil
}

func describeJSONError(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")) }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(e.Offset), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(e.Offset), e.Field, e.Value)
	}
	return err
}

// Spend accounts for memory about to be allocated, and refuses it past the limit.
func (f *File) Spend(count, size int) error {
	limit := min(baseAllowance+expansion*f.read, maxDecoded)
	if count < 0 || int64(count) > limit || f.spent+int64(count)*int64(size) > limit {
		return fmt.Errorf("decoding needs more than %d MiB, the limit for a model of %d bytes", limit>>20, f.read)
	}
	f.spent += int64(count) * int64(size)
	return nil
}

// At returns a pointer to list[index], or an error that names the list.
func At[T any](list []T, index int, name string) (*T, error) {
	if index < 0 || index >= len(list) {
		return nil, fmt.Errorf("%s[%d] does not exist: there are %d", name, index, len(list))
	}
	return &list[index], nil
}

// Or returns *p, or fallback if the field was left out.
func Or[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// IsEmbedded reports whether a URI holds its own data.
func IsEmbedded(uri string) bool { return len(uri) >= 5 && strings.EqualFold(uri[:5], "data:") }

// Path turns a URI into a relative path. It refuses other hosts and absolute paths.
func Path(uri string) (string, error) {
	path := uri
	if decoded, err := url.PathUnescape(uri); err == nil {
		path = decoded
	}
	path = strings.ReplaceAll(path, `\`, "/")
	if first, _, _ := strings.Cut(path, "/"); first == "" || strings.Contains(first, ":") {
		return "", fmt.Errorf("%.200q is not a relative path: a model can only read files inside the asset root", uri)
	}
	return path, nil
}

// Embedded decodes a data URI.
func Embedded(uri string) ([]byte, error) {
	header, payload, _ := strings.Cut(uri, ",")
	if unescaped, err := url.PathUnescape(payload); err == nil {
		payload = unescaped
	}
	if !strings.HasSuffix(header, ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "="))
	if err != nil {
		return nil, fmt.Errorf("data URI: %w", err)
	}
	return data, nil
}

func (f *File) buffer(index int) ([]byte, error) {
	if data, ok := f.buffers[index]; ok {
		return data, nil
	}
	b, err := At(f.Buffers, index, "buffers")
	if err != nil {
		return nil, err
	}
	var data []byte
	switch {
	case b.URI == "" && f.binary == nil:
		err = errors.New("it has no uri, and the file has no binary chunk")
	case b.URI == "":
		data = f.binary
	case IsEmbedded(b.URI):
		data, err = Embedded(b.URI)
	default:
		var path string
		if path, err = Path(b.URI); err == nil {
			data, err = f.open(path)
		}
		f.read += int64(len(data))
		if err == nil {
			err = f.Spend(len(data), 1)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("buffers[%d]: %w", index, err)
	}
	f.buffers[index] = data
	return data, nil
}

// View returns the bytes of a buffer view, and its stride.
func (f *File) View(index int) (data []byte, stride int, err error) {
	v, err := At(f.BufferViews, index, "bufferViews")
	if err != nil {
		return nil, 0, err
	}
	switch {
	case v.Extensions.Meshopt == nil:
		data, err = f.span(v.Span)
	case f.unpacked[index] == nil:
		data, err = f.unpack(v)
		f.unpacked[index] = data
	default:
		data = f.unpacked[index]
	}
	if err != nil {
		return nil, 0, fmt.Errorf("bufferViews[%d]: %w", index, err)
	}
	return data, v.ByteStride, nil
}

func (f *File) span(s Span) ([]byte, error) {
	data, err := f.buffer(s.Buffer)
	if err != nil {
		return nil, err
	}
	if s.ByteOffset < 0 || s.ByteLength < 0 || s.ByteOffset > len(data) || s.ByteLength > len(data)-s.ByteOffset {
		return nil, fmt.Errorf("with offset %d and length %d it lies outside its buffer of %d bytes", s.ByteOffset, s.ByteLength, len(data))
	}
	return data[s.ByteOffset:][:s.ByteLength], nil
}

func (f *File) unpack(v *BufferView) ([]byte, error) {
	packed := v.Extensions.Meshopt
	data, err := f.span(packed.Span)
	if err != nil {
		return nil, err
	}
	if packed.ByteStride < 1 || packed.ByteStride > 256 {
		return nil, fmt.Errorf("a compressed byteStride of %d is outside 1 to 256", packed.ByteStride)
	}
	if err := f.Spend(packed.Count, packed.ByteStride); err != nil {
		return nil, err
	}
	out := make([]byte, packed.Count*packed.ByteStride)
	if err := meshopt.Decode(out, data, packed.ByteStride, packed.Mode, packed.Filter); err != nil {
		return nil, err
	}
	return out, nil
}
