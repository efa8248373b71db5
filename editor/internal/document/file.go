package document

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/internal/base/textfile"
	"github.com/takt3d/takt/scene"
)

// ErrChanged is from a save that would overwrite what another program has written.
var ErrChanged = errors.New("the file has been changed by another program")

// File is a document and its place on the disk. Work that is not saved is kept in a hidden file beside it.
type File struct {
	*Document
	Path string
	// Recovered is true if Open found work that was never saved, and made it the first edit.
	Recovered bool
	// Conflict is true if the disk has a version that the document does not come from.
	Conflict bool

	base    digest // of the version that it does come from; zero for no file
	seen    stamp
	backed  uint64     // the version that the backup has
	writing chan error // of a backup on its way to the disk
}

type digest [sha256.Size]byte

type stamp struct {
	size     int64
	modified time.Time
}

// Open reads a file, or starts an empty document if there is none yet.
func Open(path string) (*File, error) {
	f := &File{Path: path}
	data, err := f.read()
	if err != nil {
		return nil, err
	}
	f.base = digestOf(data)
	if len(bytes.TrimSpace(textfile.ToUTF8(data))) == 0 {
		data = []byte(Empty)
	}
	f.Document, err = Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, f.recover()
}

func digestOf(data []byte) digest {
	if data == nil {
		return digest{}
	}
	return sha256.Sum256(data)
}

func (f *File) stat() (stamp, error) {
	info, err := os.Stat(f.Path)
	switch {
	case err != nil:
		return stamp{}, err
	case !info.Mode().IsRegular():
		return stamp{}, errors.New("it is not a file")
	case info.Size() > scene.MaxFileSize:
		return stamp{}, fmt.Errorf("a scene file may be at most %d MiB", scene.MaxFileSize>>20)
	}
	return stamp{info.Size(), info.ModTime()}, nil
}

// read returns nil if there is no file.
func (f *File) read() (data []byte, err error) {
	f.seen, err = f.stat()
	if err == nil {
		data, err = os.ReadFile(f.Path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", f.Path, diskpath.Reason(err))
	}
	return data, nil
}

func (f *File) backupPath() string {
	return filepath.Join(diskpath.Dir(f.Path), "."+filepath.Base(f.Path)+".unsaved")
}

// backupHeading is the first line of a backup. The document follows, so that it can also be rescued by hand.
const backupHeading = "// Takt's unsaved work, format 1, on the file with the SHA-256 %x\n"

func (f *File) recover() error {
	backup, err := os.ReadFile(f.backupPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	heading, work, _ := bytes.Cut(backup, []byte("\n"))
	var base []byte
	if err == nil {
		_, err = fmt.Sscanf(string(heading)+"\n", backupHeading, &base)
	}
	if err == nil && digestOf(work) == f.base {
		return f.removeBackup()
	}
	if err == nil {
		err = f.Replace(work)
	}
	if err != nil {
		return fmt.Errorf("%s holds unsaved work that cannot be read (%w); mend it or delete it", f.backupPath(), diskpath.Reason(err))
	}
	f.Commit("recovery")
	f.Recovered, f.Conflict, f.backed = true, !bytes.Equal(base, f.base[:]), f.Version()
	copy(f.base[:], base)
	return nil
}

func (f *File) removeBackup() error {
	if err := os.Remove(f.backupPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Backup brings the hidden copy up to date in the background, unless it is still at work. It returns the error of the last time.
func (f *File) Backup() (err error) {
	if f.writing != nil {
		select {
		case err = <-f.writing:
			f.writing = nil
		default:
			return nil
		}
	}
	if f.backed == f.Version() {
		return err
	}
	f.backed = f.Version()
	if !f.Modified() {
		return errors.Join(err, f.removeBackup())
	}
	path, done := f.backupPath(), make(chan error, 1)
	data := append(fmt.Appendf(nil, backupHeading, f.base), f.Bytes()...)
	f.writing = done
	go func() { done <- atomicfile.WriteBytes(path, data) }()
	return err
}

func (f *File) wait() (err error) {
	if f.writing != nil {
		err, f.writing = <-f.writing, nil
	}
	return err
}

// Close waits until unsaved work is in the hidden copy.
func (f *File) Close() error { return errors.Join(f.wait(), f.Backup(), f.wait()) }

// Abandon drops the hidden copy, for work that is not wanted. The disk's file is not read, so it may be in any state.
func (f *File) Abandon() error {
	f.SetSaved()
	f.backed = f.Version()
	_ = f.wait() // a backup is of no more use
	return f.removeBackup()
}

// Save replaces the file, all at once. Unless told to overwrite, it refuses with [ErrChanged] if the disk has another's work.
func (f *File) Save(overwrite bool) error {
	held, err := f.read()
	if err != nil {
		return err
	}
	data := f.Bytes()
	same := held != nil && bytes.Equal(held, data)
	if !same && held != nil && digestOf(held) != f.base && !overwrite {
		f.Conflict = true
		return ErrChanged
	}
	if !same {
		if err := atomicfile.WriteBytes(f.Path, data); err != nil {
			return err
		}
	}
	f.SetSaved()
	return f.agree(data)
}

// agree notes that the document is the file.
func (f *File) agree(data []byte) error {
	f.base, f.Conflict, f.Recovered, f.backed = digestOf(data), false, false, f.Version()
	_ = f.wait() // a backup is of no more use
	return f.removeBackup()
}

// Reload makes the document what the disk has, as an edit that can be undone.
func (f *File) Reload() error {
	data, err := f.read()
	if err != nil {
		return err
	}
	text := data
	if data == nil {
		text = []byte(Empty)
	}
	f.Commit("edit")
	if err := f.Replace(text); err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	f.Commit("reload")
	f.SetSaved()
	return f.agree(data)
}

// Follow looks for a change from outside. It reloads a document that has no edits of its own, and otherwise sets Conflict.
func (f *File) Follow() (reloaded bool, err error) {
	if now, err := f.stat(); err != nil || now == f.seen {
		return false, nil // a file that has gone is written again by the next save
	}
	data, err := f.read()
	if err != nil || data == nil {
		return false, err
	}
	f.Conflict = digestOf(data) != f.base
	if !f.Conflict || f.Modified() {
		return false, nil
	}
	err = f.Reload()
	return err == nil, err
}
