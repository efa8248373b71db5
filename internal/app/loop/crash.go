package loop

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/takt3d/takt/internal/app/devtools"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/platform/alert"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/prefs"
)

// maxCrashFiles is how many of the latest are kept.
const maxCrashFiles = 10

// playerDir returns the player's folder for this program.
func playerDir() (string, error) {
	return prefs.Dir(strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"))
}

// OpenLog sends what a packaged game prints to a file, if it has no console. The function that it
// returns then shows a failure in a message box.
func (l *Loop) OpenLog() (tell func(error)) {
	if packaged == "" || !alert.NoConsole() {
		return func(error) {}
	}
	where := ""
	if log, err := createLog(); err != nil {
		where = "There is no log: " + err.Error()
	} else {
		where = "The log is " + log.Name()
		if _, err := os.Stdout.Stat(); err != nil {
			os.Stdout = log
		}
		os.Stderr, l.Stderr = log, log
		fmt.Fprintln(log, l.describeBuild())
		// This catches what cannot be recovered: a panic on another goroutine, or a fault in a driver.
		if err := debug.SetCrashOutput(log, debug.CrashOptions{}); err != nil {
			l.Warn(err)
		}
	}
	return func(failure error) {
		if l.Flags.Headless || l.Flags.Offscreen { // nobody may be there to close a box
			return
		}
		if err := alert.Show(l.Config.Title+" has stopped", fmt.Sprintf("%.1000s\n\n%s", failure.Error(), where)); err != nil {
			l.Warn(fmt.Errorf("cannot show a message box: %w", err))
		}
	}
}

// createLog keeps the last run's log too, since a player often starts the game again before looking.
func createLog() (*os.File, error) {
	dir, err := playerDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "log.txt")
	_ = os.Rename(path, filepath.Join(dir, "log-before.txt")) // there may be none
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

func (l *Loop) describeBuild() string {
	kind := "development"
	if devtools.Release {
		kind = "release"
	}
	text := fmt.Sprintf("%s %s, revision %d, a %s build by %s for %s/%s", l.Config.Title, packaged, l.Config.Revision, kind, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" { // it holds the commit
		text += ", from " + info.Main.Path + " " + info.Main.Version
	}
	return text
}

// carriedPanic is a panic that has come from another goroutine, with the stack that it had there.
type carriedPanic struct {
	value any
	stack []byte
}

func (p carriedPanic) Error() string { return fmt.Sprintf("%v\n\n%s", p.value, p.stack) }

// catchCrash is deferred by a packaged game. It turns a panic into a crash file and an error.
func (l *Loop) catchCrash(err *error) {
	value := recover()
	if value == nil {
		return
	}
	crash, carried := value.(carriedPanic)
	if !carried {
		crash = carriedPanic{value, debug.Stack()}
	}
	driver := "none"
	if l.Display != nil {
		driver = l.Display.Renderer.Stats().Driver
	}
	report := fmt.Sprintf("%s\ndriver: %s\ntick: %d\npanic: %v", l.describeBuild(), cmp.Or(driver, "not yet used"), l.World.Tick(), crash)
	fmt.Fprintln(l.Stderr, report)
	if path, problem := l.writeCrash(report); problem != nil {
		*err = fmt.Errorf("the game crashed: %.300v\n\nIts crash file cannot be written: %w", crash.value, problem)
	} else {
		*err = fmt.Errorf("the game crashed: %.300v\n\nPlease send this file to its makers: %s", crash.value, path)
	}
}

// writeCrash writes a recording of the last seconds, with the report in its header. Before the first frame there is only the report.
func (l *Loop) writeCrash(report string) (string, error) {
	dir, err := playerDir()
	if err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir) // sorted by name, and so by time
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		ours, _ := filepath.Match("crash-????????-??????-*", e.Name())
		return !ours
	})
	for _, old := range entries[:max(len(entries)-maxCrashFiles+1, 0)] {
		_ = os.Remove(filepath.Join(dir, old.Name())) // it is only tidying
	}
	path := filepath.Join(dir, fmt.Sprintf("crash-%s-%d", time.Now().UTC().Format("20060102-150405"), os.Getpid()))
	past := &l.Profiling.flight.past
	if past.World == nil {
		return path + ".txt", atomicfile.WriteBytes(path+".txt", []byte(report))
	}
	recording.Identity(l.World).Crash = report
	return path + ".takt", atomicfile.Write(path+".takt", func(w io.Writer) error { return past.WritePanic(w, l.unfinished) })
}
