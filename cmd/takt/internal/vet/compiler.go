package vet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// fusingTargets are the supported CPUs on which Go fuses a product with a sum.
var fusingTargets = []struct {
	name string
	env  []string
}{
	{"arm64", []string{"GOARCH=arm64"}},
	{"amd64 v3", []string{"GOARCH=amd64", "GOAMD64=v3"}},
}

// fusion is a fused multiply-add that the compiler made.
type fusion struct {
	target string
	stack  []Point // the inlined calls, outermost first, and then the sum
}

// compiled is what the compiler says of some packages.
type compiled struct {
	fusions []fusion
	files   map[string]bool // those that it compiled for any target
	failure string          // why the first package that failed did so
}

// compile builds packages, given by import path or as the files of one, for each target that fuses.
// Go's build cache keeps the compiler's output, so only what has changed is compiled again.
func (c *compiled) compile(dir string, packages []string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	// fmahash=vy logs each fusion, with its columns and inlined calls, which a listing lacks. It leaves out math.FMA.
	// The cached log has paths relative to the folder that it was made from, so that folder joins the cache's key.
	flags := fmt.Sprintf("-gcflags=-d=fmahash=vy -env=TAKT_VET_FROM=%x", xxh3.HashString(dir))
	for _, target := range fusingTargets {
		var log bytes.Buffer
		cmd := exec.Command("go", append([]string{"list", "-e", "-export", "-json=Dir,GoFiles,Export,Error,DepsErrors", "-trimpath=false", flags}, packages...)...)
		cmd.Dir, cmd.Stderr = dir, &log
		cmd.Env = slices.Concat(cmd.Environ(), target.env, []string{"CGO_ENABLED=0", "GSHS_LOGFILE="})
		list, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("cannot compile for %s: %w: %s", target.name, err, &log)
		}
		if err := c.readList(list, target.name); err != nil {
			return err
		}
		if err := c.readLog(log.String(), dir, target.name); err != nil {
			return err
		}
	}
	return nil
}

func (c *compiled) readList(list []byte, target string) error {
	for decoder := json.NewDecoder(bytes.NewReader(list)); decoder.More(); {
		var p struct {
			Dir, Export string
			GoFiles     []string
			Error       *struct{ Err string }
			DepsErrors  []*struct{ Err string }
		}
		if err := decoder.Decode(&p); err != nil {
			return fmt.Errorf("cannot read what go list wrote: %w", err)
		}
		for _, name := range p.GoFiles {
			if p.Export != "" {
				c.files[filepath.Join(p.Dir, name)] = true
			}
		}
		for _, e := range append(p.DepsErrors, p.Error) {
			if e != nil && c.failure == "" {
				c.failure = fmt.Sprintf("%s: %.200s", target, strings.Join(strings.Fields(e.Err), " "))
			}
		}
	}
	return nil
}

var loggedPoint = regexp.MustCompile(`^(.*):(\d+):(\d+)$`)

// readLog reads lines such as "./a.go:5:12; ./b.go:6:43 [bisect-match 0x1f]".
func (c *compiled) readLog(log, dir, target string) error {
	for line := range strings.Lines(log) {
		stack, _, isFusion := strings.Cut(line, " [bisect-match ")
		if !isFusion {
			continue
		}
		f := fusion{target: target}
		for frame := range strings.SplitSeq(stack, "; ") {
			parts := loggedPoint.FindStringSubmatch(frame)
			if parts == nil {
				return fmt.Errorf("this version of Go reports a fusion in a form that takt vet does not know: %s", line)
			}
			at := Point{File: filepath.Clean(parts[1])}
			if !filepath.IsAbs(at.File) {
				at.File = filepath.Join(dir, at.File)
			}
			at.Line, _ = strconv.Atoi(parts[2]) // they are digits
			at.Column, _ = strconv.Atoi(parts[3])
			f.stack = append(f.stack, at)
		}
		c.fusions = append(c.fusions, f)
	}
	return nil
}
