package netplay_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/test/testenv"
)

// A match runs in real time, so the default is short. The full test is -match-ticks 10000.
var matchTicks = flag.Int("match-ticks", 600, "the length of the matches between real processes")

// programs holds the builds, which tests share.
var programs string

// programsVariable hands that folder to a test that is run again in a network namespace.
const programsVariable = "TAKT_TEST_PROGRAMS"

func TestMain(m *testing.M) {
	programs = os.Getenv(programsVariable)
	if programs == "" {
		var err error
		if programs, err = os.MkdirTemp("", "takt-netplay-"); err != nil {
			panic(err)
		}
		defer os.RemoveAll(programs)
	}
	m.Run()
}

func build(t testing.TB, env ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("real processes are tested without -short")
	}
	program := filepath.Join(programs, strings.Join(env, ","), "game")
	if _, err := os.Stat(program); err == nil {
		return program
	}
	cmd := exec.Command("go", "build", "-o", program, "./testdata/game")
	cmd.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, env)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

type process struct {
	t      testing.TB
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	output strings.Builder
}

// start runs a headless game, which is killed if it outlasts the longest match.
func start(t testing.TB, command string, flags ...string) *process {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute+time.Duration(*matchTicks)*time.Second/15)
	args := slices.Concat(strings.Fields(command), []string{"--headless", "--workers", "1", "--report", "report.json"}, flags)
	p := &process{t: t, cmd: exec.CommandContext(ctx, args[0], args[1:]...)}
	pipe, err := p.cmd.StdoutPipe()
	if p.cmd.Dir, p.cmd.Stderr, p.lines = t.TempDir(), p.cmd.Stdout, bufio.NewScanner(pipe); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait() // it may have been waited for
	})
	return p
}

// await reads until a line matches, and returns its groups; nil at the end of the output.
func (p *process) await(pattern string) []string {
	for expression := regexp.MustCompile(pattern); p.lines.Scan(); {
		fmt.Fprintln(&p.output, p.lines.Text())
		if groups := expression.FindStringSubmatch(p.lines.Text()); groups != nil {
			return groups
		}
	}
	return nil
}

func startHost(t testing.TB, program string, flags ...string) (host *process, joinFlags []string) {
	host = start(t, program, append(flags, "--host", "127.0.0.1:0")...)
	groups := host.await(`hosting on (\S+) with --secret (\S+);`)
	if groups == nil {
		t.Fatalf("the host printed:\n%s", &host.output)
	}
	return host, []string{"--join", groups[1], "--secret", groups[2]}
}

func (p *process) exit() int {
	p.await("$never")
	_ = p.cmd.Wait() // the status says it all
	return p.cmd.ProcessState.ExitCode()
}

// agree waits for some processes to end well, on one tick with one hash, which it returns.
func agree(t testing.TB, ticks int, processes ...*process) string {
	t.Helper()
	reports := make([]loop.Report, len(processes))
	for i, p := range processes {
		status := p.exit()
		data, err := os.ReadFile(filepath.Join(p.cmd.Dir, "report.json"))
		if err = errors.Join(err, json.Unmarshal(data, &reports[i])); status != 0 || err != nil ||
			reports[i].Ticks != int64(ticks) || reports[i].Hash != reports[0].Hash || strings.Contains(p.output.String(), "differs") {
			t.Errorf("process %d: exit %d on tick %d with hash %s\n%s", i, status, reports[i].Ticks, reports[i].Hash, &p.output)
		}
	}
	return reports[0].Hash
}

func TestRealProcessesAgreeOverABadNetwork(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the arm64 peer runs under qemu, on Linux")
	}
	native, foreign := build(t), testenv.Tool(t, "qemu-aarch64")+" "+build(t, "GOARCH=arm64")
	// The matches mostly wait for the clock, so all three run at once.
	var matches sync.WaitGroup
	for _, mode := range []string{"rollback", "lockstep", "server"} {
		matches.Go(func() {
			t.Run(mode, func(t *testing.T) {
				common := []string{"--ticks", strconv.Itoa(*matchTicks), "--net-sim", "150ms,10%"}
				host, join := startHost(t, native, slices.Concat(common, []string{"--players", "4", "--net-mode", mode,
					"--dedicated=" + strconv.FormatBool(mode == "server")})...)
				all := []*process{host}
				for _, program := range map[bool][]string{false: {foreign, native, native}, true: {foreign, native, native, native}}[mode == "server"] {
					all = append(all, start(t, program, slices.Concat(common, join)...))
				}
				agree(t, *matchTicks, all...)
				t.Log(all[2].output.String())
			})
		})
	}
	matches.Wait()
}

func TestKillingAProcessEndsCleanlyForTheRest(t *testing.T) {
	program := build(t)
	t.Run("a client", func(t *testing.T) {
		t.Parallel()
		host, join := startHost(t, program, "--players", "3", "--ticks", "200")
		survivor, victim := start(t, program, append(join, "--ticks", "200")...), start(t, program, join...)
		victim.await("player 2 joins")
		_ = victim.cmd.Process.Kill()
		victim.exit()
		agree(t, 200, host, survivor)
		left := regexp.MustCompile(`player \d leaves on tick \d+`)
		if seen := left.FindString(host.output.String()); seen == "" || left.FindString(survivor.output.String()) != seen {
			t.Errorf("the host printed\n%sand the other\n%s", &host.output, &survivor.output)
		}
	})
	t.Run("the host", func(t *testing.T) {
		t.Parallel()
		host, join := startHost(t, program)
		client := start(t, program, join...)
		client.await("player 1 joins")
		_ = host.cmd.Process.Kill()
		host.exit()
		if status := client.exit(); status != 1 || !regexp.MustCompile(`\ngame: the match ended on tick \d+: .*\n$`).MatchString(client.output.String()) {
			t.Errorf("exit %d:\n%s", status, &client.output)
		}
	})
}

func TestJoiningNeedsTheSecret(t *testing.T) {
	program := build(t)
	host, join := startHost(t, program, "--ticks", "10")
	stranger := start(t, program, "--join", join[1], "--secret", "guess")
	if status := stranger.exit(); status != 1 || !strings.Contains(stranger.output.String(), "the host refused: the secret is wrong") {
		t.Errorf("exit %d:\n%s", status, &stranger.output)
	}
	agree(t, 10, host, start(t, program, append(join, "--ticks", "10")...))
}

// BenchmarkBytesSent measures what a busy player sends, headers included, in worlds of two sizes.
func BenchmarkBytesSent(b *testing.B) {
	program := build(b)
	for _, scenery := range []string{"0", "5000"} {
		b.Run("boxes="+scenery, func(b *testing.B) {
			common := []string{"--ticks", "1200", "--scenery", scenery, "--net-sim", "150ms,10%"}
			host, join := startHost(b, program, common...)
			client := start(b, program, append(join, common...)...)
			rate, _ := strconv.ParseFloat(append(client.await(`sent (\d+) B/s`), "", "")[1], 64)
			agree(b, 1200, host, client)
			b.ReportMetric(rate, "B/s")
		})
	}
}

func TestAGuestIsStillItselfOnTheLastFrame(t *testing.T) {
	program := build(t)
	host, join := startHost(t, program, "--ticks", "20")
	guest := start(t, program, append(join, "--ticks", "20")...)
	if agree(t, 20, host, guest); !strings.Contains(guest.output.String(), "ended as player 1") {
		t.Error(guest.output.String())
	}
}
