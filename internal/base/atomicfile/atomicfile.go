// Package atomicfile replaces a file all at once, so that a crash leaves either
// the old contents or the new.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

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
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(diskpath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(diskpath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := buffered(file, fill); err != nil {
		return err
	}
	if err := errors.Join(file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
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
