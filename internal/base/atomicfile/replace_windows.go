package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

func replace(path, staging string, fill func(io.Writer) error) error {
	file, err := os.CreateTemp(staging, filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(file.Name(), path)
}
