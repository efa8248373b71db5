// Command kernelgen holds the source of the solver's kernels, and writes them
// for each kind of CPU into the current folder.
package main

import (
	"fmt"
	"go/format"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/takt3d/takt/internal/gen/lane"
	"github.com/takt3d/takt/physics/internal/layout"
)

// A builder is a program with short names for its lanes and uniforms.
type builder struct {
	*lane.Program
	load, uniform lane.Getter
	store         lane.Setter
}

// A family is the kernels of one class, which share their lanes.
type family struct {
	class  string
	stages [layout.Stages]func(builder)

	relaxIsSolve bool
}

var stageNames = [layout.Stages]string{"Prepare", "Warm", "Solve", "Move", "Relax", "Store"}

// buildOrder has each kernel after those that store the lanes it loads.
var buildOrder = []layout.Stage{layout.Prepare, layout.Move, layout.Warm, layout.Solve, layout.Relax, layout.Store}

func families() []family {
	return append(append([]family{bodyFamily()}, jointFamilies()...), contactFamilies()...)
}

func generate() (map[string][]byte, error) {
	pkg := lane.Package{
		Name: "kernel", Generator: "kernelgen", Args: reflect.TypeFor[layout.Args](), Links: reflect.TypeFor[layout.Links](), Scrap: layout.Scrap,
	}
	var table strings.Builder
	for _, f := range families() {
		fields := new(lane.Fields)
		var entries strings.Builder
		for _, stage := range buildOrder {
			build := f.stages[stage]
			if build == nil {
				continue
			}
			p := pkg.New(strings.ToLower(stageNames[stage])+f.class, fields)
			build(builder{p, p.Load, p.Uniform, p.Store})
			fmt.Fprintf(&entries, "layout.%s: %sSUFFIX,\n", stageNames[stage], p.Name())
			if f.relaxIsSolve && stage == layout.Solve {
				fmt.Fprintf(&entries, "layout.Relax: %sSUFFIX,\n", p.Name())
			}
		}
		fmt.Fprintf(&table, "layout.%s: {%d, [layout.Stages]function{\n%s}},\n", f.class, fields.Len(), &entries)
	}
	files, err := pkg.Files()
	if err != nil {
		return nil, err
	}
	source := pkg.Notice() + "package kernel\n\nimport \"github.com/takt3d/takt/physics/internal/layout\"\n"
	for _, suffix := range []string{"Portable", "Vector"} {
		source += "\nvar " + strings.ToLower(suffix) + " = set{\n" + strings.ReplaceAll(table.String(), "SUFFIX", suffix) + "}\n"
	}
	files["sets.go"], err = format.Source([]byte(source))
	return files, err
}

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(name, data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
