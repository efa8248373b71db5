// Command gen writes Delve's models and sounds into a folder. The floors there are scene files, for the editor.
package main

import (
	"log"
	"maps"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/gen/glb"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen FOLDER")
	}
	for name, data := range files() {
		if err := atomicfile.WriteBytes(filepath.Join(os.Args[1], name), data); err != nil {
			log.Fatal(err)
		}
	}
}

func files() map[string][]byte {
	all, models := map[string][]byte{}, figures()
	maps.Copy(models, masonry())
	maps.Copy(models, props())
	for name, s := range models {
		data, err := glb.Encode(&s.Model)
		if err != nil {
			log.Fatal(name, ": ", err)
		}
		all[name+".glb"] = data
	}
	for name, sound := range sounds() {
		all[name+".wav"] = sound.WAV()
	}
	return all
}
