//go:build takt_web

package device

import (
	"errors"

	"github.com/takt3d/takt/audio/internal/mixer"
)

// Open fails.
func Open(*mixer.Mixer) (stop func(), err error) { return nil, errors.New("a page has no sound") }
