package studio

import (
	"math"
	"testing"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
)

const (
	floor = `{"name": "floor", "transform": {"position": [0, -0.5, 0]}, "collider": {"box": [16, 1, 16]}}`
	table = `{"name": "table", "transform": {"position": [-4, 1, 0]}, "collider": {"box": [3, 2, 3]}}`
	crate = `{"name": "crate", "transform": {"position": [2, 0.5, 2]}, "collider": {"box": [1, 1, 1]}}`
)

func TestTheGizmosMoveTurnAndScaleBySteps(t *testing.T) {
	d := sitAt(t, floor, table, crate)
	centre := geom.V(2, 0.5, 2)
	d.clickAt(d.onScreen(centre))
	handle := func(x, z float64) geom.Vec3 {
		return centre.AddScaled(geom.V(x, 0, z), d.gizmoAt(d.canvas(nil), centre).length)
	}
	d.dragBetween(d.onScreen(handle(0.8, 0)), d.onScreen(handle(0.8, 0).Add(geom.V(2.2, 0, 0))))
	d.expect("crate", `"position": [4, 0.5, 2]`)
	centre.X = 4
	d.keys(input.KeyR)
	d.dragBetween(d.onScreen(handle(0.8, 0)), d.onScreen(handle(1.33, 0)))
	d.expect("crate", `"scale": [1.5, 1, 1]`)
	d.keys(input.KeyE)
	d.dragBetween(d.onScreen(handle(-0.5, 0.866)), d.onScreen(handle(0.85, 0.52)))
	d.expect("crate", `"rotation": [0, 0.70711, 0, 0.70711]`)
	for range 3 {
		d.keys(input.KeyLeftControl, input.KeyZ)
	}
	d.expect("crate", crate)
}

func TestADraggedPropStandsOnTheSurfaceUnderIt(t *testing.T) {
	d := sitAt(t, floor, table, crate)
	grip := d.onScreen(geom.V(2, 0.5, 2))
	d.clickAt(grip)
	d.dragBetween(grip, grip.Add(d.onScreen(geom.V(-4, 2, 0)).Sub(d.onScreen(geom.V(2, 0, 2)))))
	d.expect("crate", `"position": [-4, 2.5, 0]`)
}

func TestABoxSelectsAndTheTreeReparentsInPlace(t *testing.T) {
	d := sitAt(t, floor, table, crate)
	around := geom.Vec2{X: 25, Y: 25}
	d.dragBetween(d.onScreen(geom.V(2, 0.5, 2)).Sub(around), d.onScreen(geom.V(2, 0.5, 2)).Add(around))
	if len(d.selection.nodes) != 1 || d.selection.primary() != d.node("crate") {
		t.Fatalf("%d are selected", len(d.selection.nodes))
	}
	d.dragBetween(d.find("crate"), d.find("table"))
	d.expect("crate", `"parent": "table"`, `[6, -0.5, 2]`)
}

func TestADroppedPropIsKeptWhereItSettles(t *testing.T) {
	d := sitAt(t, floor, table, `{"name": "crate", "transform": {"position": [-4, 5, 0]}, "collider": {"box": [1, 1, 1]}}`)
	d.click("crate")
	d.keys(input.KeyEnd)
	for d.viewport.gesture != nil {
		d.game.Ticks(1)
	}
	if at := d.level.WorldPlace(d.node("crate")).Position; math.Abs(at.Y-2.5) > 0.02 || !d.level.Modified() {
		t.Errorf("it lies at %v", at)
	}
	d.expect("crate", `"collider": {"box": [1, 1, 1]}}`)
	d.expect("table", table)
}

func TestAStrokeLaysPiecesEdgeToEdgeAndNeverTwice(t *testing.T) {
	d := sitAt(t)
	d.click("Shapes and lights ")
	d.click("box")
	d.dragBetween(d.onScreen(geom.V(0, 0, 0)), d.onScreen(geom.V(3, 0, 2)))
	if size := d.level.Bounds(d.level.All()).Size(); d.level.Len() != 12 || size.Dist(geom.V(4, 1, 3)) > 1e-6 {
		t.Errorf("it laid\n%s", d.level.Bytes())
	}
}

func TestRootsGoIntoTheGroundButNoPartOfABodyDoes(t *testing.T) {
	const tree = `{"name": "tree", "transform": {"position": [2, 0, 2]}, "collider": {"box": [1, 4, 1], "offset": [0, 1.5, 0]}`
	for more, want := range map[string]string{`}`: `[5, 0, 2]`, `, "body": {}}`: `[5, 0.5, 2]`} {
		d := sitAt(t, floor, tree+more)
		grip := d.onScreen(geom.V(2, 0.2, 2))
		d.clickAt(grip)
		d.dragBetween(grip, grip.Add(d.onScreen(geom.V(5, 0, 2)).Sub(d.onScreen(geom.V(2, pick(more == `}`, 0, -0.5), 2)))))
		d.expect("tree", want)
	}
}

func TestAPieceIsNotLaidTwiceHoweverItWasTurnedAbout(t *testing.T) {
	d := sitAt(t)
	d.click("Shapes and lights ")
	d.click("point light")
	for _, key := range []input.Source{input.KeyLeftBracket, input.KeyRightBracket} {
		d.keys(key, key)
		d.clickAt(d.onScreen(geom.V(0, 0, 0)))
		d.keys(input.KeyRightBracket, input.KeyRightBracket)
	}
	if d.level.Len() != 1 {
		t.Errorf("it laid\n%s", d.level.Bytes())
	}
}
