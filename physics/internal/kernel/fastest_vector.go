//go:build (amd64 || arm64) && !purego

package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

func fastest() *set {
	if runtime.GOARCH == "amd64" && !cpu.X86.HasAVX2 {
		return &portable
	}
	return &vector
}
