package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/internal/base/diskpath"
)

// pathInRoot returns a file's path as seen from the asset root, which is its own folder if empty.
// A link that the root would refuse stands for its target.
func pathInRoot(file, root string) (dir, name string, err error) {
	dir = cmp.Or(root, diskpath.Dir(file))
	name, inside := within(dir, diskpath.InRealDir(file))
	if !inside || refusesLink(dir, name) {
		target := diskpath.Real(file)
		dir = cmp.Or(root, filepath.Dir(target))
		name, inside = within(dir, target)
		if !inside {
			return "", "", fmt.Errorf("%s is outside the asset root %s; name one that holds %s with --assets", file, dir, target)
		}
	}
	return dir, filepath.ToSlash(name), nil
}

func within(dir, file string) (name string, inside bool) {
	name, err := filepath.Rel(diskpath.Real(dir), file)
	return name, err == nil && filepath.IsLocal(name)
}

func refusesLink(dir, name string) bool {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(name)
	return diskpath.Reason(err) == diskpath.ErrLink
}
