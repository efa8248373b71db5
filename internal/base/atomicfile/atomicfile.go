// Package atomicfile replaces a file all at once, so that a crash leaves either
// the old contents or the new.
//
// The new contents grow in a hidden staging folder beside the file. The last writer to leave
// removes that folder, and with it whatever a killed writer left there.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/takt3d/takt/internal/base/diskpath"
)

// WriteBytes replaces the file at path with data.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with what fill writes, making its folder if
// need be. If fill fails, the old file stays.
func Write(path string, fill func(io.Writer) error) error {
	if err := write(path, fill); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // its path is the temporary file's
		} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
			err = linkErr.Err
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, fill func(io.Writer) error) error {
	if IsFolder(path) {
		return errors.New("it names a folder")
	}
	if IsStream(path) {
		return writeThrough(path, fill)
	}
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(diskpath.Dir(path), 0o755); err != nil {
		return err
	}
	staging, leave, err := enterStaging(diskpath.Dir(path))
	if err != nil {
		return err
	}
	defer leave()
	return replace(path, staging, func(file io.Writer) error { return buffered(file, fill) })
}

var errOnlyTrying = errors.New("it was only a trial")

// Try returns the error that [Write] would meet in starting on path, and leaves nothing behind.
// A pipe or a device passes untried, since opening one may block.
func Try(path string) error {
	if IsStream(path) {
		return nil
	}
	var made []string // innermost first
	for dir := diskpath.Dir(path); isAbsent(dir) && !slices.Contains(made, dir); dir = diskpath.Dir(dir) {
		made = append(made, dir)
	}
	defer func() {
		for _, dir := range made {
			_ = syscall.Rmdir(dir) // it stays if another program has put a file there
		}
	}()
	if err := Write(path, func(io.Writer) error { return errOnlyTrying }); !errors.Is(err, errOnlyTrying) {
		return err
	}
	return nil
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// IsFolder reports whether a path is a folder's, or is written as one.
func IsFolder(path string) bool {
	_, last := filepath.Split(path)
	info, err := os.Stat(path)
	return last == "" || last == "." || last == ".." || err == nil && info.IsDir()
}

func writeThrough(path string, fill func(io.Writer) error) error {
	file, err := OpenStream(path)
	if err != nil {
		return err
	}
	return errors.Join(buffered(file, fill), file.Close())
}

func buffered(file io.Writer, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 64<<10)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// followLinks returns the file that a symbolic link leads to, even if that does not exist yet.
func followLinks(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		if !filepath.IsAbs(target) {
			target = diskpath.Dir(path) + string(filepath.Separator) + target // Join would cancel a ".." against a link
		}
		path = target
	}
	return "", errors.New("its symbolic links go round in a circle")
}
