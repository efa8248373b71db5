package loop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/takt3d/takt/internal/base/textfile"
	"github.com/takt3d/takt/systems"
)

// The names by which SDL's users know them.
const mappingsFile, mappingsVariable = "gamecontrollerdb.txt", "SDL_GAMECONTROLLERCONFIG"

// addGamepadMappings reads the game's, and then the player's, which take precedence.
func (l *Loop) addGamepadMappings() {
	add := func(from, text string, err error) {
		if err == nil {
			err = l.Display.window.AddMappings(text)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			l.Warn(fmt.Errorf("%s: %w", from, err))
		}
	}
	addFile := func(from string, folder fs.FS) {
		data, err := fs.ReadFile(folder, mappingsFile)
		add(from+" "+mappingsFile, string(textfile.ToUTF8(data)), err)
	}
	addFile("the game's", systems.Assets(l.World).FS())
	if packaged != "" {
		if dir, err := playerDir(); err == nil {
			addFile("the player's", os.DirFS(dir))
		}
	}
	add(mappingsVariable, os.Getenv(mappingsVariable), nil)
}

func (l *Loop) reportUnmappedGamepads() {
	for _, pad := range l.Display.window.Unmapped() {
		problem := fmt.Errorf("the controller %s has no mapping, and is ignored; add its line to %s or %s", pad, mappingsFile, mappingsVariable)
		l.Warn(problem)
		l.Tools.Notify(problem.Error())
	}
}
