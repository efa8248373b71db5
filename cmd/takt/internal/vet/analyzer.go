package vet

import (
	"fmt"
	"go/token"
	"path/filepath"

	"golang.org/x/tools/go/analysis"
)

// Analyzer is the check as go vet runs it, a package at a time. A hazard in
// another package is reported at the call that leads to it.
var Analyzer = &analysis.Analyzer{
	Name:      "takt",
	Doc:       "report what would make simulation code differ between runs or CPUs",
	Run:       analyze,
	FactTypes: []analysis.Fact{new(Graph)},
}

// AFact makes a Graph a fact about a package.
func (*Graph) AFact() {}

func analyze(pass *analysis.Pass) (any, error) {
	if pass.Module == nil || pass.Module.Path == "" || pass.Module.Path == "std" {
		return nil, nil // the hazards of the standard library are known by name
	}
	own, whole := scanPackage(pass.Fset, pass.Pkg, pass.TypesInfo, pass.Files, pass.Module.Version != ""), newGraph()
	whole.Roots = own.Roots
	whole.merge(own)
	for _, fact := range pass.AllPackageFacts() {
		whole.merge(fact.Fact.(*Graph))
	}
	pass.ExportPackageFact(own)
	if len(own.Roots) == 0 || pass.Module.Version != "" { // go vet shows nothing of another module
		return nil, nil
	}

	files := map[string]*token.File{}
	for _, f := range pass.Files {
		files[pass.Fset.Position(f.Package).Filename] = pass.Fset.File(f.Pos())
	}
	findings, err := whole.findings(filepath.Dir(own.Roots[0].File), func(name string) bool { return files[name] != nil })
	if err != nil {
		return nil, err
	}
	for _, found := range findings {
		file := files[found.Via.File]
		if file == nil {
			continue
		}
		d := analysis.Diagnostic{Pos: file.Pos(found.Via.Start), End: file.Pos(found.Via.End), Message: found.describe()}
		if found.Via.End == 0 { // the compiler gave only a line
			d.Pos, d.End = file.LineStart(found.Via.Line), token.NoPos
		}
		if found.Fix != nil {
			fix := analysis.SuggestedFix{Message: "round the product"}
			for _, e := range found.Fix {
				fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: file.Pos(e.Start), End: file.Pos(e.End), NewText: []byte(e.Text)})
			}
			d.SuggestedFixes = []analysis.SuggestedFix{fix}
		}
		pass.Report(d)
	}
	return nil, nil
}

func (f Finding) describe() string {
	if f.Via == f.Place {
		return f.Message
	}
	return fmt.Sprintf("this call leads to %s:%d, where %s", filepath.Join(filepath.Base(filepath.Dir(f.File)), filepath.Base(f.File)), f.Line, f.Message)
}
