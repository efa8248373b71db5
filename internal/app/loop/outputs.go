package loop

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/base/diskpath"
)

// The flags that name files, with that of takt view.
var (
	inputFlags  = []string{"replay", "load", "reproduce", "environment"}
	outputFlags = []string{"record", "report", "screenshot", "save", "save-state", "trace", "cpuprofile", "exectrace"}
)

// usedFile is a file of this run, and the one flag that may replace it, if any.
type usedFile struct{ path, replacedBy string }

// checkOutputs refuses to write two things to one file, or over an input. Only --save
// may replace the scene that it came from, and --save-state the save.
func (f *Flags) checkOutputs(arguments []string) error {
	var used []usedFile
	for _, path := range arguments {
		if f.IsScene != nil && f.IsScene(path) {
			used = append(used, usedFile{path, "save"})
		} else {
			used = append(used, usedFile{path: path})
		}
	}
	for _, name := range inputFlags {
		if name == "load" {
			used = append(used, usedFile{f.Load, "save-state"})
		} else {
			used = append(used, usedFile{path: f.value(name)})
		}
	}
	for _, name := range slices.Concat(outputFlags, f.PluginOutputs) {
		switch path := f.value(name); {
		case path == "" || atomicfile.IsStream(path):
		case atomicfile.IsFolder(path):
			return Usagef("--%s %s names a folder; name a file", name, path)
		case slices.ContainsFunc(used, func(u usedFile) bool { return u.replacedBy != name && sameFile(path, u.path) }):
			return Usagef("--%s would overwrite %s, which this run also uses; name another file", name, path)
		default:
			used = append(used, usedFile{path: path})
		}
	}
	return nil
}

// tryOutputs fails for a file that cannot be written, so that no run is played in vain.
func (l *Loop) tryOutputs() error {
	if l.continuing || l.Flags.Systems {
		return nil
	}
	for _, name := range slices.Concat(outputFlags, l.Flags.PluginOutputs) {
		// A recording is written in place, so one that exists needs no leave of its folder.
		if path := l.Flags.value(name); path != "" && (name != "record" || !exists(path)) {
			if err := atomicfile.Try(path); err != nil {
				return err
			}
		}
	}
	if dir := l.Profiling.capture; dir != "" {
		return atomicfile.Try(filepath.Join(dir, "frame.json"))
	}
	return nil
}

// value returns "" for a flag that this game lacks.
func (f *Flags) value(name string) string {
	if fl := f.Set.Lookup(name); fl != nil {
		return fl.Value.String()
	}
	return ""
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return diskpath.Real(a) == diskpath.Real(b) || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
