//go:build linux

package netplay_test

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/takt3d/takt/internal/test/browser"
	"github.com/takt3d/takt/internal/test/testenv"
)

// together runs subtests at once. They mostly wait for the clock, so there may be more than cores.
func together(t *testing.T, tests map[string]func(t *testing.T)) {
	var all sync.WaitGroup
	for name, test := range tests {
		all.Go(func() { t.Run(name, test) })
	}
	all.Wait()
}

// must is await for a line that has to come.
func (p *process) must(pattern string) []string {
	p.t.Helper()
	groups := p.await(pattern)
	if groups == nil {
		p.t.Fatalf("it ended without printing %q:\n%s", pattern, &p.output)
	}
	return groups
}

// playsOn waits for some more seconds of play among so many players, in which hashes are compared.
func (p *process) playsOn(players int) {
	p.t.Helper()
	for range 3 {
		p.must(fmt.Sprintf(`^tick \d+ with %d players`, players))
	}
	if strings.Contains(p.output.String(), "differs") {
		p.t.Errorf("it desynced:\n%s", &p.output)
	}
}

func (p *process) signal(s syscall.Signal) {
	if err := p.cmd.Process.Signal(s); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) freeze() {
	p.signal(syscall.SIGSTOP)
	time.Sleep(10 * time.Second)
	p.signal(syscall.SIGCONT)
}

func hostOn(t testing.TB, command, address string, flags ...string) (host *process, join []string) {
	host = start(t, command, append(flags, "--host", address)...)
	groups := host.must(`hosting on (\S+) with --secret (\S+);`)
	return host, []string{"--join", groups[1], "--secret", groups[2]}
}

func TestLinuxChromiumAndArm64PlayOnWhenTheHostIsKilled(t *testing.T) {
	native, foreign := build(t), testenv.Tool(t, "qemu-aarch64")+" "+build(t, "GOARCH=arm64")
	if !isolated(t) { // Chromium offers WebRTC every address that it can see.
		return
	}
	site := browser.Serve(t, browser.Build(t, "netplay/testdata/game", nil))
	chromium := browser.Start(t, "disable-features=WebRtcHideLocalIpsWithMdns", "allow-loopback-in-peer-connection")
	ticks := strconv.Itoa(*matchTicks)
	common := []string{"--ticks", ticks, "--net-sim", "150ms,10%"}
	host, join := hostOn(t, native, startRelay(t)+"/", append(common, "--players", "4")...)

	// The page takes the lowest seat, so it is first a guest and then the host.
	query := url.Values{"join": {join[1]}, "ticks": {ticks}, "net-sim": {"150ms,10%"}, "quality": {"lowest"}}
	tab := chromium.Open(site + "?" + query.Encode() + "#secret=" + join[3])
	tab.AwaitLog("seated as player 1")
	tab.Hide(true)
	rest := []*process{start(t, foreign, slices.Concat(common, join)...), start(t, native, slices.Concat(common, join)...)}
	host.must(fmt.Sprintf("^tick %d ", *matchTicks/120*60))
	host.signal(syscall.SIGKILL)

	hash := agree(t, *matchTicks, rest...)
	if report := tab.Report(); report.Hash != hash || report.Ticks != int64(*matchTicks) || strings.Contains(tab.Console(), "differs") ||
		!strings.Contains(tab.Console(), "taking over") || !strings.Contains(tab.Console(), "route direct") {
		t.Errorf("the page ended on tick %d with %s, and the rest with %s:\n%s", report.Ticks, report.Hash, hash, tab.Console())
	}
	left := regexp.MustCompile(`player 0 leaves on tick \d+`)
	if seen := left.FindString(tab.Console()); seen == "" || seen != left.FindString(rest[0].output.String()) {
		t.Errorf("the page printed\n%sand arm64\n%s", tab.Console(), &rest[0].output)
	}

	// A page that is closed says so, and is not waited for until it times out.
	host, join = hostOn(t, native, startRelay(t)+"/")
	tab = chromium.Open(site + "?headless&join=" + join[1] + "#secret=" + join[3])
	tab.AwaitLog("route direct")
	tab.AwaitLog("with 2 players")
	tab.Go("about:blank")
	if host.must("player 1 leaves"); strings.Contains(host.output.String(), "dropped") {
		t.Errorf("the host printed\n%s", &host.output)
	}
}

func TestMatchesThroughARelay(t *testing.T) {
	native, relay := build(t), startRelay(t)
	freezes := func(address string, freezeHost bool) func(t *testing.T) {
		return func(t *testing.T) {
			host, join := hostOn(t, native, address)
			guest := start(t, native, join...)
			guest.playsOn(2)
			map[bool]*process{true: host, false: guest}[freezeHost].freeze()
			guest.must(`^(resuming|taking over)`)
			guest.playsOn(2)
			host.signal(syscall.SIGINT)
			if host.exit() != 0 || strings.Contains(guest.output.String(), "player 2") {
				t.Errorf("the host printed\n%sand the guest\n%s", &host.output, &guest.output)
			}
		}
	}
	freezesInTheLobby := func(freezeHost bool) func(t *testing.T) {
		return func(t *testing.T) {
			host, join := hostOn(t, native, relay+"/", "--players", "3")
			guest := start(t, native, join...)
			guest.must("^seated as player 1")
			map[bool]*process{true: host, false: guest}[freezeHost].freeze()
			guest.must("^seated as player 1")
			start(t, native, join...)
			guest.playsOn(3)
		}
	}
	together(t, map[string]func(t *testing.T){
		"a guest freezes in the lobby":  freezesInTheLobby(false),
		"the host freezes in the lobby": freezesInTheLobby(true),
		"a newcomer comes between two hosts": func(t *testing.T) {
			host, join := hostOn(t, native, relay+"/")
			start(t, native, join...).playsOn(2)
			host.signal(syscall.SIGSTOP)
			start(t, native, join...).playsOn(2)
		},
		"a guest stops waiting for a host that died in the lobby": func(t *testing.T) {
			host, join := hostOn(t, native, relay+"/", "--players", "3")
			guest := start(t, native, join...)
			guest.must("^seated")
			host.signal(syscall.SIGKILL)
			if guest.exit() != 1 || !strings.Contains(guest.output.String(), "timed out") {
				t.Error(guest.output.String())
			}
		},
		"a wrong secret is refused, and a last tick ends it for all": func(t *testing.T) {
			host, join := hostOn(t, native, relay+"/", "--ticks", "30")
			stranger := start(t, native, "--join", join[1], "--secret", "guess")
			if stranger.exit() != 1 || !strings.Contains(stranger.output.String(), "the secret is wrong") {
				t.Error(stranger.output.String())
			}
			rival := start(t, native, "--host", join[1])
			if rival.exit() != 1 || !strings.Contains(rival.output.String(), "that room is taken") {
				t.Error(rival.output.String())
			}
			agree(t, 30, host, start(t, native, "--join", host.must(`the link is (\S+)`)[1]))
		},
		"a guest freezes":        freezes(relay+"/guest", false),
		"the host freezes":       freezes(relay+"/host", true),
		"a direct guest freezes": freezes("127.0.0.1:0", false),
		"a direct host freezes":  freezes("127.0.0.1:0", true),
	})
}
