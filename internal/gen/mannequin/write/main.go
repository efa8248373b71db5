// Command write writes mannequin.glb into the current folder.
package main

import (
	"log"
	"os"

	"github.com/takt3d/takt/internal/gen/mannequin"
)

func main() {
	if err := os.WriteFile("mannequin.glb", mannequin.GLB(), 0o644); err != nil {
		log.Fatal(err)
	}
}
