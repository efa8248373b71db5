package atomicfile

import "os"

// Scratch is a temporary file. Except on Windows it has no name, so not even a killed process leaves it behind.
type Scratch struct {
	*os.File
	named bool
}

// NewScratch returns an empty file to write and read.
func NewScratch() (*Scratch, error) {
	file, err := os.CreateTemp("", "takt")
	if err != nil {
		return nil, err
	}
	return &Scratch{file, os.Remove(file.Name()) != nil}, nil
}

// Named reports whether the file can be opened by its Name.
func (s *Scratch) Named() bool { return s.named }

// Close discards the file.
func (s *Scratch) Close() error {
	if s.named {
		defer os.Remove(s.Name())
	}
	return s.File.Close()
}
