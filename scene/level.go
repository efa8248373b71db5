package scene

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/input"
	"github.com/takt3d/takt/internal/core/store"
	"github.com/takt3d/takt/internal/stock/codec"
	"github.com/takt3d/takt/internal/stock/patch"
	"github.com/takt3d/takt/internal/stock/prefab"
	"github.com/takt3d/takt/scene/form"
	"github.com/takt3d/takt/systems"
)

// Level is a component that holds a group of entities in the world: those of a scene file, or of a
// glTF file made in Blender. They are spawned at the end of setup or at the start of the next tick,
// placed by this entity's Transform. Changing Path swaps them for another file's, and despawning the
// entity takes them away. From update, use [RequestLevel]. A save that was made with an earlier
// version of the file follows the present one, for whatever play had not changed.
//
// In a glTF file each node becomes an entity, and the keys of its extras become components, as in a
// scene file. A name that ends in -col adds a collider, and -colonly one that is not drawn.
type Level struct {
	Path string `scene:"path,short"` // empty for none
	// Loaded is the Path that has been dealt with. Clear it to start the level again.
	Loaded string `scene:"path"`
}

// InLevel ties an entity to the level that it, or its Spawner, came from. Give it to what should go
// with the level too. A level's environment goes with it; its other settings and resources stay.
type InLevel struct{ ecs.Relation }

// LevelLoaded is sent when a [Level] has been spawned. With Err set it could not be read, and the
// entities that were there before have stayed.
type LevelLoaded struct {
	Entity ecs.Entity
	Path   string
	Err    string
}

// maxLevelsAtOnce stops a level that holds itself.
const maxLevelsAtOnce = 1024

type levelRequest struct {
	Entity  ecs.Entity
	Path    string
	Answer  bool // it only says that this player has the file that another asked for
	Missing bool // this player cannot read it
}

// levelFile is the file whose entities a Level holds, which a load that fails does not change.
type levelFile struct{ Path string }

// levelChange waits on a Level's entity until every player has the file.
type levelChange struct {
	Path  string
	Since uint64 // the tick
	Have  uint8  // a bit for each player
}

var (
	levelCommand = input.NewCommand[levelRequest]("takt.level")
	changing     = ecs.NewQuery1(ecs.Read[levelChange]())
	allLevels    = ecs.NewQuery1(ecs.Read[Level]())
)

func init() {
	store.TypeOf[InLevel]().Cascade = true
	ecs.Register[LevelLoaded]()
	ecs.Register[levelFile]()
	ecs.Register[levelOrigin]()
	form.Component[Level]("level")
	form.Component[InLevel]("inLevel")
}

// levelLoader is no part of the state.
type levelLoader struct {
	root     fs.FS
	standIns map[string]*Scene // an editor's texts, by the files that they stand in for
	requests []levelRequest    // waiting for their files
	due      []ecs.Entity
	prepared []*preparedLevel
	answered map[ecs.Entity]uint64 // the Since, plus 1, of the last change that was answered

	held, shown []heldLevel       // now, and on the last frame
	restores    uint64            // by the last frame
	covered     []look            // the game's own, which levels have replaced
	looks       map[string][]look // by file
}

// AddLevels adds the systems behind [Level]; it needs systems.AddCore. An App has them already.
func AddLevels(s *ecs.Schedule) {
	s.Add(ecs.Setup, func(w *ecs.World) {
		*store.Local[levelLoader](store.Of(w)) = levelLoader{
			root: systems.Assets(w).FS(), answered: map[ecs.Entity]uint64{}, looks: map[string][]look{},
		}
		prefab.SetLevelOf(w, levelOf)
		patch.Set(w, patchLevels)
	}, ecs.Named("level files"), ecs.Early())
	s.Add(ecs.Setup, loadLevels, ecs.Named("levels"), ecs.Late())
	s.Add(ecs.FixedUpdate, adoptLevels, ecs.Named("level prefabs"), ecs.Early(), ecs.Before("spawners"))
	s.Add(ecs.FixedUpdate, changeLevels, ecs.Named("levels"), ecs.Early())
	s.Add(ecs.Update, followLooks, ecs.Named("level looks"), ecs.Early())
	s.Add(ecs.Update, sendLevelRequests, ecs.Named("level requests"), ecs.Late())
}

// RequestLevel is for update: it gets a level ready, as [PrepareLevel] does, and then sets the Path of an entity's
// [Level] by an input command. So the game does not stall, and the change is on a recorded tick:
// in a network match, the one on which the last player has the file. If one lacks it, [LevelLoaded]
// says so and the level stays. An empty path unloads the level.
func RequestLevel(w *ecs.World, level ecs.Entity, path string) {
	if s := store.Of(w); s.Phase == store.Tick {
		s.Fail("RequestLevel is for update; a tick sets the Level's Path")
	}
	l := store.Local[levelLoader](store.Of(w))
	l.requests = slices.DeleteFunc(l.requests, func(r levelRequest) bool { return r.Entity == level })
	l.requests = append(l.requests, levelRequest{Entity: level, Path: path})
}

