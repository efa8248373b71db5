package studio

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/takt3d/takt/assets"
	doc "github.com/takt3d/takt/editor/internal/document"
	"github.com/takt3d/takt/editor/internal/level"
	"github.com/takt3d/takt/internal/base/diskpath"
	"github.com/takt3d/takt/systems"
	"github.com/takt3d/takt/ui"
)

const (
	modelsTab = iota
	prefabsTab
	shapesTab
)

const (
	cellWidth, thumbnailSize, captionHeight = 92, 64, 26 // pixels
	// scanPeriod is the seconds between looks at the asset root, of which one sees at most maxFiles.
	scanPeriod, maxFiles = 3, 20000
)

// An asset is something that can be placed.
type asset struct {
	label string
	path  string  // of its file, if it has one
	text  string  // of its entity, if it has no file
	lift  float64 // metres above where it is put
	whole bool    // it is a level, with colliders and entities of its own

	picture *assets.Image
	drawn   bool
}

func shapes() []*asset {
	shape := func(label, collider string) *asset {
		return &asset{label: label, text: `{"transform": {}, "collider": ` + collider + `, "material": "#b8bcc4"}`}
	}
	down := `{"transform": {"rotation": [-0.70711, 0, 0, 0.70711]}, `
	return []*asset{
		shape("box", `{"box": [1, 1, 1]}`), shape("sphere", `{"sphere": 0.5}`),
		shape("capsule", `{"capsule": {"radius": 0.5, "height": 2}}`), shape("cylinder", `{"cylinder": {"radius": 0.5, "height": 1}}`),
		shape("ground", `{"box": [20, 0.2, 20], "offset": [0, -0.1, 0]}`),
		{label: "sensor", text: `{"transform": {}, "collider": {"box": [2, 2, 2], "sensor": true}}`},
		{label: "point light", lift: 2, text: `{"transform": {}, "light": {"color": "#ffd9a8", "intensity": 20, "range": 12}}`},
		{label: "spot light", lift: 3, text: down + `"light": {"kind": "spot", "intensity": 30, "range": 12, "innerAngle": 0.4, "outerAngle": 0.6}}`},
		{label: "sun", lift: 4, text: `{"transform": {"rotation": [-0.41, 0.235, 0.109, 0.875]}, "light": {"kind": "directional", "shadows": true}}`},
		{label: "camera", lift: 1.7, text: `{"transform": {}, "camera": {}}`},
		{label: "empty", text: `{"transform": {}}`},
	}
}

// entity returns the text that places the asset.
func (a *asset) entity(e *Editor) string {
	if a.path == "" {
		return a.text
	}
	file := doc.Quote(e.level.Draft.Spelling(a.path))
	model, _ := systems.Assets(e.level.World).Model(a.path).Wait() // placing it will say what is wrong
	a.whole = model != nil && isLevel(model)
	switch {
	case a.whole:
		return `{"level": ` + file + `, "transform": {}}`
	case e.tools.solid:
		return `{"model": ` + file + `, "transform": {}, "collider": {"model": ` + file + `}}`
	}
	return `{"model": ` + file + `, "transform": {}}`
}

func isModel(file string) bool {
	kind := strings.ToLower(path.Ext(file))
	return kind == ".glb" || kind == ".gltf"
}

// isLevel reports whether a model names colliders, as one does that was made in Blender to be a scene.Level.
func isLevel(m *assets.Model) bool {
	return slices.ContainsFunc(m.Nodes, func(n assets.Node) bool {
		name := strings.TrimRight(strings.ToLower(n.Name), ".0123456789")
		return slices.ContainsFunc([]string{"-col", "-colonly", "-convcol", "-convcolonly"}, func(end string) bool { return strings.HasSuffix(name, end) })
	})
}

// browser is the pane of what can be placed.
type browser struct {
	tab    int
	search string
	lists  [3][]*asset
	files  []string

	root    fs.FS
	scans   chan []string // nil unless one is under way
	scanIn  float64
	prefabs string // the text that their list is from
	pictures
}

func (b *browser) open(e *Editor) {
	b.root, b.lists[shapesTab] = systems.Assets(e.level.World).FS(), shapes()
	b.store = assets.NewStore(b.root)
	e.app.OnStop(b.store.Close)
}

// listFiles leaves out what is hidden, and the folders that hold no assets in a game from takt new.
func listFiles(root fs.FS) (files []string) {
	seen := 0
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read is not listed
		seen++
		switch {
		case seen > maxFiles:
			return fs.SkipAll
		case err != nil || name == ".":
		case entry.Name()[0] == '.' || slices.Contains([]string{"engine", "dist", "out"}, name):
			return pick(entry.IsDir(), fs.SkipDir, nil)
		case !entry.IsDir():
			files = append(files, name)
		}
		return nil
	})
	return files
}

func (b *browser) filesFor(suits func(file string) bool) []string {
	return slices.DeleteFunc(slices.Clone(b.files), func(file string) bool { return !suits(file) || strings.HasSuffix(file, ".go") })
}

