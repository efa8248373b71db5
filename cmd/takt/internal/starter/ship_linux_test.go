//go:build cgo

package starter

import (
	"encoding/json"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/gen/notices"
	"github.com/takt3d/takt/internal/net/relay"
	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/internal/test/xvfb"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ship packages the test's game, and returns its folder.
func ship(t *testing.T, target Target) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs real processes, so it is tested without -short")
	}
	built, err := Build("testdata/shipped", filepath.Join(t.TempDir(), "Mes Jeux é"), target)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(built.Archive, ".zip")
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

func hashOf(t *testing.T, command ...string) string {
	t.Helper()
	out := run(t, command[0], append(command[1:], "--headless", "--timings")...)
	return hashIn(t, out)
}

func hashIn(t *testing.T, output string) string {
	t.Helper()
	hash := regexp.MustCompile(`hash:? +([0-9a-f]{16})`).FindStringSubmatch(output)
	if hash == nil {
		t.Fatalf("there is no hash in:\n%s", output)
	}
	return hash[1]
}

func press(g *xvfb.Game, key, answer string) {
	g.Do("key", key)
	g.Until("the game prints "+answer, func() bool { return strings.Contains(g.Output(), answer) })
}

// checkCrashFile replays the one crash file of a folder in a development build.
func checkCrashFile(t *testing.T, dir, development string) {
	t.Helper()
	files := must(filepath.Glob(filepath.Join(dir, "crash-*.takt")))
	if len(files) != 1 {
		t.Fatalf("the crash files are %q", files)
	}
	out, err := exec.Command(development, "--headless", "--replay", files[0]).CombinedOutput()
	panics := regexp.MustCompile(`a rule broke on tick \d+ among \d+`).FindAllString(string(out), -1)
	if err == nil || len(panics) < 2 || panics[0] != panics[len(panics)-1] {
		t.Errorf("it should tell of the panic, and then repeat it: %v\n%s", err, out)
	}
	for _, part := range []string{"Shipped 1.2.3", "release build", "driver: llvmpipe", "shipped/main.go"} {
		if !strings.Contains(string(out), part) {
			t.Errorf("the report lacks %q:\n%s", part, out)
		}
	}
}

func TestAReleaseHasNoToolsFitsTheScreenAndItsCrashReplays(t *testing.T) {
	folder := ship(t, Target{Release: true, Identity: Identity{Version: "1.2.3"}})
	release, development := filepath.Join(folder, "shipped"), xvfb.Build(t, "./cmd/takt/internal/starter/testdata/shipped")
	tools := regexp.MustCompile(`--(inspector|overlay|edit) `)
	if with, without := run(t, development, "--help"), run(t, release, "--help"); len(tools.FindAllString(with, -1)) != 3 || tools.MatchString(without) {
		t.Errorf("a release's flags are\n%s\nand the others'\n%s", without, with)
	}
	if out, err := exec.CommandContext(t.Context(), release, "--inspector").CombinedOutput(); err == nil || !strings.Contains(string(out), "a release build has no --inspector") {
		t.Errorf("--inspector gives %v: %s", err, out)
	}
	if text := string(must(os.ReadFile(filepath.Join(folder, notices.File)))); !strings.Contains(text, "glfw") {
		t.Errorf("the notices are %s", text)
	}

	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	t.Setenv("SDL_GAMECONTROLLERCONFIG", "03000000aaaa0000bbbb000011010000,Pad,a:b0,platform:Linux,\r\n0300,cut short,")
	g := xvfb.Start(t, "Shipped", release, "--quality", "lowest")
	press(g, "w", "size 320x200")
	press(g, "space", "dropped")
	g.Do("key", "x")
	out := g.WaitForFailure()
	for _, part := range []string{"size 1280x720", "SDL_GAMECONTROLLERCONFIG: line 2", "Please send this file"} {
		if !strings.Contains(out, part) {
			t.Errorf("it should have printed %q:\n%s", part, out)
		}
	}
	checkCrashFile(t, filepath.Join(config, "shipped"), development)
}

