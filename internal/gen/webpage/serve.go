package webpage

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"
	"time"
)

// ServeHTTP serves the page as a plain static host would.
func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), Index)
	data, ok := p.Files[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
