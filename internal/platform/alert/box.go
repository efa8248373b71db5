//go:build !windows

package alert

import (
	"os/exec"
	"runtime"
)

// The text is an argument, and never a part of a script or of markup.
func show(title, text string) error {
	if runtime.GOOS == "darwin" {
		const script = "on run argv\ndisplay alert (item 1 of argv) message (item 2 of argv) as critical\nend run"
		return exec.Command("/usr/bin/osascript", "-e", script, "--", title, text).Run()
	}
	return exec.Command("zenity", "--error", "--no-markup", "--title="+title, "--text="+text).Run()
}
