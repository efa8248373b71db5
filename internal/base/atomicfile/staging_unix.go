//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// enterStaging returns this user's staging folder in dir. Each writer holds a shared lock on it,
// which ends with the process, so one that can lock it alone knows that its files are abandoned.
func enterStaging(dir string) (staging string, leave func(), err error) {
	staging = fmt.Sprintf("%s/.takt-partial-%d", dir, os.Geteuid())
	var folder *os.File
	for folder == nil { // another writer may remove it at any point before it is locked
		if err := os.Mkdir(staging, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", nil, err
		}
		folder, err = lockShared(staging)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", nil, err
		}
	}
	if isPlanted(folder, dir) {
		folder.Close()
		return "", nil, fmt.Errorf("%s belongs to another user", staging)
	}
	return staging, func() {
		defer folder.Close()
		switch err := unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); {
		case err == nil && isAt(folder, staging):
			_ = os.RemoveAll(staging) // the next writer tries again
		case err != nil && !errors.Is(err, unix.EWOULDBLOCK):
			_ = os.Remove(staging) // this file system has no locks, so it goes only if it is empty
		}
	}, nil
}

func lockShared(staging string) (*os.File, error) {
	folder, err := os.OpenFile(staging, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	for errors.Is(unix.Flock(int(folder.Fd()), unix.LOCK_SH), unix.EINTR) {
		continue
	}
	if !isAt(folder, staging) {
		folder.Close()
		return nil, fs.ErrNotExist
	}
	return folder, nil
}

// isPlanted reports whether another user made the staging folder, in a place such as /tmp that all may write.
func isPlanted(folder *os.File, dir string) bool {
	var own unix.Stat_t
	parent, err := os.Stat(dir)
	return err == nil && parent.Mode()&fs.ModeSticky != 0 && unix.Fstat(int(folder.Fd()), &own) == nil && int(own.Uid) != os.Geteuid()
}

func isAt(folder *os.File, path string) bool {
	held, errHeld := folder.Stat()
	there, errThere := os.Lstat(path)
	return errHeld == nil && errThere == nil && os.SameFile(held, there)
}
