// Package prefs keeps what belongs to the player rather than to a world, such as settings and best
// scores, in versioned JSON files.
//
//   - Find the game's folder: [Dir]
//   - Read and write a file: [Load], [Save]
//
// It is for setup and update. To save a world, see package replay.
package prefs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/internal/base/atomicfile"
)

// MaxFileSize is in bytes.
const MaxFileSize = 16 << 20

type file struct {
	Version int             `json:"version"`
	Data    json.RawMessage `json:"data"`
}

// Dir returns a game's folder under [os.UserConfigDir], and makes it if it is missing.
func Dir(game string) (string, error) {
	if !filepath.IsLocal(game) {
		return "", fmt.Errorf("%q cannot name a game's folder", game)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(config, game)
	return dir, os.MkdirAll(dir, 0o700)
}

// Save writes a value with the version of its layout, from 1. A crash on the way leaves the old file as it was.
func Save[T any](path string, version int, value T) error {
	if version < 1 {
		panic("prefs: Save needs a version of 1 or more")
	}
	data, err := json.Marshal(value)
	if err == nil {
		data, err = json.MarshalIndent(file{version, data}, "", "  ")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(data) >= MaxFileSize {
		return fmt.Errorf("%s: larger than %d bytes", path, MaxFileSize)
	}
	return atomicfile.WriteBytes(path, append(data, '\n'))
}

// Load reads what Save wrote over the defaults that value holds, and returns the file's version: 0
// if there is no file, which is no error. A faulty file, or one of a version above newest, is an
// error and leaves value alone. Do not save over it: it may be all that the player has.
func Load[T any](path string, newest int, value *T) (version int, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err == nil && info.Size() > MaxFileSize {
		return 0, fmt.Errorf("%s: larger than %d bytes", path, MaxFileSize)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	var f file
	switch err = json.Unmarshal(data, &f); {
	case err != nil:
	case f.Version < 1 || f.Data == nil:
		err = errors.New(`expected a "version" and "data"`)
	case f.Version > newest:
		err = fmt.Errorf("version %d is newer than this build's %d", f.Version, newest)
	default:
		if err = json.Unmarshal(f.Data, new(T)); err == nil { // a trial, so that a fault changes nothing
			return f.Version, json.Unmarshal(f.Data, value)
		}
	}
	return 0, fmt.Errorf("%s: %w", path, err)
}
