package netplay_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/netplay"
)

func TestFlagsThatWouldDoNothingSaySo(t *testing.T) {
	t.Chdir(t.TempDir())
	run := func(flags string) string {
		app, output := takt.New(), new(strings.Builder)
		app.Use(netplay.Plugin(netplay.Lockstep))
		loop.Of(app).Stderr = output
		err := app.Run(strings.Fields("--headless --ticks 10 " + flags)...)
		return output.String() + fmt.Sprint(err)
	}
	if out := run("--ticks 20 --save-state late.takt --net-sim 10ms --input-delay 2 --net-mode server --dedicated=false"); out != "<nil>" {
		t.Errorf("the flags of a menu's match gave %q", out)
	}
	for flags, want := range map[string]string{
		"--secret s":                   "warning: --secret does nothing without --host or --join\n<nil>",
		"--players 2":                  "warning: --players does nothing without --host\n<nil>",
		"--dedicated":                  "warning: --dedicated does nothing without --host\n<nil>",
		"--spectate":                   "warning: --spectate does nothing without --join\n<nil>",
		"--join ws://127.0.0.1:1/room": "the link has no secret",
		"--input-delay -5":             "from 0 to 30",
		"--load late.takt --host 127.0.0.1:0 --players 1": "--ticks 10 leaves nothing to play",
	} {
		if out := run(flags); !strings.Contains(out, want) {
			t.Errorf("%s gave %q", flags, out)
		}
	}
}

func TestAGuestWhoseLastTickHasPassedFails(t *testing.T) {
	program, save := build(t), filepath.Join(t.TempDir(), "late.takt")
	start(t, program, "--ticks", "20", "--save-state", save).exit()
	host, join := startHost(t, program, "--load", save, "--ticks", "30")
	guest := start(t, program, append(join, "--ticks", "10")...)
	if status := guest.exit(); status != 2 || !strings.Contains(guest.output.String(), "starts on tick 20") {
		t.Errorf("exit %d:\n%s", status, &guest.output)
	}
	host.exit()
}
