package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestARefusedRunLeavesEveryFileAsItWas(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	writeFile(t, dir, "m.glb", cubeModel())
	const run = "run s.json --headless --ticks 5 "
	succeed(t, dir, strings.Fields(run+"--record r.takt --save-state state.takt --trace t.json")...)
	files := func() (all string) {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			all += e.Name() + readFile(t, dir, e.Name())
		}
		return all
	}
	before := files()
	for args, want := range map[string]string{
		"view m.glb --headless --ticks 1 --save m.glb":                    "--save would overwrite m.glb",
		"run m.glb --headless --ticks 1 --save m.glb":                     "--save would overwrite m.glb",
		run + "--replay r.takt --report r.takt":                           "would overwrite r.takt",
		run + "--replay r.takt --save-state r.takt":                       "would overwrite r.takt",
		run + "--reproduce r.takt --trace r.takt":                         "would overwrite r.takt",
		run + "--load state.takt --record state.takt":                     "would overwrite state.takt",
		run + "--report n.json --save ./n.json":                           "would overwrite ./n.json",
		run + "--report new/":                                             "--report new/ names a folder",
		run + "--record r.takt --budget nosuch=1ms":                       "names no stage or system",
		"demo --headless --record r.takt --trace t.json --join 127.0.0.1": "needs --secret",
	} {
		if expectLine(t, dir, 2, want, strings.Fields(args)...); files() != before {
			t.Fatalf("takt %s changed the files", args)
		}
	}
	if succeed(t, dir, strings.Fields(run+"--systems --record r.takt --trace t.json")...); files() != before {
		t.Error("--systems changed the files")
	}
	succeed(t, dir, strings.Fields(run+"--load state.takt --save-state state.takt --save s.json")...)
}

func TestAReportToStandardOutputAddsToALog(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no /dev/stdout")
	}
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(os.Args[0], "run", "s.json", "--headless", "--ticks", "5", "--report", "/dev/stdout", "--timings")
	cmd.Dir, cmd.Stdout = dir, log
	if _, err = log.WriteString("earlier\n"); err == nil {
		err = cmd.Run()
	}
	if text := readFile(t, dir, "log"); err != nil || !strings.HasPrefix(text, "earlier\n{") || !strings.Contains(text, "}\n5 ticks") {
		t.Errorf("%v; the log holds\n%s", err, text)
	}
}
