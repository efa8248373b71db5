// Package livecode is what takt dev and the game that it runs share: a folder, which
// outlives each build, and commands on the game's standard input.
//
// A game records itself into the folder as it plays, so that its world survives
// whatever ends it. The next build continues from the newest recording.
package livecode

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// FolderVariable is the environment variable that names the folder.
const FolderVariable = "TAKT_DEV"

// The statuses by which a game ends at takt dev's request, or at its player's.
const (
	ExitHandedOver = 75
	ExitRestart    = 76 // the next build starts from its own setup
)

// Command is a line of JSON from takt dev. The first is read before setup, and the end of input ends the game.
type Command struct {
	// Problem is shown over the game until the next command.
	Problem string `json:",omitempty"`
	// Hold, in the first command, shows the world without running ticks.
	Hold bool `json:",omitempty"`
	// Blank goes with Hold, and runs no frame systems either, so that only the Problem shows.
	Blank bool `json:",omitempty"`
	// HandOver says that a new build is ready.
	HandOver bool `json:",omitempty"`
}

// Recordings returns the paths of a folder's recordings, oldest first.
func Recordings(folder string) []string {
	names, _ := fs.Glob(os.DirFS(folder), "*.takt") // the pattern is valid
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names
}

// NextRecording returns the path for a recording that is newer than all in the folder.
func NextRecording(folder string) string {
	var last int
	if all := Recordings(folder); len(all) > 0 {
		last, _ = strconv.Atoi(strings.TrimSuffix(filepath.Base(all[len(all)-1]), ".takt")) // this function named it
	}
	return filepath.Join(folder, fmt.Sprintf("%08d.takt", last+1))
}
