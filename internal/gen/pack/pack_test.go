package pack

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/takt3d/takt/internal/gen/wasm"
	"github.com/takt3d/takt/internal/test/testenv"
)

// moduleWith has a section of code, and then other bytes.
func moduleWith(code, after []byte) []byte {
	return slices.Concat(binary.AppendUvarint([]byte("\x00asm\x01\x00\x00\x00\x0a"), uint64(len(code))), code, after)
}

func TestTheScriptUnpacksAnyBytes(t *testing.T) {
	node, random := testenv.Tool(t, "node"), rand.New(rand.NewPCG(1, 2))
	kernels, err := os.ReadFile(filepath.Join(testenv.Root(t), "physics", "internal", "kernel", "kernels.wasm"))
	if err != nil {
		t.Fatal(err)
	}
	var table []byte
	for i := range 3 * blockSize / 8 {
		table = binary.LittleEndian.AppendUint64(table, uint64(i*977+random.IntN(3)))
	}
	inputs := [][]byte{nil, []byte("no module"), kernels, kernels[:1000], moduleWith(nil, table[5:]), make([]byte, 100_000)}
	// Short runs of these end in the middle of every kind of instruction.
	pieces := []string{"\x00", "\x01", "\x02", "\x80", "\xff", "\x0c", "\x10", "\x20", "\x22", "\x29", "\x37", "\x41", "\x42", "\x42\x85\x80\x84\x80\x01", "\x42\x81\x80\x80\x83\x01"}
	for range 40 {
		var code []byte
		for range 1 + random.IntN(30) {
			code = append(code, pieces[random.IntN(len(pieces))]...)
		}
		inputs = append(inputs, moduleWith(code, nil))
	}
	dir := t.TempDir()
	for i, input := range inputs {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), Module(input), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(node, "-e", Script+`const fs = require("fs");
		for (const name of fs.readdirSync(".")) unpack(fs.readFileSync(name)).then((module) => fs.writeFileSync(name, module));`)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for i, input := range inputs {
		if got, err := os.ReadFile(filepath.Join(dir, fmt.Sprint(i))); err != nil || !bytes.Equal(got, input) {
			t.Errorf("input %d, %.60x, came back as %.60x (%v)", i, input, got, err)
		}
	}
	if _, code, _ := wasm.CutCode(kernels); len(code) < len(kernels)/2 {
		t.Errorf("only %d of the kernels' %d bytes were taken for code", len(code), len(kernels))
	}
}
