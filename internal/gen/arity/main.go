// Command arity writes the forms of ecs queries and spawns for 1 to 8 components.
package main

import (
	"bytes"
	_ "embed"
	"go/format"
	"log"
	"os"
	"strconv"
	"strings"
	"text/template"

	"github.com/takt3d/takt/internal/core/store"
)

//go:embed arity.go.tmpl
var source string

// arity is a number of components.
type arity int

// Join repeats a pattern for each component, with $X standing for its type
// parameter, $x for its variable and $# for its index.
func (n arity) Join(separator, pattern string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("$X", string(rune('A'+i)), "$x", string(rune('a'+i)), "$#", strconv.Itoa(i)).Replace(pattern)
	}
	return strings.Join(parts, separator)
}

// List is Join with commas.
func (n arity) List(pattern string) string { return n.Join(", ", pattern) }

// Lines is Join with line breaks.
func (n arity) Lines(pattern string) string { return n.Join("\n", pattern) }

func main() {
	var arities []arity
	for n := range arity(store.MaxTerms) {
		arities = append(arities, n+1)
	}
	var out bytes.Buffer
	if err := template.Must(template.New("arity").Parse(source)).Execute(&out, arities); err != nil {
		log.Fatal(err)
	}
	formatted, err := format.Source(out.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("arity_gen.go", formatted, 0o644); err != nil {
		log.Fatal(err)
	}
}
