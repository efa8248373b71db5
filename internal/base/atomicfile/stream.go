package atomicfile

import (
	"io"
	"os"
	"path"
	"regexp"
)

// descriptor matches the names of open files, which a shell may have sent to a regular one.
var descriptor = regexp.MustCompile(`^/(dev/std(out|err)|(dev|proc/self)/fd/\d+)$`)

// IsStream reports whether a name is a pipe, a device or an open file such as /dev/stdout. Those
// are added to, never replaced.
func IsStream(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || descriptor.MatchString(path.Clean(name)))
}

// OpenStream opens what [IsStream] is true of.
func OpenStream(name string) (io.WriteCloser, error) {
	// Opened again, these would have a position of their own, and what is printed next would overwrite.
	switch path.Clean(name) {
	case "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1":
		return keptOpen{os.Stdout}, nil
	case "/dev/stderr", "/dev/fd/2", "/proc/self/fd/2":
		return keptOpen{os.Stderr}, nil
	}
	return os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }
