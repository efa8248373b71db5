package main

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/takt3d/takt/internal/app/loop"
)

func TestBenchShowsProgressAndPrintsARowForEachRun(t *testing.T) {
	var out, progress strings.Builder
	c := benchCommand{Scenes: []string{"pyramids", "pile"}, Workers: []int{1, 2}, Scale: 0.02, Runs: 1}
	if err := c.run(&out, &progress); err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), "\npile ") != 2 || strings.Count(out.String(), "\npyramids ") != 2 || !strings.Contains(progress.String(), "%  pyramids") {
		t.Errorf("printed %s\nwith progress %q", &out, &progress)
	}
}

func TestTimingRollbackLeavesTheRunUnchanged(t *testing.T) {
	var results [2][]benchResult
	for i := range results {
		var out strings.Builder
		c := benchCommand{Scenes: []string{"pile"}, Workers: []int{1}, Scale: 0.02, Runs: 1, Rollback: i == 1, JSON: true}
		if err := errors.Join(c.run(&out, io.Discard), json.Unmarshal([]byte(out.String()), &results[i])); err != nil {
			t.Fatal(err)
		}
	}
	if plain, timed := results[0][0], results[1][0]; plain.Hash != timed.Hash || len(timed.RollbackMs) != 3 || plain.RollbackMs != nil {
		t.Errorf("results are %+v", results)
	}
}

func TestBenchRefusesBadArguments(t *testing.T) {
	for _, args := range []string{"bench pyramd", "bench --scale 0", "bench --workers 0", "bench --runs 0", "bench --queries rocks", "bench --queries --rollback"} {
		var status *loop.StatusError
		if err := execute(strings.Fields(args)); !errors.As(err, &status) || status.Status != loop.ExitUsage {
			t.Errorf("%s gives %v", args, err)
		}
	}
}

func TestBenchTimesEachKindOfQuery(t *testing.T) {
	var out strings.Builder
	var results []queryResult
	c := benchCommand{Scenes: []string{"pile"}, Queries: true, Scale: 0.02, Runs: 1, JSON: true}
	if err := errors.Join(c.run(&out, io.Discard), json.Unmarshal([]byte(out.String()), &results)); err != nil {
		t.Fatal(err)
	}
	if len(results) != 4 || slices.ContainsFunc(results, func(r queryResult) bool { return r.Total <= 0 }) {
		t.Errorf("results are %+v, want four kinds of query that each find something", results)
	}
}
