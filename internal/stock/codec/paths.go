package codec

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/takt3d/takt/internal/base/diskpath"
)

// AssetRoot is where a scene's paths lead.
type AssetRoot struct {
	FS fs.FS
	// Dir is the scene file's folder, seen from the root. On a disk it may lie
	// outside, and then absolute says how to get back in: the root's real path, then those through links.
	Dir      string
	absolute []string
}

// DiskRoot returns the root for a scene file on the disk.
func DiskRoot(file, assetDir string) (AssetRoot, error) {
	root, err := os.OpenRoot(assetDir)
	if err != nil {
		return AssetRoot{}, fmt.Errorf("the asset root %w", OpenError(assetDir, err))
	}
	absolute := []string{diskpath.Real(assetDir)}
	dir, err := filepath.Rel(absolute[0], diskpath.Real(diskpath.Dir(file)))
	if err != nil {
		dir = "." // on another drive
	}
	given, _ := filepath.Abs(assetDir)
	for _, other := range []string{given, diskpath.InRealDir(assetDir)} {
		if other != "" && diskpath.Real(other) == absolute[0] {
			absolute = append(absolute, other)
		}
	}
	for i := range absolute {
		absolute[i] = filepath.ToSlash(absolute[i])
	}
	return AssetRoot{root.FS(), filepath.ToSlash(dir), absolute}, nil
}

// isAbsolute is true of a path from the top of any system's disk, and of a URL.
func isAbsolute(name string) bool {
	return path.IsAbs(name) || filepath.VolumeName(name) != "" || strings.Index(name, ":/") == 1 || strings.Contains(name, "://")
}

// resolve turns a path in the file into one from the root. It goes by the text alone, so that nothing outside is touched.
func (a AssetRoot) resolve(name string) (string, bool) {
	name = strings.ReplaceAll(name, `\`, "/")
	absolute := isAbsolute(name)
	full := path.Join(a.Dir, name)
	if a.absolute == nil {
		return full, !absolute && fs.ValidPath(full)
	}
	if !absolute {
		name = path.Join(a.absolute[0], full)
	}
	for _, root := range a.absolute {
		if inner, ok := strings.CutPrefix(path.Clean(name), strings.TrimSuffix(root, "/")+"/"); ok {
			return inner, fs.ValidPath(inner)
		}
	}
	return "", false
}

// Spelling turns a path from the root into one from the file.
func (a AssetRoot) Spelling(asset string) string {
	from, to := a.Dir, asset
	if a.absolute != nil {
		from, to = path.Join(a.absolute[0], from), path.Join(a.absolute[0], to)
	}
	rel, err := filepath.Rel(filepath.FromSlash(from), filepath.FromSlash(to))
	if asset == "" || err != nil {
		return asset
	}
	return filepath.ToSlash(rel)
}

// path reads the path of an asset, and returns it as seen from the asset root.
func (r *Reader) path() string {
	at, name := r.Position(), r.Text()
	if name == "" {
		return ""
	}
	full, inside := r.File.Assets.resolve(name)
	if !inside {
		r.FailAt(at, "%.200q is outside the asset root; move it inside, or name a wider root with --assets", name)
	} else if _, checked := r.File.Paths[full]; !checked && r.Entities == nil {
		if _, err := fs.Stat(r.File.Assets.FS, full); err != nil {
			r.FailAt(at, "%v", OpenError(name, err))
			return full
		}
		r.File.Paths[full] = struct{}{}
	}
	return full
}

// OpenError names a file and why it would not open.
func OpenError(name string, err error) error {
	return fmt.Errorf("%s: %w", name, diskpath.Reason(err))
}