func sendLevelRequests(w *ecs.World) {
	l := store.Local[levelLoader](store.Of(w))
	l.advancePrepared(w)
	if changing.Count(w) == 0 {
		clear(l.answered)
	}
	changing.Each(w, func(e ecs.Entity, change *levelChange) {
		if l.answered[e] != change.Since+1 {
			l.answered[e], l.requests = change.Since+1, append(l.requests, levelRequest{Entity: e, Path: change.Path, Answer: true})
		}
	})
	l.requests = slices.DeleteFunc(l.requests, func(r levelRequest) bool {
		var err error
		if isModel(r.Path) {
			h := systems.Assets(w).Model(r.Path)
			if h.Get() == nil && h.Err() == nil {
				return false
			}
			r.Missing = h.Get() == nil // the store has said why
		} else if r.Path != "" {
			_, err = fs.Stat(l.root, path.Clean(r.Path))
			r.Missing = err != nil
		}
		if !r.Missing && !isReady(w, r) {
			return false
		}
		for _, player := range input.DevicesOf(w).Players() {
			if errors.Is(levelCommand.Of(player).Send(w, r), input.ErrQueueFull) {
				return false
			}
			r.Answer = true
		}
		if warn := store.Of(w).Warn; err != nil && warn != nil {
			warn(codec.OpenError(r.Path, err))
		}
		return true
	})
}

func isModel(file string) bool {
	extension := path.Ext(file)
	return strings.EqualFold(extension, ".glb") || strings.EqualFold(extension, ".gltf")
}

// agreeOnLevels changes a requested level on the tick when the last player says that they have it.
func agreeOnLevels(w *ecs.World) {
	for player, r := range levelCommand.Read(w) {
		if r.Entity.IsVisual() || !ecs.Has[Level](w, r.Entity) {
			continue
		}
		change, pending := ecs.Try[levelChange](w, r.Entity)
		switch pending = pending && change.Path == r.Path; {
		case r.Answer && !pending:
		case r.Missing:
			ecs.Remove[levelChange](w, r.Entity)
			ecs.Send(w, LevelLoaded{r.Entity, r.Path, fmt.Sprintf("player %d could not read it", player)})
		case pending:
			ecs.Mut[levelChange](w, r.Entity).Have |= 1 << player
		default:
			ecs.Set(w, r.Entity, levelChange{r.Path, w.Tick(), 1 << player})
		}
	}
	changing.Each(w, func(e ecs.Entity, change *levelChange) {
		for player := range input.Players(w) {
			if change.Have>>player&1 == 0 {
				return
			}
		}
		ecs.Remove[levelChange](w.Defer(), e)
		if ecs.Has[Level](w, e) {
			setLevelPath(w, e, change.Path)
		}
	})
}

func changeLevels(w *ecs.World) {
	agreeOnLevels(w)
	for s := range ecs.Events[systems.Spawned](w) {
		if in, ok := ecs.Try[InLevel](w, s.Spawner); ok && w.Alive(s.Entity) {
			ecs.Set(w, s.Entity, in)
		}
	}
	for reloaded := range ecs.Events[systems.ModelReloaded](w) {
		allLevels.Each(w, func(e ecs.Entity, level *Level) {
			if path.Clean(level.Loaded) == reloaded.Path {
				ecs.Set(w.Defer(), e, Level{Path: level.Path})
			}
		})
	}
	loadLevels(w)
}

// setLevelPath starts the level again if it has that path already.
func setLevelPath(w *ecs.World, e ecs.Entity, file string) {
	level := ecs.Mut[Level](w, e)
	level.Path = file
	if file != "" {
		level.Loaded = ""
	}
}

func loadLevels(w *ecs.World) {
	s := store.Of(w)
	l := store.Local[levelLoader](s)
	// A level may hold further levels.
	for loaded := 0; ; {
		l.due = l.due[:0]
		allLevels.Each(w, func(e ecs.Entity, level *Level) {
			if level.Loaded != level.Path && !e.IsVisual() {
				l.due = append(l.due, e)
			}
		})
		if len(l.due) == 0 {
			return
		}
		for _, e := range l.due {
			if !ecs.Has[Level](w, e) {
				continue
			}
			level := ecs.Mut[Level](w, e)
			held := heldFile(w, e, level)
			level.Loaded = level.Path
			event := LevelLoaded{Entity: e, Path: level.Path}
			err := fmt.Errorf("%s: more than %d levels load at once, as when one holds itself", level.Path, maxLevelsAtOnce)
			loaded++
			if loaded <= maxLevelsAtOnce {
				err = l.load(w, e, level.Path)
			}
			if err != nil {
				ecs.Set(w, e, levelFile{held})
				// The reason may name a folder, or differ by system, so it stays out of the state.
				event.Err = "it could not be read"
				if s.Phase != store.Tick && s.Fatal == nil {
					s.Fatal = err
				} else if s.Warn != nil {
					s.Warn(err)
				}
			}
			ecs.Send(w, event)
		}
	}
}

func (l *levelLoader) load(w *ecs.World, level ecs.Entity, file string) (err error) {
	var source *levelSource
	if file != "" {
		source, err = l.readSource(w, level, file)
		if err != nil {
			return err
		}
		source.place, source.tick = systems.WorldTransform(w, level), w.Tick()
		if p := source.place; !p.Position.IsFinite() || !p.Rotation.IsFinite() || !p.Scale.IsFinite() {
			return fmt.Errorf("%s: the place of its level, %s, holds a NaN or an infinity", file, store.Of(w).Label(store.Entity(level)))
		}
	}
	for _, member := range slices.Clone(ecs.Related[InLevel](w, level)) {
		if w.Alive(member) {
			w.Despawn(member)
		}
	}
	if !w.Alive(level) {
		return nil // it was the child of one of them
	}
	ecs.Set(w, level, levelFile{file})
	if source == nil {
		ecs.Remove[levelOrigin](w, level)
		prefab.DefineInState(w, level, nil)
		return nil
	}
	if !isModel(file) {
		l.coverLooks(w, file)
	}
	entities, given := source.spawn(w)
	prefab.DefineInState(w, level, source.readPrefabs(entities))
	ecs.Set(w, level, levelOrigin{source.place, source.tick, given})
	return nil
}
