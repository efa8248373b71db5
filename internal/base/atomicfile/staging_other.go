//go:build !unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// abandonedAfter is far longer than a writer takes between closing its file and renaming it.
// Before that, Windows refuses to remove the file, as it is open.
const abandonedAfter = time.Minute

// enterStaging returns the staging folder in dir. Each writer keeps a file open there, so that the folder stays.
func enterStaging(dir string) (staging string, leave func(), err error) {
	staging = filepath.Join(dir, ".takt-partial")
	var hold *os.File
	for hold == nil { // another writer may remove it while it is empty
		if err := os.Mkdir(staging, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", nil, err
		}
		hold, err = os.CreateTemp(staging, "hold")
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", nil, err
		}
	}
	return staging, func() {
		// What cannot be removed is left for the next writer.
		_, _ = hold.Close(), os.Remove(hold.Name())
		entries, _ := os.ReadDir(staging)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
				_ = os.Remove(filepath.Join(staging, entry.Name()))
			}
		}
		_ = os.Remove(staging)
	}, nil
}
