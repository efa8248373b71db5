package navmesh

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/takt3d/takt/geom"
	"github.com/takt3d/takt/internal/base/pool"
	"github.com/takt3d/takt/nav/internal/bake"
	"github.com/takt3d/takt/physics"
)

// A Builder holds a level's solids, volumes and links, and bakes meshes from them. Each of the three has its own ids,
// which the caller chooses. A mesh depends on what the builder holds, and not on the order in which it came.
type Builder struct {
	// Workers is the most threads that bake at once.
	Workers int
	// Budget, if not zero, is the most tiles of an earlier mesh that one Build brings up to date. When over half of them
	// have changed it is another level, and all are baked.
	Budget int

	settings Settings
	config   bake.Config
	sources  map[sourceID]*source
	waiting  []*source // to be shared out
	work     int
	bins     map[tileKey]*bin
	sorted   []*bin
	links    map[uint64]Link

	// recent and older keep the tiles that were last replaced or baked, for a door that opens again, or a rollback.
	recent, older  map[uint64]*baked
	refusal        error // of all of the above, if Build has found one
	current        Mesh  // up to date with all of the above, if it is not zero
	job            bakeJob
	baked, pending int
}

type sourceID struct {
	id     uint64
	volume bool
}

const (
	// revision is raised when the same input bakes to another tile, so that stored meshes are baked again.
	revision = 1
	// maxWork bounds memory: each unit takes 4 bytes or more.
	maxWork = 1 << 25
	// MaxLinks is the most links in a mesh.
	MaxLinks  = 1<<15 - 1
	keptTiles = 256
)

// NewBuilder returns an empty builder, or what is wrong with the settings.
func NewBuilder(settings Settings) (*Builder, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	return &Builder{
		settings: settings, config: settings.config(), sources: map[sourceID]*source{}, bins: map[tileKey]*bin{},
		links: map[uint64]Link{}, recent: map[uint64]*baked{},
	}, nil
}

// SetSolid adds a solid, or replaces the one with its id. After an error there is none with that id.
func (b *Builder) SetSolid(id uint64, s Solid) error {
	return b.set(sourceID{id, false}, ground, s.Shape, s.Pose, s.Area)
}

// SetVolume adds a volume, or replaces the one with its id. After an error there is none with that id.
func (b *Builder) SetVolume(id uint64, v Volume) error {
	if v.Carve {
		return b.set(sourceID{id, true}, carving, v.Shape, v.Pose, 0)
	}
	return b.set(sourceID{id, true}, painting, v.Shape, v.Pose, v.Area)
}

// SetLink adds a link, or replaces the one with its id. After an error there is none with that id.
func (b *Builder) SetLink(id uint64, l Link) error {
	if err := l.Validate(); err != nil {
		b.RemoveLink(id)
		return err
	}
	if old, ok := b.links[id]; !ok || old != l {
		b.links[id] = l
		b.changed()
	}
	return nil
}

// RemoveSolid removes a solid, if there is one with the id.
func (b *Builder) RemoveSolid(id uint64) { b.remove(sourceID{id, false}) }

// RemoveVolume removes a volume, if there is one with the id.
func (b *Builder) RemoveVolume(id uint64) { b.remove(sourceID{id, true}) }

// RemoveLink removes a link, if there is one with the id.
func (b *Builder) RemoveLink(id uint64) {
	if _, ok := b.links[id]; ok {
		delete(b.links, id)
		b.changed()
	}
}

func (b *Builder) set(id sourceID, role role, shape physics.Shape, pose geom.Pose, area uint8) error {
	digest := mixPose(mix(shape.ContentHash(), uint64(role)<<8|uint64(area)), pose)
	if old := b.sources[id]; old != nil && old.digest == digest {
		return nil
	}
	b.remove(id)
	s, err := b.newSource(role, shape, pose, area)
	if err != nil {
		return err
	}
	b.waiting = append(b.waiting, s)
	s.digest, s.waiting = digest, len(b.waiting)
	b.sources[id], b.work = s, b.work+s.work
	b.changed()
	return nil
}

func (b *Builder) remove(id sourceID) {
	s := b.sources[id]
	if s == nil {
		return
	}
	if s.waiting != 0 {
		last := b.waiting[len(b.waiting)-1]
		b.waiting[s.waiting-1], last.waiting = last, s.waiting
		b.waiting = b.waiting[:len(b.waiting)-1]
	}
	b.withdraw(s)
	delete(b.sources, id)
	b.work -= s.work
	b.changed()
}

func (b *Builder) changed() { b.current, b.refusal = Mesh{}, nil }

// maxTiles is fewer than MaxTiles for a radius of many cells, as each tile then bakes a wide border too.
func (b *Builder) maxTiles() int {
	const usualWidth = TileCells + 16
	width := max(usualWidth, TileCells+2*b.config.Border())
	return MaxTiles * usualWidth * usualWidth / (width * width)
}

