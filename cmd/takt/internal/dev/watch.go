package dev

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime joins the several writes of one save, as an editor that formats makes.
const settleTime = 30 * time.Millisecond

// Watcher tells when a game's code is saved: its own, that of any package that it uses from
// a folder on this machine, and the files that those embed.
type Watcher struct {
	// Saved receives once for any number of saves.
	Saved chan struct{}

	dir    string
	events *fsnotify.Watcher
	warn   func(error)

	mutex    sync.Mutex
	embedded map[string]bool
	alsoCode func(path string) bool // if set, names more files that count
}

// Watch starts watching the game in a folder. Call Refresh after each build, and Close at the end.
func Watch(dir string, warn func(error)) (*Watcher, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", dir, err)
	}
	if err := events.Add(dir); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot watch %s: %w", dir, err), events.Close())
	}
	w := &Watcher{Saved: make(chan struct{}, 1), dir: dir, events: events, warn: warn}
	go w.listen()
	return w, nil
}

func (w *Watcher) listen() {
	settled := time.AfterFunc(time.Hour, func() {
		select {
		case w.Saved <- struct{}{}:
		default:
		}
	})
	settled.Stop()
	for {
		select {
		case event, more := <-w.events.Events:
			if !more {
				return
			}
			if event.Has(fsnotify.Create) {
				w.addIfFolder(event.Name)
			}
			if event.Op != fsnotify.Chmod && w.isCode(event.Name) {
				settled.Reset(settleTime)
			}
		case err, more := <-w.events.Errors:
			if more {
				w.warn(fmt.Errorf("a save may have been missed: %w", err))
			}
		}
	}
}

// addIfFolder watches a new folder, since a package that is imported before it is written is in no list yet.
func (w *Watcher) addIfFolder(path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() && filepath.Base(path)[0] != '.' {
		_ = w.events.Add(path) // if it is a package, Refresh reports the failure
	}
}

func (w *Watcher) isCode(path string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	name := filepath.Base(path)
	// The go command ignores these, which include editors' lock files.
	ignored := name[0] == '.' || name[0] == '_' || strings.HasSuffix(name, "_test.go")
	return w.embedded[path] || w.alsoCode != nil && w.alsoCode(path) || name == "go.mod" || name == "go.sum" || name == "go.work" ||
		!ignored && slices.Contains([]string{".go", ".s", ".c", ".h", ".cpp"}, filepath.Ext(name))
}

// Refresh asks the go command which files the game is made of now.
func (w *Watcher) Refresh(ctx context.Context) {
	list := exec.CommandContext(ctx, "go", "list", "-e", "-deps", "-json=Dir,Module,EmbedFiles", ".")
	list.Dir = w.dir
	listing, _ := list.Output() // the build reports what is wrong
	embedded := map[string]bool{}
	for packages := json.NewDecoder(bytes.NewReader(listing)); ; {
		var p struct {
			Dir        string
			EmbedFiles []string
			Module     *module
		}
		if packages.Decode(&p) != nil {
			break
		}
		if p.Dir == "" || !p.Module.isLocal() {
			continue
		}
		folders := []string{p.Dir, p.Module.Dir}
		for _, name := range p.EmbedFiles {
			path := filepath.Join(p.Dir, name)
			embedded[path], folders = true, append(folders, filepath.Dir(path))
		}
		for _, folder := range slices.Compact(folders) {
			if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) && ctx.Err() == nil {
				w.warn(fmt.Errorf("saves in %s will be missed: %w", folder, err))
			}
		}
	}
	if len(listing) > 0 {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.embedded = embedded
	}
}

type module struct {
	Dir, Version string
	Replace      *module
}

// isLocal is false for the standard library and for downloaded modules, which do not change.
func (m *module) isLocal() bool {
	return m != nil && (m.Version == "" || m.Replace.isLocal())
}

// Close stops the watching.
func (w *Watcher) Close() error { return w.events.Close() }
