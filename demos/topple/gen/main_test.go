package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheEmbeddedFilesAreWhatTheGeneratorWrites(t *testing.T) {
	dir := t.TempDir()
	folder(dir).fill()
	files, err := os.ReadDir(dir)
	if committed, _ := os.ReadDir("../data"); err != nil || len(files) != len(committed) {
		t.Fatalf("it wrote %d files, and %d are embedded: %v", len(files), len(committed), err)
	}
	for _, file := range files {
		fresh, _ := os.ReadFile(filepath.Join(dir, file.Name()))
		if committed, err := os.ReadFile(filepath.Join("../data", file.Name())); err != nil || !bytes.Equal(fresh, committed) {
			t.Errorf("%s differs; run go generate ./demos/topple", file.Name())
		}
	}
}
