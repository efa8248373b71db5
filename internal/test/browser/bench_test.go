package browser

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/test/testenv"
)

const benchGame = "cmd/takt/internal/benchscene/play"

// desktop builds a game for this machine, and returns a function that runs it to its end.
func desktop(t testing.TB, dir string) func(args ...string) loop.Report {
	t.Helper()
	program, report := filepath.Join(t.TempDir(), "game"), filepath.Join(t.TempDir(), "report.json")
	run := func(name string, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir, cmd.Env = filepath.Join(testenv.Root(t), dir), append(os.Environ(), "XDG_CONFIG_HOME="+filepath.Dir(report))
		if name == "go" {
			cmd.Env = nil
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
	}
	run("go", "build", "-o", program, ".")
	return func(args ...string) (r loop.Report) {
		t.Helper()
		run(program, append(args, "--report", report)...)
		data, err := os.ReadFile(report)
		if err == nil {
			err = json.Unmarshal(data, &r)
		}
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
}

// BenchmarkTicks times each scene on one native thread and in Chromium, by turns.
func BenchmarkTicks(b *testing.B) {
	site, native, browser := Serve(b, Build(b, benchGame, nil)), desktop(b, benchGame), Start(b)
	for scene := range strings.FieldsSeq("pile rocks ragdolls pyramid terrain barrels furniture") {
		b.Run(scene, func(b *testing.B) {
			var nativeMs, pageMs float64
			for b.Loop() {
				want := native("--headless", "--workers", "1", "--scene", scene)
				tab := browser.Open(site + "?headless&scene=" + scene)
				got := tab.Report()
				tab.Close()
				if got.Hash != want.Hash {
					b.Errorf("the page ends on %s, and the desktop on %s", got.Hash, want.Hash)
				}
				nativeMs, pageMs = nativeMs+want.TickMs.Mean, pageMs+got.TickMs.Mean
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(nativeMs/float64(b.N), "native-ms")
			b.ReportMetric(pageMs/float64(b.N), "page-ms")
			b.ReportMetric(pageMs/nativeMs, "ratio")
		})
	}
}

func TestThePagesKernelsGiveTheDesktopsHash(t *testing.T) {
	site, native, browser := Serve(t, Build(t, benchGame, nil)), desktop(t, benchGame), Start(t)
	for _, scene := range []string{"rocks", "ragdolls"} {
		want := native("--headless", "--ticks", "70", "--scene", scene)
		if got := browser.Open(site + "?headless&ticks=70&scene=" + scene).Report(); got.Hash != want.Hash {
			t.Errorf("%s: the page ends on %s, and the desktop on %s", scene, got.Hash, want.Hash)
		}
	}
}
