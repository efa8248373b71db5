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
		if filepath.Ext(name) != ".wasm" { // a checkout may change a text's line ends
			got = bytes.ReplaceAll(got, []byte("\r"), nil)
		}
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale or unreadable (%v): run go generate ./physics/...", name, err)
		}
	}
}
