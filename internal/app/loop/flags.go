package loop

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/takt3d/takt/internal/app/devtools"
	"github.com/takt3d/takt/internal/base/suggest"
	"github.com/takt3d/takt/render/draw"
)

const (
	maxSide    = 16384
	maxWorkers = 256
)

// Flags is what the command line chose.
type Flags struct {
	// PluginOutputs names the flags of plugins that give a file to write.
	PluginOutputs []string

	// Set is where plugins and games add their own.
	Set *flag.FlagSet
	// IsScene, if set, tells an argument that is a scene file, which --save may replace.
	IsScene func(argument string) bool

	Headless, Offscreen, Fullscreen bool
	Size                            struct{ Width, Height int }
	Ticks, Frames                   int64 // -1 for no limit
	FrameTimes                      []time.Duration
	Workers                         int
	Assets                          string
	Screenshot, Save, Report        string
	Record, Replay, Load, SaveState string
	Seek                            int64
	Inexact                         bool
	Check, CheckGL                  bool
	Systems, Timings                bool
	Quality                         struct {
		draw.Quality
		set bool
	}
}

func (f *Flags) define() {
	s := flag.NewFlagSet("", flag.ContinueOnError)
	s.SetOutput(io.Discard)
	f.Set, f.Ticks, f.Frames, f.Workers = s, -1, -1, min(runtime.GOMAXPROCS(0), 8)
	s.BoolVar(&f.Headless, "headless", false, "no window and no OpenGL; one tick a frame, as fast as it can")
	s.BoolVar(&f.Offscreen, "offscreen", false, "draw with no window")
	s.BoolVar(&f.Fullscreen, "fullscreen", false, "start on the whole screen")
	s.Func("size", "the picture's size, as `1280x720`", f.parseSize)
	s.Func("quality", "the renderer's `preset`; by default, chosen for the driver", func(text string) (err error) {
		f.Quality.Quality, err = draw.ParseQuality(text)
		f.Quality.set = true
		return err
	})
	s.Func("ticks", "stop after exactly `N` ticks", count(&f.Ticks, 0, 1<<53))
	s.Func("frames", "stop after exactly `N` frames", count(&f.Frames, 0, 1<<53))
	s.Func("frame-times", "replace the wall clock by frame lengths in milliseconds, repeated, as `16.7,4,90`", f.parseFrameTimes)
	s.Func("workers", "`N` threads for the simulation, the main one included", count(&f.Workers, 1, maxWorkers))
	s.StringVar(&f.Assets, "assets", "", "read assets from `DIR`")
	s.StringVar(&f.Screenshot, "screenshot", "", "write the last frame to `F.png`")
	s.StringVar(&f.Save, "save", "", "write the final world as the scene file `F.json`")
	s.StringVar(&f.Report, "report", "", "write the hash and timings to `F.json`")
	s.StringVar(&f.Record, "record", "", "record the game to `F`")
	s.StringVar(&f.Replay, "replay", "", "play the recording `F` to its end; fail at the first tick whose hash differs")
	s.Func("seek", "start the replay after `N` ticks", count(&f.Seek, 0, 1<<53))
	s.BoolVar(&f.Inexact, "inexact", false, "play the replay from its keyframes, without checking hashes")
	s.StringVar(&f.Load, "load", "", "start from the save `F`")
	s.StringVar(&f.SaveState, "save-state", "", "write the final world, exactly, as the save `F`")
	s.BoolVar(&f.Timings, "timings", false, "print the hash and timings at the end")
	s.BoolVar(&f.Check, "check", false, "run each tick twice, watch frame systems, and repeat from a save in a new process; fail on what breaks determinism")
	s.BoolVar(&f.CheckGL, "check-gl", false, "fail on any OpenGL error")
	s.BoolVar(&f.Systems, "systems", false, "print the systems in the order that they run, and stop")
}

func count[N int | int64](dst *N, low, high N) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || n < int64(low) || n > int64(high) {
			return fmt.Errorf("expected a whole number from %d to %d", low, high)
		}
		*dst = N(n)
		return nil
	}
}

func (f *Flags) parseSize(text string) error {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	if count(&f.Size.Width, 1, maxSide)(width) != nil || count(&f.Size.Height, 1, maxSide)(height) != nil {
		return fmt.Errorf("expected a width and a height from 1 to %d, as 1280x720", maxSide)
	}
	return nil
}

func (f *Flags) parseFrameTimes(text string) error {
	f.FrameTimes = nil
	var total time.Duration
	for item := range strings.SplitSeq(text, ",") {
		ms, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil || !(ms >= 0 && ms <= 1e9) {
			return errors.New("expected milliseconds with commas between them, as 16.7,4,90")
		}
		length := time.Duration(float64(ms*1e6) + 0.5)
		f.FrameTimes, total = append(f.FrameTimes, length), total+length
	}
	if total == 0 {
		return errors.New("time would never pass; give a length above 0")
	}
	return nil
}

// Parse reads flags from anywhere in args, and returns the other arguments. The
// error is flag.ErrHelp for -h, and otherwise has the status [ExitUsage].
func (f *Flags) Parse(args []string) (rest []string, err error) {
	for len(args) > 0 {
		if err := f.Set.Parse(args); err != nil {
			return nil, f.explain(err)
		}
		left := f.Set.Args()
		if used := len(args) - len(left); len(left) == 0 || used > 0 && args[used-1] == "--" {
			rest = append(rest, left...)
			break
		}
		rest, args = append(rest, left[0]), left[1:]
	}
	switch {
	case f.Headless && f.Offscreen:
		return nil, Usagef("--headless draws nothing and --offscreen draws; choose one")
	case f.Replay != "" && f.Load != "":
		return nil, Usagef("--replay brings its own state; drop --load")
	case f.Replay == "" && (f.Seek > 0 || f.Inexact):
		return nil, Usagef("--seek and --inexact go with --replay")
	case f.Ticks >= 0 && f.Seek > f.Ticks:
		return nil, Usagef("--seek %d is past --ticks %d, which counts from the recording's start", f.Seek, f.Ticks)
	case f.Headless && f.Screenshot != "":
		return nil, Usagef("--screenshot needs a picture; use --offscreen in place of --headless")
	}
	return rest, f.checkOutputs(rest)
}

func (f *Flags) explain(err error) error {
	if errors.Is(err, flag.ErrHelp) {
		return err
	}
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		if devtools.Release && slices.Contains([]string{"edit", "inspector", "overlay", "live"}, name) {
			return Usagef("a release build has no --%s", name)
		}
		if name == "edit" {
			return Usagef("--edit needs app.Use(editor.Plugin) in the game; takt edit opens a scene file without it")
		}
		var known []string
		f.Set.VisitAll(func(fl *flag.Flag) { known = append(known, fl.Name) })
		return Usagef("unknown flag --%s; the nearest is --%s, and --help lists all", name, suggest.Nearest(name, known))
	}
	return Usagef("%s", strings.NewReplacer("flag -", "--", "argument: -", "argument: --").Replace(err.Error()))
}

// Help writes every flag with its meaning.
func (f *Flags) Help(w io.Writer) {
	f.Set.VisitAll(func(fl *flag.Flag) {
		value, usage := flag.UnquoteUsage(fl)
		fmt.Fprintf(w, "  %-26s %s\n", strings.TrimSpace("--"+fl.Name+" "+value), usage)
	})
}
