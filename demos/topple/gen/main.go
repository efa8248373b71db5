// Command gen writes Topple's models, levels and sounds into a folder: the same bytes on every run.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/assets"
	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/gen/glb"
)

// folder is where the files go.
type folder string

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FOLDER")
	}
	folder(os.Args[1]).fill()
}

func (f folder) fill() {
	f.writeModel("hero-orange.glb", hero(0xff8a2a))
	f.writeModel("hero-blue.glb", hero(0x2f8cff))
	f.writeProps()
	f.writeLevels()
	f.writeSounds()
}

func (f folder) write(name string, data []byte) {
	check(atomicfile.WriteBytes(filepath.Join(string(f), name), data))
}

func (f folder) writeModel(name string, m *assets.Model) {
	data, err := glb.Encode(m)
	check(err)
	f.write(name, data)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// mul rounds a product, so that no CPU fuses it with a sum and gives other bytes.
func mul(a, b float64) float64 { return float64(a * b) }
