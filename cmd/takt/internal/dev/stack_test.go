package dev

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAStackIsCutToWhereThePanicWasAndTheGamesOwnCalls(t *testing.T) {
	const report = `panic: no Transform [recovered]

goroutine 1 [running, locked to thread]:
panic({0xc5e2a0?, 0xe1?})
	/go/src/runtime/panic.go:783 +0x132
github.com/takt3d/takt/ecs.Mut[...](0x1, {0x2, 0x3})
	DIR/engine/ecs/access.go:20 +0x1c
main.walk.func1(...)
	DIR/main.go:58
main.walk.Query3[...].Each.func2(...)
	DIR/engine/ecs/arity_gen.go:186
main.walk(0x159ffacbe008)
	DIR/main.go:55 +0x345
github.com/takt3d/takt/ecs.(*Schedule).RunTick(0x159ffacae0f0, 0x159ffacbe008)
	DIR/engine/ecs/schedule.go:119 +0x53

goroutine 7 [select]:
main.other()
	DIR/other.go:3 +0x1`
	const want = `panic: no Transform [recovered]
    engine/ecs/access.go:20 in ecs.Mut[...]
    main.go:58 in main.walk.func1
    main.go:55 in main.walk`
	dir := t.TempDir()
	if got := shortStack(strings.ReplaceAll(report, "DIR", filepath.ToSlash(dir)), dir); got != want {
		t.Errorf("it is\n%s", got)
	}
}
