package doctor

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func machine(programs ...string) Machine {
	has := func(name string) bool { return slices.Contains(programs, name) }
	return Machine{
		OS: "linux", Has: has, Exists: func(string) bool { return has("drivers") }, Getenv: func(string) string { return "" },
		Run: func(program string, args ...string) (string, error) {
			if last := args[len(args)-1]; has(program) && !has("no "+last) {
				return map[string]string{"GOVERSION": "go1.26.8", "CC": "gcc", "CGO_ENABLED": "1"}[last], nil
			}
			return "", errors.New("failed")
		},
	}
}

func TestEachFaultComesWithItsCommand(t *testing.T) {
	for want, m := range map[string]Machine{
		"sudo apt-get install gcc libc6-dev\n":              machine("apt-get", "go", "pkg-config", "drivers"),
		"sudo dnf install libXi-devel alsa-lib-devel\n":     machine("dnf", "go", "gcc", "pkg-config", "no xi", "no alsa", "drivers"),
		"sudo pacman -S mesa\n":                             machine("pacman", "go", "gcc", "pkg-config"),
		"sudo apt-get install pkg-config libgl-dev libx11-": machine("go", "gcc", "drivers"),
		"https://go.dev/dl":                                 machine("gcc", "pkg-config", "drivers"),
	} {
		var out strings.Builder
		if err := Examine(&out, m); err == nil || !strings.Contains(out.String(), want) || strings.Count(out.String(), "FAULT") != 1 {
			t.Errorf("want one fault and %q; got %v\n%s", want, err, &out)
		}
	}
	var out strings.Builder
	if err := Examine(&out, machine("go", "gcc", "pkg-config", "drivers")); err != nil {
		t.Errorf("a machine that lacks only a display: %v\n%s", err, &out)
	}
}
