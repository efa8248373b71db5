package assets

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
)

// Handle is an asset that a Store is loading or has loaded. Asking for one path again gives the
// same handle, until Unload.
type Handle[T any] struct {
	store *Store
	path  string
	read  func(fs.FS, string) (*T, error)
	// replace makes next the current version, in place where others may point at the old one.
	replace func(old, next *T) *T
	release func(*T)

	value    *T
	err      error
	version  int
	files    []string // that the last attempt read
	inFlight *attempt[T]
	bytes    int64 // of value; 0 until it is measured
}

type attempt[T any] struct {
	done    chan struct{}
	value   *T
	err     error
	files   recordingFS
	awaited bool
}

// Path returns the asset's path in the store.
func (h *Handle[T]) Path() string { return h.path }

// Get returns the last good version, or nil if there is none yet. When it arrives depends on the
// machine, so a simulation must use Wait.
func (h *Handle[T]) Get() *T { return h.value }

// Wait blocks until the first attempt to load has ended. A failure that it returns is not told to
// Store.Report as well.
func (h *Handle[T]) Wait() (*T, error) {
	if h.value != nil {
		return h.value, nil
	}
	if h.inFlight != nil {
		<-h.inFlight.done
		h.inFlight.awaited = true
		h.poll()
	}
	return h.value, h.err
}

// Err returns why the last attempt failed, even if Get still has an earlier version.
func (h *Handle[T]) Err() error { return h.err }

// Version counts the good loads so far: it rises with each reload.
func (h *Handle[T]) Version() int { return h.version }

// entry is a Handle of any type.
type entry interface {
	Path() string
	Err() error
	start()
	poll() (idle bool)
	wait()
	reads(file string) bool
	watched() []string
	unload()
	isLoading() bool
	size() int64
}

func (h *Handle[T]) start() {
	s := h.store
	a := &attempt[T]{done: make(chan struct{}), files: recordingFS{FS: s.fsys}}
	if h.inFlight == nil {
		s.loading = append(s.loading, h)
		s.requested++
	}
	h.inFlight = a
	go func() { //takt:allow a simulation waits for the result
		defer close(a.done)
		s.running <- struct{}{}
		defer func() { <-s.running }()
		a.value, a.err = h.read(&a.files, h.path)
	}()
}

func (h *Handle[T]) wait() {
	if h.inFlight != nil {
		<-h.inFlight.done
	}
}

func (h *Handle[T]) poll() bool {
	a := h.inFlight
	if a == nil {
		return true
	}
	select { //takt:allow a simulation polls only after waiting
	case <-a.done:
	default:
		return false
	}
	s := h.store
	h.inFlight, h.err = nil, a.err
	s.finished++
	s.revision++
	if a.err != nil {
		// The files that were not reached this time may be the ones that get mended.
		a.files.names = append(a.files.names, h.files...)
		if !a.awaited {
			s.report(a.err)
		}
	} else {
		if h.value != nil {
			a.value = h.replace(h.value, a.value)
		}
		h.value, h.bytes = a.value, 0
		h.version++
		if m, ok := any(h.value).(*Model); ok {
			for _, w := range m.Warnings {
				s.report(errors.New(w))
			}
		}
	}
	slices.Sort(a.files.names)
	h.files = slices.Compact(a.files.names)
	s.watchFiles(h.files)
	return true
}

func (h *Handle[T]) watched() []string { return h.files }

func (h *Handle[T]) reads(file string) bool {
	return strings.EqualFold(file, h.path) || slices.ContainsFunc(h.files, func(f string) bool { return strings.EqualFold(f, file) })
}

func (h *Handle[T]) unload() {
	if h.value != nil {
		h.release(h.value)
	}
	if h.inFlight != nil {
		h.store.finished++
	}
	h.value, h.inFlight, h.err = nil, nil, fmt.Errorf("%s: it was unloaded: ask the store for it again", h.path)
}

// recordingFS notes which files a loader asks for, found or not.
type recordingFS struct {
	fs.FS
	names []string
}

func (r *recordingFS) Stat(name string) (fs.FileInfo, error) {
	r.names = append(r.names, name)
	return fs.Stat(r.FS, name)
}

// Store loads assets in the background, each once, from one root that nothing it loads can leave.
// Its methods and its handles' are for one goroutine: the one that runs the game.
type Store struct {
	// Report, if set, is told of each failed load and each warning.
	Report func(error)

	fsys     fs.FS
	dir      string // if the root is a folder on disk
	root     *os.Root
	entries  []entry
	byKey    map[entryKey]entry
	loading  []entry
	running  chan struct{}
	revision uint64
	claims   map[string]func(path string) entry // by extension

	requested, finished int

	watcher   *watcher
	changedMu sync.Mutex
	changed   []string
}