func TestAMacsBundleIsDescribed(t *testing.T) {
	contents := t.TempDir()
	id := Identity{Name: "Tom & Jo", Version: "2.1-beta"}.withDefaults("example.com/tom_jo")
	if err := describeApp(contents, "tom_jo", id, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	list := string(must(os.ReadFile(filepath.Join(contents, "Info.plist"))))
	for _, part := range []string{">Tom &amp; Jo<", ">com.example.tom-jo<", ">2.1.0<", ">icon.icns<"} {
		if !strings.Contains(list, part) {
			t.Errorf("there is no %s in\n%s", part, list)
		}
	}
	if icon := must(os.ReadFile(filepath.Join(contents, "Resources", "icon.icns"))); string(icon[:4]) != "icns" {
		t.Errorf("the icon starts with %q", icon[:4])
	}
}

// startWine makes a prefix, and returns its folder.
func startWine(t *testing.T) string {
	compiler, prefix := testenv.Tool(t, "x86_64-w64-mingw32-gcc"), t.TempDir()
	testenv.Tool(t, "wine")
	t.Setenv("WINEPREFIX", prefix)
	t.Setenv("WINEDEBUG", "-all")
	t.Setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
	t.Setenv("LC_ALL", "C.UTF-8")
	xvfb.Share(t)
	t.Cleanup(func() { // it ends the processes of this prefix alone
		_ = exec.Command("wineserver", "--kill").Run()
		_ = exec.Command("wineserver", "--wait").Run()
	})
	// Wine's services outlive the command, and would hold a pipe open.
	if err := exec.Command("wineserver", "--persistent=120").Run(); err != nil {
		t.Fatal(err)
	}
	if err := exec.Command("wine", "wineboot", "--init").Run(); err != nil {
		t.Fatal(err)
	}
	run(t, compiler, "-shared", "-o", filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll"), "testdata/prng.c")
	return prefix
}

func TestAPackageRunsOnWindows(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("compiling OpenGL's bindings for Windows takes minutes, so this needs CI=true")
	}
	prefix, files := startWine(t), t.TempDir()
	exe := filepath.Join(ship(t, Target{OS: "windows", Arch: "amd64", Release: true, Identity: Identity{Version: "1.2.3"}}), "shipped.exe")
	linux := xvfb.Build(t, "./cmd/takt/internal/starter/testdata/shipped")
	// Wine's server kills a process that has ended but is slow to go, as it can be on a loaded machine.
	wine := filepath.Join(files, "wine")
	if err := os.WriteFile(wine, []byte("#!/bin/sh\nwine \"$@\"\nstatus=$?\n[ $status = 137 ] || exit $status\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	const saves = `C:\Sauvegardes d'été\`
	saved := func(name string) string { return filepath.Join(prefix, "drive_c", "Sauvegardes d'été", name) }
	checkPicture := func(t *testing.T, path string) {
		file := must(os.Open(path))
		defer file.Close()
		picture := must(png.Decode(file))
		size, red := picture.Bounds().Size(), 0
		for i := range size.X * size.Y {
			if r, g, _, _ := picture.At(i%size.X, i/size.X).RGBA(); r > 3*g {
				red++
			}
		}
		if share := 100 * red / (size.X * size.Y); share < 3 || share > 60 {
			t.Errorf("the red floor takes %d%% of the picture", share)
		}
	}

	t.Run("plays, draws, saves and loads", func(t *testing.T) {
		g := xvfb.Start(t, "Shipped", wine, exe, "--size", "400x300", "--timings",
			"--record", saves+"partie.takt", "--save-state", saves+"état.takt", "--screenshot", saves+"écran.png")
		g.AwaitFrames(2)
		press(g, "space", "dropped")
		g.AwaitFrames(5)
		g.Do("key", "q")
		hash := hashIn(t, g.Wait())
		checkPicture(t, saved("écran.png"))
		if replayed := hashOf(t, linux, "--replay", saved("partie.takt")); replayed != hash {
			t.Errorf("Windows ended on %s, and Linux on %s", hash, replayed)
		}
		if a, b := hashOf(t, wine, exe, "--load", saves+"état.takt", "--ticks", "100"), hashOf(t, linux, "--load", saved("état.takt"), "--ticks", "100"); a != b {
			t.Errorf("from the save, Windows ended on %s, and Linux on %s", a, b)
		}
	})
	t.Run("draws offscreen, by a fine clock", func(t *testing.T) {
		run(t, wine, exe, "--offscreen", "--size", "160x90", "--ticks", "30", "--frame-times", "16.7", "--screenshot", saves+"off.png", "--report", saves+"report.json")
		checkPicture(t, saved("off.png"))
		var report struct {
			Tick struct{ P50 float64 } `json:"tick_ms"`
		}
		if err := json.Unmarshal(must(os.ReadFile(saved("report.json"))), &report); err != nil || report.Tick.P50 == 0 {
			t.Errorf("the median tick is %v: %v", report.Tick.P50, err)
		}
	})
	t.Run("plays a match against Linux", func(t *testing.T) {
		// Go cannot open a UDP socket under wine 8, so this is by a relay's WebSocket.
		server := must(relay.Start(relay.Config{Listen: "127.0.0.1:0"}))
		defer server.Close()
		address := "ws://" + server.Address() + "/room"
		var hosted testenv.Output
		host := exec.CommandContext(t.Context(), linux, "--headless", "--timings", "--host", address, "--secret", "s", "--ticks", "180")
		host.Dir, host.Stdout, host.Stderr = files, &hosted, &hosted
		if err := host.Start(); err != nil {
			t.Fatal(err)
		}
		hosted.Await(t, regexp.MustCompile("/room"))
		guest := hashOf(t, wine, exe, "--join", address, "--secret", "s", "--ticks", "180")
		if err := host.Wait(); err != nil || hashIn(t, hosted.String()) != guest {
			t.Errorf("the guest ended on %s, and the host with %v:\n%s", guest, err, &hosted)
		}
	})
	t.Run("tells of a crash with no console", func(t *testing.T) {
		g := xvfb.Start(t, "Shipped", "wine", "start", "/wait", "/unix", exe, "--size", "400x300")
		g.AwaitFrames(2)
		g.Do("key", "x")
		g.Focus("Shipped has stopped")
		g.Do("key", "Return")
		g.WaitForFailure()
		dir := must(filepath.Glob(filepath.Join(prefix, "drive_c/users/*/AppData/Roaming/shipped")))[0]
		if log := must(os.ReadFile(filepath.Join(dir, "log.txt"))); !strings.Contains(string(log), "a rule broke") {
			t.Errorf("the log is %s", log)
		}
		checkCrashFile(t, dir, linux)
	})
}
