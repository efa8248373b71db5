package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedKernelsAreCurrent(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("..", "kernel", name))
		if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
			t.Errorf("%s is stale or unreadable (%v): run go generate ./physics/...", name, err)
		}
	}
}
