package tracefile

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/takt3d/takt/internal/test/testenv"
)

// run makes a trace of 300 frames, each with one span of each system. Lengths are in microseconds.
func run(t *testing.T, systems map[string]func(frame int) float64) *Trace {
	events := []string{`{"ph":"M","name":"process_name","args":{"name":"</title><b>","budget_ms":16}}`}
	for frame := range 300 {
		start := float64(frame) * 1e5
		at := start
		for name, length := range systems {
			quoted, _ := json.Marshal(name)
			took := length(frame)
			events, at = append(events, fmt.Sprintf(`{"ph":"X","cat":"update","name":%s,"ts":%f,"dur":%f}`, quoted, at, took)), at+took
		}
		events = append(events, fmt.Sprintf(`{"ph":"X","cat":"loop","name":"frame","ts":%f,"dur":%f}`, start, at-start+1))
	}
	trace, err := Read(strings.NewReader(`{"other":{"traceEvents":1},"traceEvents":[` + strings.Join(events, ",") + "]}"))
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func TestDiffTellsChangeFromNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noisy := func(scale float64) func(int) float64 {
		return func(frame int) float64 { return scale * float64(100+10*frame) * (1 + random.Float64()/2) }
	}
	spiky := func(frame int) float64 { return 100 + 5000*float64(frame%20/19) }
	a := run(t, map[string]func(int) float64{
		"noise": noisy(1), "slower": noisy(1), "faster": noisy(1), "gone": noisy(1), "slower p99": func(int) float64 { return 100 },
	})
	b := run(t, map[string]func(int) float64{"noise": noisy(1), "slower": noisy(1.3), "faster": noisy(0.7), "new": noisy(1), "slower p99": spiky})
	changes := Diff(a, b)
	for _, c := range changes {
		if name := max(c.Before.Name, c.After.Name); name != "frame" && c.Verdict != name {
			t.Errorf("%q is judged %q", name, c.Verdict)
		}
	}
	if len(changes) != 7 {
		t.Errorf("%d labels are compared", len(changes))
	}
}

func TestWhatIsNotAWholeTraceIsRefused(t *testing.T) {
	frame := `{"ph":"X","cat":"loop","name":"frame","ts":0,"dur":1}`
	for _, text := range []string{
		"", "{}", "7", "[]", "hello", `{"traceEvents":3}`, `{"traceEvents":[` + frame, `[{"ph":"X","dur":"long"}]`,
		`[` + frame + `,{"ph":"X","dur":-1}]`, strings.Repeat("[", 1e6),
	} {
		if _, err := Read(strings.NewReader(text)); err == nil {
			t.Errorf("%.40q was read", text)
		}
	}
}

func TestThePageWorksInABrowserAndNamesStayText(t *testing.T) {
	chromium, dir := testenv.Tool(t, "chromium"), t.TempDir()
	trace := run(t, map[string]func(int) float64{
		"</script><b>": func(frame int) float64 { return 100 + 40000*float64(frame/123*(123/max(frame, 1))) },
		"physics":      func(int) float64 { return 2000 },
	})
	var page bytes.Buffer
	if err := trace.WritePage(&page); err != nil {
		t.Fatal(err)
	}
	// The user's part: see which frame is shown, choose another, and sort the table.
	page.WriteString(`<script>const seen = [$("#frame").value, $("#worst td:nth-child(2)").textContent, $("#length").textContent];
$("#frame").value = 7; $("#frame").dispatchEvent(new Event("change"));
$("#systems th").click();
seen.push($("#length").textContent, document.querySelectorAll(".span").length, $("#systems td").textContent, document.querySelectorAll("b").length);
add(document.body, "output", seen.join("|"));</script>`)
	path := filepath.Join(dir, "page.html")
	if err := os.WriteFile(path, page.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking" +
		" --disable-component-update --disable-sync --dump-dom")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, append(args, "--user-data-dir="+filepath.Join(dir, "user"), "file://"+path)...).Output()
	_, got, _ := strings.Cut(string(dom), "<output>")
	got, _, _ = strings.Cut(got, "</output>")
	const name = "&lt;/script&gt;&lt;b&gt;"
	if want := "123|" + name + "|42.101 ms|2.101 ms|3|" + name + "|0"; err != nil || got != want {
		t.Errorf("the page shows %q, want %q (%v)", got, want, err)
	}
}
