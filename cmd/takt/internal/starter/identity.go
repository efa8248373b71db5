package starter

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/draw"
)

// iconFile is the picture in a game's folder that stands for it.
const iconFile = "icon.png"

// Identity is how a package presents itself to a player's system. Each field has a default.
type Identity struct {
	Name    string // shown, and the name of an .app
	Version string
	ID      string // macOS's bundle identifier
}

var (
	versionForm = regexp.MustCompile(`^(\d{1,5})(?:\.(\d{1,5}))?(?:\.(\d{1,5}))?([-+][0-9A-Za-z.+-]+)?$`)
	idForm      = regexp.MustCompile(`^[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$`)
	unfitName   = regexp.MustCompile(`^[. ]|[\x00-\x1f/\\:*?"<>|]`)
)

// Check reports a field that some system would refuse.
func (id Identity) Check() error {
	if _, ok := id.numbers(); id.Version != "" && !ok {
		return fmt.Errorf("the version %q is not like 1.2.3 or 1.2.3-beta, with numbers up to 65535", id.Version)
	}
	if id.ID != "" && !idForm.MatchString(id.ID) {
		return fmt.Errorf("the id %q is not like com.example.game, of letters, digits and hyphens", id.ID)
	}
	if unfitName.MatchString(id.Name) {
		return fmt.Errorf(`the name %q cannot name a file: it may not start with a dot or space, or hold any of /\:*?"<>|`, id.Name)
	}
	return nil
}

func (id Identity) withDefaults(importPath string) Identity {
	host, rest, _ := strings.Cut(importPath, "/")
	parts := strings.Split(host, ".")
	slices.Reverse(parts)
	reversed := regexp.MustCompile(`[^A-Za-z0-9./-]`).ReplaceAllString(path.Join(strings.Join(parts, "."), rest), "-")
	return Identity{
		Name:    cmp.Or(id.Name, path.Base(importPath)),
		Version: cmp.Or(strings.TrimPrefix(id.Version, "v"), "0.0.0"),
		ID:      cmp.Or(id.ID, strings.ReplaceAll(reversed, "/", ".")),
	}
}

// numbers returns the version as Windows holds it.
func (id Identity) numbers() (numbers [4]uint16, ok bool) {
	parts := versionForm.FindStringSubmatch(strings.TrimPrefix(id.Version, "v"))
	if parts == nil {
		return numbers, false
	}
	for i, part := range parts[1:4] {
		n, err := strconv.ParseUint(cmp.Or(part, "0"), 10, 16)
		if err != nil {
			return numbers, false
		}
		numbers[i] = uint16(n)
	}
	return numbers, true
}

// readIcon returns nil if the game has none.
func readIcon(dir string) (image.Image, error) {
	file, err := os.Open(filepath.Join(dir, iconFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	icon, err := png.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return icon, nil
}

// square fits a picture into the middle of a square that is otherwise clear.
func square(picture image.Image, side int) image.Image {
	size, result := picture.Bounds().Size(), image.NewNRGBA(image.Rect(0, 0, side, side))
	size = size.Mul(side).Div(max(size.X, size.Y))
	area := image.Rectangle{Max: size}.Add(image.Pt(side, side).Sub(size).Div(2))
	draw.CatmullRom.Scale(result, area, picture, picture.Bounds(), draw.Src, nil)
	return result
}
