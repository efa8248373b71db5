package assets

import "io/fs"

// Kind is a type of asset that a game or a plugin adds. It loads in the background, each path once,
// and again when any file that it read is edited.
type Kind[T any] struct {
	read func(fs.FS, string) (*T, error)
}

// NewKind returns a kind of asset; keep it in a package-level variable. Read is called on another goroutine,
// and must take all its files from root. Its errors should name the file.
func NewKind[T any](read func(root fs.FS, path string) (*T, error)) *Kind[T] {
	return &Kind[T]{read}
}

// Load starts loading an asset. A reload gives a new *T, and raises the handle's Version.
func (k *Kind[T]) Load(s *Store, path string) *Handle[T] {
	return request(s, k, path, Handle[T]{read: k.read, release: func(*T) {}, replace: func(_, next *T) *T { return next }})
}
