package main

import (
	"strings"
	"testing"
)

func TestReplayInfoAndDiff(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	writeFile(t, dir, "other.json", strings.Replace(falling, "[2, 6, 0]", "[2, 6.5, 0]", 1))
	succeed(t, dir, "run", "s.json", "--headless", "--ticks", "90", "--record", "a.takt")
	succeed(t, dir, "run", "other.json", "--headless", "--ticks", "90", "--record", "b.takt")
	succeed(t, dir, "run", "s.json", "--headless", "--replay", "a.takt", "--workers", "3")
	if out := succeed(t, dir, "run", "s.json", "--headless", "--replay", "a.takt", "--seek", "91"); !strings.Contains(out, "which has 90 ticks") {
		t.Errorf("seeking past the end printed %q", out)
	}
	succeed(t, dir, "demo", "sandbox", "--headless", "--ticks", "70", "--record", "idle.takt")
	succeed(t, dir, "demo", "sandbox", "--headless", "--ticks", "70", "--record", "bot.takt", "--bot")
	for args, want := range map[string][]string{
		"info a.takt":             {"0", "90 at 60 a second (1.5s)", "2 entities", "whole"},
		"diff a.takt a.takt":      {"0", "the same"},
		"diff a.takt b.takt":      {"1", `entity "crate": systems.Transform.Position.Y is 6, against 6.5`},
		"diff idle.takt bot.takt": {"1", "The hashes first differ after tick", "The input of player 0 first differs", `entity "ball" is absent, against present`},
		"info s.json":             {"1", "s.json: it is not a Takt save or recording"},
	} {
		status, out := command(t, dir, strings.Fields("replay "+args)...)
		for _, fragment := range want[1:] {
			if status != int(want[0][0]-'0') || !strings.Contains(out, fragment) {
				t.Errorf("takt replay %s: exit %d, and no %q in\n%s", args, status, fragment, out)
			}
		}
	}
}