// Build returns the mesh of what the builder holds. It bakes only the tiles that differ from those of an earlier mesh,
// which may be the zero Mesh, or come from another builder or from a file. If Budget held some back, Build again with
// the result. When nothing has changed it returns earlier at once.
//
// After an error, which is always about a limit, it returns earlier. A mesh with no ground is no error: see [Mesh.Polygons].
func (b *Builder) Build(earlier Mesh) (Mesh, error) {
	b.baked, b.pending = 0, 0
	if earlier.m != nil && earlier == b.current {
		return earlier, nil
	}
	if b.refusal == nil {
		b.refusal = b.shareAll()
	}
	if b.refusal != nil {
		return earlier, b.refusal
	}
	old := earlier.m
	if old != nil && old.settings != b.settings {
		old = nil
	}
	tiles := b.bakeTiles(old)
	for _, t := range tiles {
		if t.Overflow {
			return earlier, fmt.Errorf("the tile at x %.0f, z %.0f has too many floors: %s", b.settings.CellSize*TileCells*float64(t.key.x),
				b.settings.CellSize*TileCells*float64(t.key.z), "set bounds, or use smaller cells")
		}
	}
	links := make([]linkDef, 0, len(b.links))
	for _, id := range slices.Sorted(maps.Keys(b.links)) {
		links = append(links, linkDef{id, b.links[id]})
	}
	made := earlier
	if old == nil || old.hash != hashOf(b.settings, tiles, links) {
		made = Mesh{assemble(b.settings, tiles, links, old)}
	}
	if b.pending == 0 {
		b.current = made
	}
	return made, nil
}

// Progress returns how many tiles the last Build brought up to date, and how many Budget held back.
func (b *Builder) Progress() (baked, pending int) { return b.baked, b.pending }

func (b *Builder) shareAll() error {
	if len(b.links) > MaxLinks {
		return fmt.Errorf("there are %d links, and the most is %d", len(b.links), MaxLinks)
	}
	if b.work > maxWork {
		return fmt.Errorf("at a cellSize of %v, shapes and triangles lie over tiles %d times, and the most is %d: %s", b.settings.CellSize, b.work, maxWork, smallerAdvice)
	}
	for last := len(b.waiting) - 1; last >= 0; last-- {
		if !b.share(b.waiting[last]) {
			return fmt.Errorf("at a cellSize of %v the level covers more than %d tiles: %s", b.settings.CellSize, b.maxTiles(), smallerAdvice)
		}
		b.waiting[last].waiting = 0
		b.waiting[last], b.waiting = nil, b.waiting[:last]
	}
	if b.sorted == nil {
		b.sorted = slices.SortedFunc(maps.Values(b.bins), func(a, b *bin) int { return a.key.compare(b.key) })
	}
	return nil
}

func (n *bin) input() uint64 { return mix(mix(n.digest, revision), n.key.word()) }

// bakeTiles returns the tiles in order.
func (b *Builder) bakeTiles(old *mesh) []*baked {
	var stale []staleTile
	tiles := make([]*baked, 0, len(b.sorted))
	for _, n := range b.sorted {
		if n.grounds == 0 {
			continue
		}
		var had *baked
		if slot := old.slotAt(n.key); slot >= 0 {
			had = old.tiles[slot].baked
		}
		if had == nil || had.input != n.input() {
			stale = append(stale, staleTile{n, len(tiles)})
		}
		tiles = append(tiles, had)
	}
	if b.Budget > 0 && len(stale) > b.Budget && 2*len(stale) <= len(tiles) && old != nil && old.polygons > 0 {
		b.pending = len(stale) - b.Budget
		// Where the turn starts varies, so that tiles which change all the time cannot starve the rest.
		stale = append(stale, stale[:b.Budget]...)[old.hash%uint64(len(stale)):][:b.Budget]
	}
	b.baked = len(stale)
	job := &b.job
	job.config, job.tiles, job.stale = &b.config, tiles, nil
	for _, s := range stale {
		b.keep(tiles[s.index])
		tiles[s.index] = cmp.Or(b.recent[s.bin.input()], b.older[s.bin.input()])
		if tiles[s.index] == nil {
			job.stale = append(job.stale, s)
		}
	}
	workers := max(1, min(b.Workers, pool.MaxWorkers))
	if len(job.bakers) < workers {
		job.bakers = make([]bake.Baker, workers)
	}
	pool.For(workers, len(job.stale), 1, job)
	job.tiles, job.stale = nil, nil
	for _, s := range stale[:min(len(stale), keptTiles)] {
		b.keep(tiles[s.index])
	}
	return slices.DeleteFunc(tiles, func(t *baked) bool { return t == nil })
}

func (b *Builder) keep(t *baked) {
	if t == nil {
		return
	}
	if len(b.recent) >= keptTiles {
		b.older, b.recent = b.recent, map[uint64]*baked{}
	}
	b.recent[t.input] = t
}

type staleTile struct {
	bin   *bin
	index int
}

type bakeJob struct {
	config *bake.Config
	stale  []staleTile
	tiles  []*baked
	bakers []bake.Baker // by worker
}

// Run implements pool.Job.
func (j *bakeJob) Run(lo, hi, worker int) {
	for _, s := range j.stale[lo:hi] {
		j.tiles[s.index] = newBaked(s.bin.key, s.bin.input(), s.bin.bake(&j.bakers[worker], j.config))
	}
}
