package dev

import (
	"path/filepath"
	"regexp"
	"strings"
)

// call matches the two lines of a call in a stack: the function with its arguments, and the file and line with offsets.
var call = regexp.MustCompile(`(?m)^(\S.*?)(?:\([^()]*\))?\n\t(.+:\d+)(?: .*)?$`)

// shortStack fits a crash's report to a window: the first goroutine alone, a line to a call, and paths from the game's
// folder. It leaves out the engine's calls that lead to the game's, of which there are dozens.
func shortStack(report, dir string) string {
	reason, stack, found := strings.Cut(report, "\ngoroutine ")
	if !found {
		return report
	}
	stack, _, _ = strings.Cut(stack, "\n\n")
	dir, _ = filepath.Abs(dir) // or else paths stay whole
	lines, inGame := []string{strings.TrimSpace(reason)}, false
	for _, match := range call.FindAllStringSubmatch(stack, -1) {
		function, place := match[1], strings.TrimPrefix(match[2], filepath.ToSlash(dir)+"/")
		isEngine := strings.HasPrefix(function, "github.com/takt3d/takt") || strings.HasPrefix(place, "engine/")
		if function == "panic" || strings.HasPrefix(function, "runtime.") || isEngine && inGame {
			continue
		}
		inGame = inGame || strings.HasPrefix(function, "main.")
		lines = append(lines, "    "+place+" in "+function[strings.LastIndexByte(function, '/')+1:])
	}
	return strings.Join(lines, "\n")
}
