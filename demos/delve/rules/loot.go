package rules

import (
	"fmt"
	"slices"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/systems"
)

// Item is a kind of loot, and the name of its model.
type Item string

// The items.
const (
	Gold      Item = "gold"
	Potion    Item = "potion"
	Axe       Item = "axe"
	Whetstone Item = "whetstone"
	Key       Item = "key" // belongs to the whole party, so that none leaves with a player
)

// Items lists them all.
var Items = []Item{Gold, Potion, Axe, Whetstone, Key}

// Loot is some of one item: on the ground, where it is a component, or in a slot of a bag.
type Loot struct {
	Item  Item `scene:"short"`
	Count int
}

// SetDefaults makes one coin.
func (l *Loot) SetDefaults() { *l = Loot{Gold, 1} }

// Validate refuses an unknown item.
func (l *Loot) Validate() error {
	if !slices.Contains(Items, l.Item) || l.Count < 1 {
		return fmt.Errorf("expected 1 or more of one of %q", Items)
	}
	return nil
}

// Drop is what a foe or a chest leaves. One with no Drop leaves something by chance.
type Drop struct{ Loot }

// Bag is a hero's inventory. It has more slots than there are items, so it is never full.
type Bag [8]Loot

// Count returns how many of an item it holds.
func (b *Bag) Count(item Item) int { return b.slot(item).Count }

// slot returns the one that holds an item, or else an empty one.
func (b *Bag) slot(item Item) *Loot {
	i := slices.IndexFunc(b[:], func(l Loot) bool { return l.Item == item && l.Count > 0 })
	if i < 0 {
		i = slices.IndexFunc(b[:], func(l Loot) bool { return l.Count == 0 })
	}
	return &b[i]
}

func (b *Bag) take(item Item) bool {
	slot := b.slot(item)
	if slot.Count == 0 {
		return false
	}
	slot.Count--
	return true
}

// Swap exchanges two slots of a bag. If To is [Ground], one of From's items is put down for a friend.
type Swap struct{ From, To int }

// Ground is no slot.
const Ground = -1

// Arrange is how the inventory's screen reaches the bag.
var Arrange = input.NewCommand[Swap]("delve.arrange")

// Pickups are what lies on the ground.
var Pickups = ecs.NewQuery2(ecs.Read[Loot](), ecs.Read[systems.Transform]())

var carriers = ecs.NewQuery3(ecs.Write[Hero](), ecs.Read[Health](), ecs.Read[systems.Transform]())

const (
	potionHealth = 50
	pickupRange  = 1.2 // metres
)

func useBags(w *ecs.World) {
	carriers.Each(w, func(e ecs.Entity, h *Hero, health *Health, t *systems.Transform) {
		if Drink.Of(h.Player).Pressed(w) && health.Points > 0 && health.Points < health.Max && h.Bag.take(Potion) {
			heal(w, e, potionHealth)
		}
		for _, s := range Arrange.Of(h.Player).Read(w) {
			switch {
			case s.From < 0 || s.From >= len(h.Bag) || s.To < Ground || s.To >= len(h.Bag): // A remote player can send anything.
			case s.To != Ground:
				h.Bag[s.From], h.Bag[s.To] = h.Bag[s.To], h.Bag[s.From]
			case h.Bag[s.From].Count > 0:
				h.Bag[s.From].Count--
				lay(w, Loot{h.Bag[s.From].Item, 1}, t.Position.AddScaled(t.Forward(), pickupRange+0.2))
			}
		}
	})
}

func lay(w *ecs.World, loot Loot, at geom.Vec3) {
	w.Defer().Spawn(loot, systems.AtPoint(at), systems.Model{Path: string(loot.Item) + ".glb"}, systems.Play("spin"), onFloor(w))
}

var chanceLoot = []Loot{{Gold, 3}, {Gold, 5}, {Gold, 8}, {Gold, 12}, {Axe, 2}, {Axe, 3}, {Potion, 1}, {}, {}, {}, {}, {}, {}, {}, {}, {}}

func spill(w *ecs.World, e ecs.Entity) {
	drop, ok := ecs.Try[Drop](w, e)
	if !ok {
		drop.Loot = chanceLoot[w.Rand().IntN(len(chanceLoot))]
	}
	if drop.Count > 0 {
		lay(w, drop.Loot, PlaceOf(w, e))
	}
}

func collect(w *ecs.World) {
	Pickups.Each(w, func(e ecs.Entity, loot *Loot, at *systems.Transform) {
		taken := false
		carriers.Each(w, func(_ ecs.Entity, h *Hero, health *Health, t *systems.Transform) {
			if taken || health.Points <= 0 || t.Position.Dist(at.Position) > pickupRange {
				return
			}
			if loot.Item == Key {
				RunOf(w).Keys += loot.Count
			} else {
				slot := h.Bag.slot(loot.Item)
				*slot = Loot{loot.Item, slot.Count + loot.Count}
			}
			taken = true
			cue(w, Collected, e)
			w.Defer().Despawn(e)
		})
	})
}
