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

func TestReplayDiffLinesUpARecordingThatStartsLater(t *testing.T) {
	dir := t.TempDir()
	record := func(file, ticks string, more ...string) {
		succeed(t, dir, append([]string{"demo", "sandbox", "--headless", "--ticks", ticks, "--record", file}, more...)...)
	}
	record("whole.takt", "100")
	record("bot.takt", "100", "--bot")
	record("opening.takt", "5", "--save-state", "5.takt")
	record("most.takt", "90", "--save-state", "90.takt")
	record("rest.takt", "95", "--load", "5.takt")
	record("end.takt", "10", "--load", "90.takt")
	for args, want := range map[string][]string{
		"whole.takt rest.takt":  {"0", "rest.takt starts after tick 5", "the same"},
		"end.takt rest.takt":    {"0", "end.takt starts after tick 90", "the same"},
		"most.takt rest.takt":   {"1", "They agree for 85 ticks, and then rest.takt goes on alone"},
		"bot.takt rest.takt":    {"1", "The input of player 0 first differs", `entity "ball" is present, against absent`},
		"end.takt bot.takt":     {"1", "The hashes first differ after tick 90", "The states differ after tick 90"},
		"opening.takt end.takt": {"1", "at the start (the world's tick 0, against 90)"},
	} {
		status, out := command(t, dir, strings.Fields("replay diff "+args)...)
		for _, fragment := range want[1:] {
			if status != int(want[0][0]-'0') || !strings.Contains(out, fragment) {
				t.Errorf("takt replay diff %s: exit %d, and no %q in\n%s", args, status, fragment, out)
			}
		}
	}
}

func TestAReplayPassesOnlyForItsOwnGame(t *testing.T) {
	dir := t.TempDir()
	succeed(t, dir, "demo", "vehicle", "--headless", "--ticks", "5", "--record", "vehicle.takt")
	expectLine(t, dir, 1, `vehicle.takt is a recording of another game, "Vehicle`, "demo", "--headless", "--replay", "vehicle.takt")
	succeed(t, dir, "demo", "--headless", "--replay", "vehicle.takt", "--inexact")

	writeFile(t, dir, "s.json", falling)
	writeFile(t, dir, "moved.json", falling)
	succeed(t, dir, "run", "s.json", "--headless", "--ticks", "5", "--record", "r.takt", "--save-state", "state.takt")
	succeed(t, dir, "run", "moved.json", "--headless", "--replay", "r.takt")
	expectLine(t, dir, 1, "open it with --load", "run", "s.json", "--headless", "--replay", "state.takt")
}

func TestACutRecordingPassesAndACorruptOneFails(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "s.json", falling)
	succeed(t, dir, "run", "s.json", "--headless", "--ticks", "130", "--record", "r.takt")
	whole, replay := readFile(t, dir, "r.takt"), []string{"run", "s.json", "--headless", "--replay", "r.takt", "--report", "r.json"}
	for _, length := range []int{0, 4, 10, 30, len(whole) - 1} {
		writeFile(t, dir, "r.takt", whole[:length])
		expectLine(t, dir, 0, "warning: r.takt: it is cut short", replay...)
	}
	corrupt := []byte(whole)
	corrupt[len(corrupt)-100] ^= 1 // in the last keyframe
	writeFile(t, dir, "r.takt", string(corrupt))
	writeFile(t, dir, "r.json", "{}")
	expectLine(t, dir, 1, "r.takt: it is damaged after 130 ticks", replay...)
	if ticks := readJSON[struct{ Ticks int }](t, dir, "r.json").Ticks; ticks != 130 {
		t.Errorf("it played %d ticks", ticks)
	}
}
