package systems

import (
	"github.com/takt3d/takt/internal/store"
	"github.com/takt3d/takt/physics"
)

var drawnShapeType = store.TypeOf[struct{ none bool }]()

func shapeOf(*store.World, store.Entity) (shape physics.Shape, sensor bool) { return }

func isMovable(*store.World, store.Entity) bool { return false }

func eachMovable(*store.World, func(store.Entity)) {}
