// Package docs tests the manual.
package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/takt3d/takt/internal/test/testenv"
	"github.com/takt3d/takt/scene"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func blocks(t *testing.T, page, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
		found = append(found, match[1])
	}
	return found
}

// goTest runs the tests among some files, as a game outside the checkout.
func goTest(t *testing.T, files map[string]string) {
	module := fstest.MapFS{}
	for name, text := range files {
		module[name] = &fstest.MapFile{Data: []byte(text)}
	}
	cmd := exec.Command("go", "test", "-v", ".")
	cmd.Dir = testenv.Module(t, "example.com/game", module)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestTheGuideToSystemsRuns(t *testing.T) {
	source := "package game\nimport \"math\"\nimport \"testing\"\nimport \"github.com/takt3d/takt\"\n"
	for _, name := range []string{"assets", "ecs", "geom", "input", "systems", "takttest"} {
		source += `import "github.com/takt3d/takt/` + name + "\"\n"
	}
	source += strings.Join(blocks(t, "systems.md", "go"), "") + strings.Join(blocks(t, "input.md", "go"), "")
	goTest(t, map[string]string{"guide_test.go": source})
}

func TestTheTutorialRuns(t *testing.T) {
	const starter = "../cmd/takt/internal/starter/template/"
	deleted := regexp.MustCompile(`(?s)func addPlayer.*?\n}\n|"github.com/takt3d/takt/assets"`)
	main := deleted.ReplaceAllString(read(t, starter+"main.go.tmpl"), "")
	files := map[string]string{
		"main.go":      strings.Replace(main, "app.Setup(addPlayer)", "app.Use(throwing, multiplayer)", 1),
		"main_test.go": read(t, starter+"main_test.go.tmpl"),
		"level.json":   read(t, starter+"level.json.tmpl"),
	}
	for _, block := range blocks(t, "tutorial.md", "go") {
		name, _, _ := strings.Cut(strings.TrimPrefix(block, "// "), "\n")
		files[name] = block
	}
	goTest(t, files)
}

func TestTheSampleSceneReads(t *testing.T) {
	if _, err := scene.Read(fstest.MapFS{"s.json": {Data: []byte(blocks(t, "scene-file.md", "json")[0])}}, "s.json"); err != nil {
		t.Error(err)
	}
}

func TestTheGuideToNavigationRuns(t *testing.T) {
	source := "package game\nimport \"testing\"\nimport \"github.com/takt3d/takt\"\n"
	for _, name := range []string{"ecs", "geom", "nav", "nav/navmesh", "scene", "systems", "takttest"} {
		source += `import "github.com/takt3d/takt/` + name + "\"\n"
	}
	goTest(t, map[string]string{"level.json": blocks(t, "navigation.md", "json")[0], "guide_test.go": source + strings.Join(blocks(t, "navigation.md", "go"), "") + `
func TestGuide(t *testing.T) {
	game := takttest.Start(t, newGame())
	game.Ticks(400)
	ecs.NewQuery1(ecs.Read[nav.Agent]()).Each(game.World, func(_ ecs.Entity, a *nav.Agent) {
		if a.Target != nav.To(geom.V(-9, 0, 5)) {
			t.Errorf("the agent is %+v", *a)
		}
	})
	if _, err := scene.Open("level.json", "."); err != nil {
		t.Error(err)
	}
}`})
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md") {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+\.(?:md|png|jpg))`).FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestTheRecipesWork(t *testing.T) {
	source := "package game\nimport \"testing\"\nimport \"github.com/takt3d/takt\"\n"
	for _, name := range []string{"assets", "ecs", "geom", "input", "nav", "scene", "systems", "takttest", "ui"} {
		source += `import "github.com/takt3d/takt/` + name + "\"\n"
	}
	goTest(t, map[string]string{
		"level.json": `{"prefabs": {"tower": {"name": "tower"}}, "entities": [{"nav.surface": {}}, {"transform": {"position": [0, -0.5, 0]}, "collider": {"box": [30, 1, 30]}},
			{"transform": {"position": [5, 0, 5]}, "nav.agent": {}, "patrol": {"points": [[8, 0, 5], [5, 0, 5]]}}]}`,
		"recipes_test.go": source + strings.Join(blocks(t, "recipes.md", "go"), "") + `
func TestRecipes(t *testing.T) {
	app := takt.New()
	app.Use(nav.Plugin, melee, healthBars, patrols, slidingDoors, pickups, building, loading("level.json"))
	game := takttest.Start(t, app)
	w := game.World
	for guards.Count(w) == 0 {
		game.Ticks(1)
	}
	hero, foe := w.Spawn(systems.At(0, 0, 0), systems.Walker(), systems.Look{}, Health{5, 50}), w.Spawn(systems.At(0, 0, -1.5), Health{40, 40})
	near, far := w.Spawn(door(geom.V(2, 1.2, 0))), w.Spawn(door(geom.V(-9, 1.2, 0)))
	w.Spawn(medkit(geom.V(0, 1, 0)))
	game.Tap(attack)
	game.Ticks(300)
	w.SpawnVisual(systems.At(0, 20, 20).LookingAt(geom.Vec3{}), systems.Camera{})
	game.Ticks(1)
	game.ClickAt(geom.V(-4, 0, 7))
	tower, built := w.Find("tower")
	guard, _ := guards.First(w)
	for recipe, works := range map[string]bool{
		"a melee hit":  ecs.Get[Health](w, foe).Points == 20, // by the key, and by the click
		"a health bar": ecs.Get[systems.Bar](w, foe).Fraction == 0.5,
		"a patrol":     ecs.Get[Patrol](w, guard).Next >= 2,
		"a door":       ecs.Get[nav.Door](w, near).Open && !ecs.Get[nav.Door](w, far).Open,
		"a click":      built && ecs.Get[systems.Transform](w, tower).Position.Dist(geom.V(-4, 0, 7)) < 0.01,
		"a pickup":     ecs.Get[Health](w, hero).Points == 50 && medkits.Count(w) == 0,
	} {
		if !works {
			t.Error(recipe, "does not work")
		}
	}
	if _, shown := systems.UI(w).Find("Loading"); shown {
		t.Error("the loading screen has stayed")
	}
}`,
	})
}
