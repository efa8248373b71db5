//go:build !windows

package atomicfile

import (
	"io"

	"github.com/google/renameio/v2"
)

func replace(path, staging string, fill func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(staging), renameio.WithPermissions(0o644), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // what this misses goes with the staging folder
	if err := fill(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
