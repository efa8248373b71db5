package assets

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/image/webp"

	"github.com/takt3d/takt/assets/internal/radiance"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/base/textfile"
)

// Limits on what is loaded. docs/assets.md lists the others.
const (
	MaxFileSize    = 512 << 20   // bytes
	MaxImagePixels = 8192 * 8192 // in one decoded image
)

// cleanPath returns name as an fs.FS wants it, or an error if it leaves the root.
func cleanPath(name string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(clean) {
		return "", fmt.Errorf("%.200s: the path leaves the asset root", name)
	}
	return clean, nil
}

// matchCase returns the path that differs from name only in letter case, or name if none does.
func matchCase(fsys fs.FS, name string) string {
	found := "."
	for part := range strings.SplitSeq(name, "/") {
		entries, _ := fs.ReadDir(fsys, found)
		match := ""
		for _, e := range entries {
			if e.Name() == part || match == "" && strings.EqualFold(e.Name(), part) {
				match = e.Name()
			}
		}
		if match == "" {
			return name
		}
		found = path.Join(found, match)
	}
	return found
}

// readFile reads a regular file inside the root, in whatever letter case it has.
func readFile(fsys fs.FS, name string) ([]byte, error) {
	name, err := cleanPath(name)
	if err != nil {
		return nil, err
	}
	// Stat comes first because opening a pipe would block.
	actual := name
	info, err := fs.Stat(fsys, actual)
	if errors.Is(err, fs.ErrNotExist) {
		actual = matchCase(fsys, name)
		info, err = fs.Stat(fsys, actual)
	}
	switch {
	case err != nil:
		return nil, pathError(name, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", name)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s: %d bytes is over the limit of %d MiB", name, info.Size(), MaxFileSize>>20)
	}
	f, err := fsys.Open(actual)
	if err != nil {
		return nil, pathError(name, err)
	}
	defer f.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, pathError(name, err)
	}
	return data, nil
}

// pathError words a failure as "name: reason", without the system call.
func pathError(name string, err error) error {
	return fmt.Errorf("%s: %w", name, diskpath.Reason(err))
}

// LoadImage reads a PNG, JPEG, WebP or Radiance HDR file.
func LoadImage(fsys fs.FS, name string) (*Image, error) {
	data, err := readFile(fsys, name)
	if err != nil {
		return nil, err
	}
	m, err := DecodeImage(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m.Name = name
	return m, nil
}

// LoadShader reads a GLSL file. It is compiled when it is first drawn.
func LoadShader(fsys fs.FS, name string) (*Shader, error) {
	data, err := readFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return &Shader{Name: name, Source: string(textfile.ToUTF8(data))}, nil
}

// DecodeImage decodes PNG, JPEG or WebP as RGBA8, and Radiance HDR as RGBFloat. It goes by the
// contents, not by a file name.
func DecodeImage(data []byte) (*Image, error) {
	_, decode, err := probeImage(data)
	if err != nil {
		return nil, err
	}
	return decode()
}

// probeImage checks an image's size before anything is allocated for it, and returns its bytes in memory.
func probeImage(data []byte) (size int, decode func() (*Image, error), err error) {
	var readConfig func(io.Reader) (image.Config, error)
	var read func(io.Reader) (image.Image, error)
	switch {
	case radiance.Is(data):
		h, err := radiance.ReadHeader(data)
		if err != nil {
			return 0, nil, err
		}
		return 12 * h.Width * h.Height, func() (*Image, error) {
			m := NewImage(h.Width, h.Height, RGBFloat)
			if err := h.Decode(m.Floats); err != nil {
				return nil, err
			}
			return m, nil
		}, checkImageSize(h.Width, h.Height)
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		readConfig, read = png.DecodeConfig, png.Decode
	case bytes.HasPrefix(data, []byte("\xff\xd8")):
		readConfig, read = jpeg.DecodeConfig, jpeg.Decode
	case bytes.HasPrefix(data, []byte("RIFF")):
		readConfig, read = webp.DecodeConfig, decodeWebP
	default:
		return 0, nil, errors.New("not a PNG, JPEG, WebP or Radiance HDR image")
	}
	c, err := readConfig(bytes.NewReader(data))
	if err != nil {
		return 0, nil, err
	}
	return 4 * c.Width * c.Height, func() (*Image, error) {
		src, err := read(bytes.NewReader(data))
		if err == nil {
			err = checkImageSize(src.Bounds().Dx(), src.Bounds().Dy())
		}
		if err != nil {
			return nil, err
		}
		return FromImage(src), nil
	}, checkImageSize(c.Width, c.Height)
}

func checkImageSize(width, height int) error {
	if width < 1 || height < 1 || width > MaxImageSide || height > MaxImageSide || width*height > MaxImagePixels {
		return fmt.Errorf("the image is %dx%d, but the limits are %d a side and %d pixels", width, height, MaxImageSide, MaxImagePixels)
	}
	return nil
}
