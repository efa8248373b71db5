package release

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/app/tracefile"
	"github.com/takt3d/takt/takttest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fieldsInRelease returns what the release read from a file.
func fieldsInRelease(t *testing.T, name string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	must(t, err)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
}

// holdsAll lets today's types have more fields than the release's.
func holdsAll(t *testing.T, got, want []string) {
	t.Helper()
	for _, line := range want {
		if _, found := slices.BinarySearch(got, line); !found {
			t.Errorf("lost: %s", line)
		}
	}
}

func TestTheSaveHoldsEveryStockType(t *testing.T) {
	fields := fieldsInRelease(t, "save.takt")
	for _, k := range kinds {
		if !slices.ContainsFunc(fields, func(line string) bool { return strings.HasSuffix(line, ": "+k.name) }) {
			t.Errorf("it has no %s", k.name)
		}
	}
}

func TestScenesAndSavesOpenWhole(t *testing.T) {
	for name, like := range map[string]string{"typed.json": "typed.json", "saved.json": "saved.json", "save.takt": "save.takt", "recording.takt": "save.takt"} {
		t.Run(name, func(t *testing.T) {
			got, loaded, err := FieldsOf("testdata", name)
			must(t, err)
			if len(loaded.Dropped) > 0 {
				t.Errorf("dropped: %v", loaded.Dropped)
			}
			holdsAll(t, got, fieldsInRelease(t, like))
		})
	}
}

func TestPlayGoesOnFromTheSave(t *testing.T) {
	w := takttest.Start(t, populated(), "--assets", "testdata", "--load", "testdata/save.takt", "--check")
	w.Ticks(3)
	if _, found := w.World.Find("barrel"); !found || w.World.Tick() != Ticks+3 {
		t.Errorf("on tick %d, the level's barrel is there: %v", w.World.Tick(), found)
	}
}

func TestTheRecordingGivesItsInputAndReachesItsEnd(t *testing.T) {
	app := populated()
	var jumps, notes []uint64
	app.FixedUpdate(func(w *ecs.World) {
		if jump.Pressed(w) {
			jumps = append(jumps, w.Tick())
		}
		for range note.Read(w) {
			notes = append(notes, w.Tick())
		}
	}, ecs.Late())
	loop.Of(app).Stderr = t.Output()
	must(t, app.Run("--headless", "--assets", "testdata", "--replay", "testdata/recording.takt"))
	if !slices.Equal(jumps, []uint64{jumpTick}) || !slices.Equal(notes, []uint64{noteTick}) {
		t.Errorf("jumps on ticks %v, and notes on %v", jumps, notes)
	}
	// The environment is setup's, and no part of a save.
	saved := slices.DeleteFunc(fieldsInRelease(t, "save.takt"), func(line string) bool { return strings.Contains(line, "Environment") })
	holdsAll(t, Fields(app.World()), saved)
}

func TestTheCaptureReproduces(t *testing.T) {
	app := populated()
	loop.Of(app).Stderr = t.Output()
	must(t, app.Run("--headless", "--assets", "testdata", "--reproduce", "testdata/capture/frame-3.takt", "--ticks", "2",
		"--cpuprofile", filepath.Join(t.TempDir(), "cpu")))
	if _, found := app.World().Find("walker"); !found || app.World().Tick() != 4 {
		t.Errorf("it ended on tick %d; the walker is there: %v", app.World().Tick(), found)
	}
}

func TestTracesOpenWhole(t *testing.T) {
	for name, frames := range map[string]int{"trace.json": 3, "capture/frame-3.json": 4} {
		path := filepath.Join("testdata", name)
		trace, err := tracefile.Open(path)
		must(t, err)
		data, err := os.ReadFile(path)
		must(t, err)
		if spans := bytes.Count(data, []byte(`"ph":"X"`)); trace.Title != "fixtures" || len(trace.Frames) != frames || len(trace.Spans) != spans {
			t.Errorf("%s: %q has %d frames, and %d spans of %d", name, trace.Title, len(trace.Frames), len(trace.Spans), spans)
		}
	}
}

func TestTheReportKeepsEveryKey(t *testing.T) {
	data, err := os.ReadFile("testdata/report.json")
	must(t, err)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var report loop.Report
	must(t, decoder.Decode(&report))
	if report.Ticks != 3 || len(report.Systems) == 0 {
		t.Errorf("the report is %+v", report)
	}
}
