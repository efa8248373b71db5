package scene

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/takt3d/takt/internal/base/diskpath"
)

// assetRoot is where a scene's paths lead.
type assetRoot struct {
	fs fs.FS
	// dir is the scene file's folder, seen from the root. On a disk it may lie
	// outside, and then absolute says how to get back in: the root's real path, then those through links.
	dir      string
	absolute []string
}

func diskRoot(file, assetDir string) (assetRoot, error) {
	root, err := os.OpenRoot(assetDir)
	if err != nil {
		return assetRoot{}, fmt.Errorf("the asset root %w", openError(assetDir, err))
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
	return assetRoot{root.FS(), filepath.ToSlash(dir), absolute}, nil
}

// isAbsolute is true of a path from the top of any system's disk, and of a URL.
func isAbsolute(name string) bool {
	return path.IsAbs(name) || filepath.VolumeName(name) != "" || strings.Index(name, ":/") == 1 || strings.Contains(name, "://")
}

// resolve turns a path in the file into one from the root. It goes by the text alone, so that nothing outside is touched.
func (a assetRoot) resolve(name string) (string, bool) {
	name = strings.ReplaceAll(name, `\`, "/")
	absolute := isAbsolute(name)
	full := path.Join(a.dir, name)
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

// path reads the path of an asset, and returns it as seen from the asset root.
func (r *reader) path() string {
	at, name := r.Position(), r.Text()
	if name == "" {
		return ""
	}
	full, inside := r.scene.assets.resolve(name)
	if !inside {
		r.FailAt(at, "%.200q is outside the asset root; move it inside, or name a wider root with --assets", name)
	} else if _, checked := r.scene.files[full]; !checked && r.entities == nil {
		r.scene.files[full] = struct{}{}
		if _, err := fs.Stat(r.scene.assets.fs, full); err != nil {
			r.FailAt(at, "%v", openError(name, err))
		}
	}
	return full
}
