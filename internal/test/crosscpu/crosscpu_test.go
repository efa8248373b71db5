package crosscpu

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/takt3d/takt/internal/test/testenv"
)

type target struct {
	name   string
	env    []string
	flags  []string
	runner string // the program that runs its binaries
}

var (
	arm64    = target{name: "arm64", env: []string{"GOARCH=arm64"}, runner: "qemu-aarch64"}
	amd64v3  = target{name: "amd64 v3", env: []string{"GOAMD64=v3"}}
	portable = target{name: "purego", flags: []string{"-tags", "purego"}}
	wasm     = target{name: "wasm", env: []string{"GOOS=js", "GOARCH=wasm"}, runner: "node"}
	targets  = []target{amd64v3, portable, arm64, wasm}

	// simulation is every package whose arithmetic can reach a tick.
	simulation = []string{"./geom", "./ecs/...", "./input", "./physics/...", "./systems/...", "./scene/...", "./nav/...", "./assets", "./internal/core/store"}
)

func needsHost(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" || !cpu.X86.HasAVX2 {
		t.Skip("other CPUs are tested from Linux on amd64 with AVX2, without -short")
	}
}

// goTool runs a go command for the target, and returns what it printed.
func (tg target) goTool(t *testing.T, verb string, args ...string) string {
	t.Helper()
	flags := slices.Clone(tg.flags)
	if verb != "build" && tg.runner != "" {
		runner := testenv.Tool(t, tg.runner)
		if tg.runner == "node" {
			runner = filepath.Join(strings.TrimSpace(target{}.goTool(t, "env", "GOROOT")), "lib", "wasm", "go_js_wasm_exec")
		}
		flags = append(flags, "-exec", runner)
	}
	cmd := exec.Command("go", slices.Concat([]string{verb}, flags, args)...)
	cmd.Dir, cmd.Env = testenv.Root(t), slices.Concat(goEnvironment(), []string{"CGO_ENABLED=0"}, tg.env)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.4000s", cmd, err, out)
	}
	return string(out)
}

// goEnvironment keeps only what the go command needs, as wasm has little room for variables.
func goEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !strings.HasPrefix(name, "GO") && !slices.Contains([]string{"PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "CI"}, name)
	})
}

const probe = "./internal/test/crosscpu/probe"

func TestOneSceneGivesOneHashEverywhere(t *testing.T) {
	needsHost(t)
	want := target{}.goTool(t, "run", probe, "--headless", "--workers", "1")
	if !regexp.MustCompile(`^([0-9a-f]{16}\n){4}$`).MatchString(want) {
		t.Fatalf("the probe printed %q", want)
	}
	same := func(name string, tg target, flags string) {
		t.Run(name, func(t *testing.T) {
			if got := tg.goTool(t, "run", append([]string{probe}, strings.Fields(flags)...)...); got != want {
				t.Errorf("hashes\n%swant\n%s", got, want)
			}
		})
	}
	for name, flags := range map[string]string{
		"20 fps":    "--workers 1 --frame-times 50",
		"59.94 fps": "--workers 2 --frame-times 16.683",
		"144 fps":   "--workers 5 --frame-times 6.944",
		"erratic":   "--workers 2 --frame-times 16.7,4,90,0.1,33,400",
		"checked":   "--workers 5 --check",
	} {
		same(name, target{}, "--headless "+flags)
	}
	same("drawn", target{env: []string{"CGO_ENABLED=1"}}, "--offscreen --size 160x90 --check-gl --frame-times 90,33")
	for _, tg := range targets {
		same(tg.name, tg, "--headless --workers 2")
	}
}

func TestTheMathematicsAndKernelsPassEverywhere(t *testing.T) {
	needsHost(t)
	for _, tg := range targets {
		t.Run(tg.name, func(t *testing.T) {
			tg.goTool(t, "test", "-vet=off", "./geom", "./physics/internal/kernel")
			tg.goTool(t, "test", "-vet=off", "-gcflags=-l", "-run", "Products", "./geom") // with inlining off
		})
	}
}

func TestTheSimulationHasNoFusedInstruction(t *testing.T) {
	needsHost(t)
	fused := regexp.MustCompile(`(?m)^.*\s(V?FN?M(ADD|SUB)\w*|VFML[AS])\s.*$`)
	for _, tg := range []target{arm64, amd64v3} {
		if !fused.MatchString(tg.goTool(t, "build", "-gcflags=-S", "./internal/test/crosscpu/testdata/fused")) {
			t.Fatalf("%s: the scan misses a planted instruction", tg.name)
		}
		listing := tg.goTool(t, "build", append([]string{"-gcflags=-S", "-asmflags=-S"}, simulation...)...)
		if !strings.Contains(listing, "geom.Sincos") {
			t.Fatalf("%s: there is no listing to scan", tg.name)
		}
		for line := range strings.Lines(listing) {
			if strings.Contains(line, "FM") || strings.Contains(line, "FNM") {
				if fused.MatchString(line) {
					t.Errorf("%s: %s", tg.name, line)
				}
			}
		}
	}
}

func TestDelvesRecordingReplaysOnArm64(t *testing.T) {
	needsHost(t)
	// A replay fails at the first tick whose hash differs.
	out := arm64.goTool(t, "run", "./demos/delve/cmd/delve", "--headless", "--timings", "--replay", "demos/delve/testdata/opening.takt")
	if !strings.Contains(out, "1800 ticks") || strings.Contains(out, "warning") {
		t.Error(out)
	}
}
