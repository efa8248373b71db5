// Package doctor checks what a game needs of a machine, and says how to mend each fault.
//
// It looks for libraries without loading them, so it works in the build without
// cgo, which still starts on a machine where a missing library stops the other.
package doctor

import (
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Machine is what the checks can ask.
type Machine struct {
	OS string
	// Run returns what a program prints, trimmed.
	Run func(program string, args ...string) (string, error)
	// Has reports whether a program is on the path, and Exists whether any file matches a pattern.
	Has, Exists func(string) bool
	Getenv      func(string) string
	// OpenGL and Sound try the real thing, and are nil in a build that cannot.
	OpenGL func() (driver string, err error)
	Sound  func() error
}

// Here returns this machine, without OpenGL and Sound.
func Here() Machine {
	return Machine{
		OS: runtime.GOOS, Getenv: os.Getenv,
		Run: func(program string, args ...string) (string, error) {
			out, err := exec.Command(program, args...).Output()
			return strings.TrimSpace(string(out)), err
		},
		Has: func(program string) bool {
			_, err := exec.LookPath(program)
			return err == nil
		},
		Exists: func(pattern string) bool {
			found, _ := filepath.Glob(pattern)
			return len(found) > 0
		},
	}
}

// packages names something for apt, dnf and pacman.
type packages [3]string

var (
	managers = [3][2]string{{"apt-get", "sudo apt-get install"}, {"dnf", "sudo dnf install"}, {"pacman", "sudo pacman -S"}}
	compiler = packages{"gcc libc6-dev", "gcc", "gcc"}
	drivers  = packages{"libegl1 libgl1-mesa-dri", "mesa-libEGL mesa-dri-drivers", "mesa"}
	// libraries are by their names for pkg-config.
	libraries = []struct {
		name string
		packages
	}{
		{"gl", packages{"libgl-dev", "mesa-libGL-devel", "libglvnd"}},
		{"x11", packages{"libx11-dev", "libX11-devel", "libx11"}},
		{"xcursor", packages{"libxcursor-dev", "libXcursor-devel", "libxcursor"}},
		{"xi", packages{"libxi-dev", "libXi-devel", "libxi"}},
		{"xinerama", packages{"libxinerama-dev", "libXinerama-devel", "libxinerama"}},
		{"xrandr", packages{"libxrandr-dev", "libXrandr-devel", "libxrandr"}},
		{"xxf86vm", packages{"libxxf86vm-dev", "libXxf86vm-devel", "libxxf86vm"}},
		{"alsa", packages{"libasound2-dev", "alsa-lib-devel", "alsa-lib"}},
	}
)

func (m Machine) install(wanted ...packages) string {
	manager := max(slices.IndexFunc(managers[:], func(pm [2]string) bool { return m.Has(pm[0]) }), 0)
	command := managers[manager][1]
	for _, p := range wanted {
		command += " " + p[manager]
	}
	return command
}

type verdict string

const (
	fine verdict = "ok"
	// A note is something that games run without, and a fault something that stops them.
	note  verdict = "note"
	fault verdict = "FAULT"
)

type finding struct {
	verdict      verdict
	detail, mend string
}

// Examine writes a line for each check, and returns an error if any is a fault.
func Examine(out io.Writer, m Machine) error {
	faults := 0
	for _, check := range []struct {
		name string
		run  func() finding
	}{
		{"Go", m.goTool}, {"C compiler", m.compiler}, {"libraries", m.libraries},
		{"OpenGL", m.openGL}, {"display", m.display}, {"sound", m.sound},
	} {
		f := check.run()
		fmt.Fprintf(out, "%-5s  %-10s  %s\n", f.verdict, check.name, f.detail)
		if f.mend != "" {
			fmt.Fprintf(out, "%19s%s\n", "", f.mend)
		}
		if f.verdict == fault {
			faults++
		}
	}
	if faults > 0 {
		return errors.New("mend the faults above, then run takt doctor again")
	}
	return nil
}

const oldestGo = "go1.26"

func (m Machine) goTool() finding {
	const mend = "install the latest from https://go.dev/dl"
	switch found, err := m.Run("go", "env", "GOVERSION"); {
	case err != nil:
		return finding{fault, "there is no go command", mend}
	case version.IsValid(found) && version.Compare(found, oldestGo) < 0:
		return finding{fault, found + " is older than " + oldestGo, mend}
	default:
		return finding{fine, found, ""}
	}
}

func (m Machine) compiler() finding {
	cc, _ := m.Run("go", "env", "CC")
	cc = append(strings.Fields(cc), "gcc")[0]
	if !m.Has(cc) {
		mend := map[string]string{"darwin": "xcode-select --install", "windows": "winget install BrechtSanders.WinLibs.POSIX.UCRT"}[m.OS]
		if mend == "" {
			mend = m.install(compiler)
		}
		return finding{fault, "there is no " + cc + ", so games can only run headless", mend}
	}
	if enabled, _ := m.Run("go", "env", "CGO_ENABLED"); enabled == "0" {
		return finding{note, cc + " is there, but CGO_ENABLED is 0, so games build headless", "unset CGO_ENABLED; go env -u CGO_ENABLED"}
	}
	return finding{fine, cc, ""}
}

func (m Machine) libraries() finding {
	if m.OS != "linux" {
		return finding{fine, "this system has its own", ""}
	}
	var names []string
	var wanted []packages
	if !m.Has("pkg-config") {
		names, wanted = []string{"pkg-config"}, []packages{{"pkg-config", "pkgconf-pkg-config", "pkgconf"}}
	}
	for _, library := range libraries {
		if _, err := m.Run("pkg-config", "--exists", library.name); err != nil {
			names, wanted = append(names, library.name), append(wanted, library.packages)
		}
	}
	if names != nil {
		return finding{fault, "missing: " + strings.Join(names, ", "), m.install(wanted...)}
	}
	return finding{fine, "OpenGL, X11 and ALSA", ""}
}

func (m Machine) openGL() finding {
	switch {
	case m.OS != "linux":
		return finding{note, "not tried on this system; takt demo opens a window with it", ""}
	case m.OpenGL != nil:
		driver, err := m.OpenGL()
		if err != nil {
			return finding{fault, err.Error(), m.install(drivers)}
		}
		return finding{fine, driver, ""}
	case slices.ContainsFunc([]string{"/usr/lib*/libEGL_*.so*", "/usr/lib/*/libEGL_*.so*"}, m.Exists):
		return finding{fine, "a driver is installed; this build cannot try it", ""}
	}
	return finding{fault, "no driver is installed", m.install(drivers)}
}

func (m Machine) display() finding {
	if m.OS == "linux" && m.Getenv("DISPLAY") == "" {
		return finding{note, "DISPLAY is not set, so there can be no window", "use --offscreen or --headless, or run under xvfb-run"}
	}
	return finding{fine, strings.TrimSpace("present " + m.Getenv("DISPLAY")), ""}
}

func (m Machine) sound() finding {
	mend := "connect a device"
	if m.OS == "linux" {
		mend += "; with PulseAudio or PipeWire: " + m.install(packages{"libasound2-plugins", "pipewire-alsa", "pipewire-alsa"})
	}
	switch {
	case m.Sound != nil && m.Sound() == nil:
		return finding{fine, "a device opens", ""}
	case m.Sound == nil && (m.OS != "linux" || m.Exists("/dev/snd/pcm*p")):
		return finding{fine, "a device is expected; this build cannot try it", ""}
	}
	return finding{note, "there is no device, so games run silent", mend}
}