func (b *browser) update(e *Editor) {
	b.beginFrame()
	b.scanIn -= e.ui.Seconds()
	select {
	case files := <-b.scans:
		b.scans, b.scanIn = nil, scanPeriod
		b.setFiles(e, files)
	default:
		if b.scans == nil && b.scanIn <= 0 {
			b.scans = make(chan []string, 1)
			go func(found chan<- []string) { found <- listFiles(b.root) }(b.scans)
		}
	}
	if text := e.level.PrefabText(); text != b.prefabs {
		b.prefabs, b.lists[prefabsTab] = text, nil
		for _, name := range e.level.Prefabs() {
			b.lists[prefabsTab] = append(b.lists[prefabsTab], &asset{label: name, text: `{"prefab": ` + doc.Quote(name) + `, "transform": {}}`})
		}
	}
}

func (b *browser) setFiles(e *Editor, files []string) {
	if slices.Equal(files, b.files) {
		return
	}
	known := map[string]*asset{}
	for _, a := range b.lists[modelsTab] {
		known[a.path] = a
	}
	b.files, b.lists[modelsTab] = files, nil
	for _, file := range files {
		if isModel(file) {
			b.lists[modelsTab] = append(b.lists[modelsTab], pick(known[file] != nil, known[file], &asset{label: level.Stem(file), path: file}))
		}
	}
}

func (b *browser) show(e *Editor) {
	u := e.ui
	b.update(e)
	u.Row(ui.Layout{Gap: 2}, func() {
		for i, label := range []string{"Models ", "Prefabs ", "Shapes and lights "} {
			if u.Item(label, b.tab == i) {
				b.tab = i
			}
		}
		u.Spring()
		if b.tab == modelsTab {
			u.Checkbox("Solid", &e.tools.solid)
			u.Tooltip("Give each model that is placed a collider of its own shape")
		}
		u.Column(ui.Layout{Width: 150}, func() { e.search(&b.search, "Search") })
	})
	shown := b.lists[b.tab]
	if b.search != "" {
		shown = slices.DeleteFunc(slices.Clone(shown), func(a *asset) bool { return !matches(a.label+" "+a.path, b.search) })
	}
	if len(b.lists[b.tab]) == 0 {
		u.Space(10)
		u.Styled(ui.Style{Color: theme.Faint, Align: ui.AlignCenter}, "%s", pick(b.tab == modelsTab,
			"Models that you put in "+diskpath.Real(e.assetDir)+", as .glb or .gltf, show here.", "Select something, and choose Entity, Make a prefab."))
		return
	}
	u.Scope(uint64(b.tab), func() { b.showGrid(e, shown) })
}

func (b *browser) showGrid(e *Editor, shown []*asset) {
	const cellHeight = thumbnailSize + captionHeight + 6
	u := e.ui
	window := u.Reserve(0)
	window.Height = u.Room()
	columns := max(int((window.Width-12)/cellWidth), 1)
	u.Scroll("assets", window.Height, func() {
		all := u.Reserve(math.Ceil(float64(len(shown))/float64(columns)) * cellHeight)
		width := math.Floor(all.Width / float64(columns))
		for i, a := range shown {
			cell := ui.Rect{X: all.X + float64(i%columns)*width, Y: all.Y + float64(i/columns)*cellHeight, Width: width - 2, Height: cellHeight - 2}
			if cell.Y+cell.Height > window.Y && cell.Y < window.Y+window.Height {
				u.Scope(uint64(i), func() { b.showCell(e, a, cell) })
			}
		}
	})
}

func (b *browser) showCell(e *Editor, a *asset, cell ui.Rect) {
	u, held := e.ui, e.viewport.brush != nil && e.viewport.brush.asset == a
	if u.Clicked(cell) {
		e.later = append(e.later, pick(held, e.dropBrush, func() { e.takeBrush(a) }))
	}
	u.Fill(cell, pick(held, theme.Accent.WithAlpha(0.25), theme.Control.WithAlpha(pick[float32](u.Last().Lit, 1, 0.45))), 5)
	square := ui.Rect{X: math.Round(cell.Center().X - thumbnailSize/2), Y: cell.Y + 3, Width: thumbnailSize, Height: thumbnailSize}
	if picture := b.pictureOf(e, a); picture != nil {
		u.Draw(square, ui.Picture{Image: picture})
	} else if a.drawn {
		sign := pick(strings.Contains(a.text, `"light"`), "☼", pick(strings.Contains(a.text, `"camera"`), "◄■", "◊"))
		u.TextIn(square, ui.Style{Size: 30, Align: ui.AlignCenter, Color: pick(sign == "☼", lightColor, theme.Faint)}, "%s", sign)
	}
	caption := ui.Rect{X: cell.X + 2, Y: square.Y + thumbnailSize, Width: cell.Width - 4, Height: captionHeight}
	u.Clip(caption, func() { u.TextIn(caption, ui.Style{Size: 11, Align: ui.AlignCenter}, "%s", wrapped(a.label)) })
	u.Tooltip("%s\nDrag it in, or click it to place many.", pick(a.path != "", a.path, a.label))
	ui.Drag(u, a, nil)
}

// wrapped breaks a long name in two, between words if it can.
func wrapped(name string) string {
	const fits = 15
	runes := []rune(name)
	if len(runes) <= fits {
		return name
	}
	cut := fits
	for i := fits; i > fits/2; i-- {
		if strings.ContainsRune("_- ", runes[i-1]) {
			cut = i
			break
		}
	}
	return string(runes[:cut]) + "\n" + string(runes[cut:min(len(runes), cut+fits)])
}