type entryKey struct {
	kind any // the name of a stock kind, or a *Kind
	path string
}

// NewStore returns a store over any file system, such as an embed.FS.
func NewStore(fsys fs.FS) *Store {
	return &Store{fsys: fsys, byKey: map[entryKey]entry{}, running: make(chan struct{}, 2)}
}

// OpenStore returns a store over a folder. Links that lead out of the folder are refused.
func OpenStore(dir string) (*Store, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, pathError(dir, err)
	}
	s := NewStore(root.FS())
	s.dir, s.root = dir, root
	return s, nil
}

// FS returns the store's root, for other kinds of file.
func (s *Store) FS() fs.FS { return s.fsys }

func request[T any](s *Store, kind any, name string, h Handle[T]) *Handle[T] {
	e, ok := s.byKey[entryKey{kind, name}]
	if !ok {
		if clean, err := cleanPath(name); err == nil {
			name = clean
		}
		e, ok = s.byKey[entryKey{kind, name}]
	}
	if ok {
		return e.(*Handle[T])
	}
	added := new(Handle[T])
	*added = h
	added.store, added.path = s, name
	s.byKey[entryKey{kind, name}], s.entries = added, append(s.entries, added)
	added.start()
	return added
}

// Model starts loading a glTF or GLB file. A reload gives a new *Model.
func (s *Store) Model(path string) *Handle[Model] {
	return request(s, "model", path, Handle[Model]{read: LoadModel, release: (*Model).release, replace: func(old, next *Model) *Model {
		old.release()
		return next
	}})
}

// FindModel returns the handle that Model gave for a path, or nil; it starts no load.
func (s *Store) FindModel(path string) *Handle[Model] {
	path, _ = cleanPath(path)
	h, _ := s.byKey[entryKey{"model", path}].(*Handle[Model])
	return h
}

// Image starts loading a picture. A reload changes the *Image in place.
func (s *Store) Image(path string) *Handle[Image] {
	return request(s, "image", path, Handle[Image]{read: LoadImage, release: (*Image).Release, replace: func(old, next *Image) *Image {
		next.revision = old.revision
		*old = *next
		old.Touch()
		return old
	}})
}

// Shader starts loading GLSL. A reload changes the *Shader in place.
func (s *Store) Shader(path string) *Handle[Shader] {
	return request(s, "shader", path, Handle[Shader]{read: LoadShader, release: (*Shader).Release, replace: func(old, next *Shader) *Shader {
		old.Source = next.Source
		old.Touch()
		return old
	}})
}

// Update hands over what has finished loading, and starts reloading what has changed on disk.
// Call it once a frame.
func (s *Store) Update() {
	s.changedMu.Lock()
	changed := s.changed
	s.changed = nil
	s.changedMu.Unlock()
	for _, file := range changed {
		s.Reload(file)
	}
	s.loading = slices.DeleteFunc(s.loading, entry.poll)
}

// Wait blocks until nothing is loading, and returns Err.
func (s *Store) Wait() error {
	for _, e := range s.loading {
		e.wait()
	}
	s.loading = slices.DeleteFunc(s.loading, entry.poll)
	return s.Err()
}

// Progress returns how many loads have ended, and how many have been started.
func (s *Store) Progress() (finished, requested int) { return s.finished, s.requested }

// Revision rises whenever an asset arrives, fails to, is reloaded or is unloaded.
func (s *Store) Revision() uint64 { return s.revision }

// Err joins the errors of every asset whose last load failed. A mended file clears its own.
func (s *Store) Err() error {
	var errs []error
	for _, e := range s.entries {
		if err := e.Err(); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// Reload reads again, in the background, every asset that uses the given file. One that fails
// keeps its last good version.
func (s *Store) Reload(file string) {
	for _, e := range s.entries {
		if e.reads(file) {
			e.start()
		}
	}
}

// Unload forgets an asset and frees its GPU memory. Its handles are empty from then on.
func (s *Store) Unload(path string) {
	path, _ = cleanPath(path)
	s.entries = slices.DeleteFunc(s.entries, func(e entry) bool {
		if e.Path() != path {
			return false
		}
		e.unload()
		s.revision++
		return true
	})
	maps.DeleteFunc(s.byKey, func(key entryKey, _ entry) bool { return key.path == path })
}

// Close stops watching, and closes the folder if OpenStore opened one.
func (s *Store) Close() error {
	for _, e := range s.loading {
		e.wait()
	}
	err := s.watcher.close()
	s.watcher = nil
	if s.root != nil {
		err = errors.Join(err, s.root.Close())
	}
	return err
}

func (s *Store) report(err error) {
	if s.Report != nil {
		s.Report(err)
	}
}
