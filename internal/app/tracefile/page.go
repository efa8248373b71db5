package tracefile

import (
	_ "embed" // for the page
	"html/template"
	"io"
	"math"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.js
	pageScript string
)

// WritePage writes a web page that needs no other file.
func (t *Trace) WritePage(w io.Writer) error {
	rows := t.Rows()
	// Four numbers a span: label, track, nanoseconds since the previous one began, and length in nanoseconds.
	spans, previous := make([]int64, 0, 4*len(t.Spans)), int64(0)
	for _, s := range t.Spans {
		start := int64(math.Round(s.Start * 1e6))
		spans, previous = append(spans, int64(s.Label), int64(s.Track), start-previous, int64(math.Round(s.Length*1e6))), start
	}
	page, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{"Title": t.Title, "Script": template.JS(pageScript), "Data": map[string]any{
		"budget": t.Budget, "firstFrame": t.FirstFrame, "frameLabel": t.Frames[0].Label,
		"rows": rows, "worst": t.Worst(rows), "tracks": t.Tracks, "notes": t.Notes, "spans": spans,
	}})
}
