//go:build amd64 && !amd64.v3

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// Other CPUs fuse multiplications and additions, and so give other last bits.
func TestTheEmbeddedFilesAreWhatTheGeneratorWrites(t *testing.T) {
	for name, fresh := range files() {
		if committed, err := os.ReadFile(filepath.Join("../data", name)); err != nil || !bytes.Equal(fresh, committed) {
			t.Errorf("%s differs; run go generate ./demos/delve", name)
		}
	}
}
