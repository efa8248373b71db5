package assets

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor or exporter finish writing before its files are read.
const settleTime = 80 * time.Millisecond

type watcher struct {
	notify *fsnotify.Watcher
	done   chan struct{}
}

// Watch makes Update reload assets whose files change. It needs a store from OpenStore.
func (s *Store) Watch() error {
	if s.dir == "" {
		return errors.New("only a folder can be watched: make the store with OpenStore")
	}
	if s.watcher != nil {
		return nil
	}
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watching %s: %w", s.dir, err)
	}
	s.watcher = &watcher{notify, make(chan struct{})}
	for _, e := range s.entries {
		s.watchFiles(e.watched())
	}
	go s.gatherChanges(s.watcher)
	return nil
}

// watchFiles watches folders, since editors save by replacing the file.
func (s *Store) watchFiles(files []string) {
	if s.watcher == nil {
		return
	}
	for _, file := range files {
		// A folder that is missing has been reported already, as a missing file.
		_ = s.watcher.notify.Add(filepath.Join(s.dir, filepath.FromSlash(path.Dir(file)))) //takt:allow edits reach a simulation by command
	}
}

func (s *Store) gatherChanges(w *watcher) {
	defer close(w.done)
	var pending []string
	settled := time.NewTimer(settleTime)
	defer settled.Stop()
	for {
		select {
		case event, ok := <-w.notify.Events:
			if !ok {
				return
			}
			file, err := filepath.Rel(s.dir, event.Name)
			if err != nil || !event.Has(fsnotify.Write|fsnotify.Create) {
				continue
			}
			file = filepath.ToSlash(file)
			if !slices.Contains(pending, file) {
				pending = append(pending, file)
			}
			settled.Reset(settleTime)
		case _, ok := <-w.notify.Errors: // an overflow only loses a reload
			if !ok {
				return
			}
		case <-settled.C:
			s.changedMu.Lock()
			s.changed = append(s.changed, pending...)
			s.changedMu.Unlock()
			pending = nil
		}
	}
}

func (w *watcher) close() error {
	if w == nil {
		return nil
	}
	err := w.notify.Close()
	<-w.done
	return err
}
