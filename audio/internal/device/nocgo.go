//go:build !cgo && !takt_web

package device

import (
	"errors"

	"github.com/takt3d/takt/audio/internal/mixer"
)

// Open always fails.
func Open(*mixer.Mixer) (stop func(), err error) {
	return nil, errors.New("this build was made without cgo")
}
