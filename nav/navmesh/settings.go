package navmesh

import (
	"cmp"
	"fmt"
	"math"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/nav/internal/bake"
)

// Settings describe the agents that a mesh is for, and how finely it is baked. Start from [DefaultSettings].
type Settings struct {
	// Radius is how far the mesh keeps from walls and drops, in metres. It is rounded up to whole cells.
	Radius float64
	// Height is the least headroom, and StepHeight the highest step, in metres.
	Height, StepHeight float64
	// MaxSlope is the steepest ground, in radians.
	MaxSlope float64
	// CellSize is the side of a cell, in metres: a half or a third of Radius. Halving it takes four times as long.
	CellSize float64
	// CellHeight sets the precision of heights, which are kept to a sixteenth of it.
	CellHeight float64
	// Bounds, unless it is zero, is the only part of the world that is baked.
	Bounds geom.AABB
}

// DefaultSettings suit a person.
func DefaultSettings() Settings {
	return Settings{Radius: 0.4, Height: 1.8, StepHeight: 0.3, MaxSlope: 45 * geom.Degree, CellSize: 0.2, CellHeight: 0.1}
}

const (
	// TileCells is the side of a tile, in cells. A change rebuilds the tiles that it touches.
	TileCells = bake.Size
	// MaxTiles is the most tiles in a mesh: 3.3 km square at the default cell size.
	MaxTiles = 1<<16 - 1
	// Areas is the number of kinds of ground. Area 0 is the usual one.
	Areas = 16

	maxRadiusCells = bake.Size
	unitsInCell    = 16
	// maxCoordinate, in metres, keeps tile numbers within 32 bits at the smallest cell size.
	maxCoordinate = 1e8
)

func inRange(field string, value, low, high float64) error {
	if !(value >= low && value <= high) {
		return fmt.Errorf("%s is %v, but must be from %.4g to %.4g", field, value, low, high)
	}
	return nil
}

func inWorld(p geom.Vec3) bool {
	return math.Abs(p.X) <= maxCoordinate && math.Abs(p.Y) <= maxCoordinate && math.Abs(p.Z) <= maxCoordinate
}

func checkPoint(field string, p geom.Vec3) error {
	if !inWorld(p) {
		return fmt.Errorf("%s is %v, but must be finite, and within %g m of the origin", field, p, maxCoordinate)
	}
	return nil
}

func checkArea(area uint8) error { return inRange("area", float64(area), 0, Areas-1) }

// Validate reports a field that is out of range.
func (s Settings) Validate() error {
	err := cmp.Or(
		inRange("cellSize", s.CellSize, 0.001, 1000), inRange("cellHeight", s.CellHeight, 0.001, 1000),
		inRange("radius", s.Radius, 0, 1000), inRange("height", s.Height, 0.001, 1000), inRange("stepHeight", s.StepHeight, 0, 1000),
		inRange("maxSlope (in radians)", s.MaxSlope, 0, 85*geom.Degree),
		checkPoint("bounds.min", s.Bounds.Min), checkPoint("bounds.max", s.Bounds.Max))
	switch {
	case err != nil:
		return err
	case s.Radius > maxRadiusCells*s.CellSize:
		return fmt.Errorf("cellSize is %v, so the radius is %.0f cells, and the most is %d: try %.2g", s.CellSize, s.Radius/s.CellSize, maxRadiusCells, s.Radius/2)
	case s.StepHeight >= s.Height:
		return fmt.Errorf("stepHeight is %v, but must be less than the height, %v", s.StepHeight, s.Height)
	case s.CellHeight > s.Height:
		return fmt.Errorf("cellHeight is %v, but must be no more than the height, %v", s.CellHeight, s.Height)
	case s.Bounds.IsEmpty():
		return fmt.Errorf("bounds.min is %v, which is beyond bounds.max, %v", s.Bounds.Min, s.Bounds.Max)
	}
	return nil
}

func (s Settings) config() bake.Config {
	const slack = 1e-6 // so that 0.6 m is two cells of 0.3, and a 45° ramp is within 0.785398
	c := bake.Config{CellSize: s.CellSize, Unit: s.CellHeight / unitsInCell, MinNormalY: geom.Cos(s.MaxSlope) - slack}
	c.Radius = max(1, int(math.Ceil(s.Radius/s.CellSize-slack)))
	// Each height is rounded to the nearest unit, so a difference may be out by one.
	c.Height = max(2, int32(math.Ceil(s.Height/c.Unit-slack))-1)
	c.Step = min(c.Height-1, int32(s.StepHeight/c.Unit+slack)+1)
	c.Climb = min(c.Height-1, max(c.Step, geom.ToInt32(s.CellSize*geom.Tan(s.MaxSlope)/c.Unit+2)))
	bounds := s.Bounds
	if bounds == (geom.AABB{}) {
		bounds = bounds.Expand(maxCoordinate)
	}
	low, high := c.ToGrid(bounds.Min), c.ToGrid(bounds.Max)
	c.Low.X, c.Low.Y, c.Low.Z = int(math.Floor(low.X)), int(math.Floor(low.Y)), int(math.Floor(low.Z))
	c.High.X, c.High.Y, c.High.Z = int(math.Floor(high.X)), int(math.Ceil(high.Y)), int(math.Floor(high.Z))
	return c
}

// A Filter says where an agent may go, and what it would rather avoid. The zero value allows all, at a cost of 1.
type Filter struct {
	// Costs multiply the distance travelled in each area, and are from 1 to 1e6. Zero means 1.
	Costs [Areas]float32
	// Exclude has bit 1<<n set for each area n that may not be entered. An agent that is in one may leave it.
	Exclude uint16
}

// Validate reports a cost that is out of range.
func (f *Filter) Validate() error {
	for area, cost := range &f.Costs {
		if cost != 0 && !(cost >= 1 && cost <= 1e6) {
			return fmt.Errorf("the cost of area %d is %v, but must be from 1 to 1e6: to prefer an area, raise the others", area, cost)
		}
	}
	return nil
}

func (f *Filter) cost(area uint8) float64 {
	if cost := f.Costs[area%Areas]; cost > 1 {
		return float64(cost)
	}
	return 1
}

func (f *Filter) excludes(area uint8) bool { return f.Exclude>>(area%Areas)&1 != 0 }

func (f *Filter) allows(from, to uint8) bool { return from == to || !f.excludes(to) }
