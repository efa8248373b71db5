// Package diskpath follows paths as the system does. Package filepath drops "link/.." by
// its text, which leads to another folder.
package diskpath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

func trimSeparators(name string) string {
	return strings.TrimRightFunc(name, func(r rune) bool { return r == '/' || r == filepath.Separator })
}

// Dir is [filepath.Dir], but keeps each "..".
func Dir(name string) string {
	if dir, _ := filepath.Split(name); strings.Contains(dir, "..") {
		return trimSeparators(dir)
	}
	return filepath.Dir(name)
}

// Real returns the absolute path without links. The file need not exist.
func Real(name string) string {
	if runtime.GOOS == "windows" { // which does go by the text
		if absolute, err := filepath.Abs(name); err == nil {
			name = absolute
		}
	} else if working, err := os.Getwd(); err == nil && !filepath.IsAbs(name) {
		name = working + "/" + name
	}
	return resolve(name)
}

func resolve(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	dir, last := filepath.Split(trimSeparators(name))
	if dir == "" || last == "" {
		return filepath.Clean(name)
	}
	return filepath.Join(resolve(dir), last)
}

// InRealDir is [Real], but does not follow a link that is the last element.
func InRealDir(name string) string {
	dir, last := filepath.Split(trimSeparators(name))
	return filepath.Join(Real(dir), last)
}

// ErrLink is why an [os.Root] refuses a path that looks to be inside it.
var ErrLink = errors.New("a link on this path is absolute or leads out of the asset root;" +
	" copy the file in, or use a relative link and a root that holds its target, named with --assets")

// Reason returns why a file could not be opened, without its path or the system call.
func Reason(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil && err.Error() == "path escapes from parent" { // os does not export it
		return ErrLink
	}
	return err
}
