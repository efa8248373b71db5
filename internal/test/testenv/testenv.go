// Package testenv finds what tests need from outside the repository, and skips
// them visibly where it is absent.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			t.Fatal("no go.mod above the working folder")
		}
		dir = parent
	}
}

// Shared returns a path in the folder of public test files beside the checkout.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("public test files are absent: %v", err)
	}
	return path
}

// Tool returns the path of a program. Its absence skips the test, except in CI,
// which must have installed it.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%s is not installed", name)
	}
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}
