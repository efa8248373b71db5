// Package recording reads and writes saves and recordings. Both are one kind of
// file, a header and then chunks, which docs/formats.md specifies.
package recording

import (
	"slices"
	"strings"
	"unicode"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/physics"
)

const (
	// Format is the newest version of the file that this build reads, and the one that it writes.
	Format = 2
	// EngineRevision changes whenever the engine could give another state from the same input.
	EngineRevision = store.Revision*1000 + physics.Revision
)

// The limits that writers and readers share. A file's length has none.
const (
	// MaxStateSize bounds one encoded state, in bytes.
	MaxStateSize = 16 << 30
	// MaxSentStateSize bounds a state that one machine sends to another.
	MaxSentStateSize = 512 << 20
	// MaxChunkSize bounds one chunk once it is decompressed. In version 1 a chunk holds a whole state.
	MaxChunkSize = 512 << 20
	// maxBlockSteps is a second at the highest tick rate.
	maxBlockSteps = 1000
)

// Header says what wrote a file.
type Header struct {
	Format         int    `cbor:"format"`
	Game           string `cbor:"game"`
	EngineRevision int    `cbor:"engineRevision"`
	GameRevision   int    `cbor:"gameRevision"`
	TickRate       int    `cbor:"tickRate"`
	// Command, if the takt command wrote the file, is the arguments that start the same game.
	Command []string `cbor:"command,omitempty"`
	// Program is the import path of the main package, which outlasts a new title or file name.
	Program string `cbor:"program,omitempty"`
	// Crash, in a crash file, is the build, the driver, the panic and its stack.
	Crash string `cbor:"crash,omitempty"`
}

// CrashReport returns Crash with nothing in it that a terminal would act on, since it comes from a player.
func (h *Header) CrashReport() string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, h.Crash)
}

// SameGame reports whether two headers may be of one game, in any version. All scene files count as one game.
func (h *Header) SameGame(other *Header) bool {
	if a, b := h.Command, other.Command; len(a) > 0 && len(b) > 0 {
		return a[0] == b[0] && (a[0] != "demo" || slices.Equal(a, b))
	}
	return h.Game == other.Game || h.Program != "" && h.Program == other.Program
}

// Identity returns the header that files of a world get. The main loop fills it in.
func Identity(w *ecs.World) *Header {
	h := store.Local[Header](store.Of(w))
	h.Format, h.EngineRevision, h.TickRate = Format, EngineRevision, w.TickRate()
	return h
}
