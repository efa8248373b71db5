package ecs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/takt3d/takt/internal/base/suggest"
	"github.com/takt3d/takt/profile"
)

// resolve orders a stage: of the systems whose constraints are met, the next is
// the one in the earliest band, and then the one added first.
func resolve(stage Stage, added []system, sets map[string][]Option) ([]*system, error) {
	systems, members, err := nameSystems(stage, added, sets)
	if err != nil {
		return nil, err
	}
	waitsFor, err := dependencies(systems, members)
	if err != nil {
		return nil, err
	}
	// A system that an earlier band waits for is pulled forward with it.
	for pulled := true; pulled; {
		pulled = false
		for _, sys := range systems {
			for _, other := range waitsFor[sys] {
				if other.band > sys.band && sys.band < bandNormal {
					other.band, pulled = sys.band, true
				}
			}
		}
	}
	waiting := slices.Clone(systems)
	slices.SortStableFunc(waiting, func(a, b *system) int { return int(a.band - b.band) })
	blocker := func(sys *system) int {
		return slices.IndexFunc(waiting, func(other *system) bool { return slices.Contains(waitsFor[sys], other) })
	}
	var order []*system
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(sys *system) bool { return blocker(sys) < 0 })
		if i < 0 {
			return nil, cycleError(waiting[0], func(sys *system) *system { return waiting[blocker(sys)] })
		}
		order, waiting = append(order, waiting[i]), slices.Delete(waiting, i, i+1)
	}
	return order, nil
}

// nameSystems applies the sets' options, and returns the systems that each name stands for.
func nameSystems(stage Stage, added []system, sets map[string][]Option) ([]*system, map[string][]*system, error) {
	var systems []*system
	members, taken := map[string][]*system{}, map[string]int{}
	for _, sys := range added {
		sys.before, sys.after, sys.conditions = slices.Clip(sys.before), slices.Clip(sys.after), slices.Clip(sys.conditions)
		for _, set := range sys.sets {
			members[set] = append(members[set], &sys)
			for _, option := range sets[set] {
				option.apply(&sys)
			}
		}
		members[sys.name] = append(members[sys.name], &sys)
		taken[sys.name]++
		if taken[sys.name] > 1 {
			if sys.explicitName {
				return nil, nil, fmt.Errorf("two systems are named %q; give one another name with ecs.Named", sys.name)
			}
			sys.name = fmt.Sprintf("%s#%d", sys.name, taken[sys.name])
		}
		if sys.period > 1 && stage != FixedUpdate {
			return nil, nil, fmt.Errorf("system %q uses ecs.Every, which counts ticks; add it to fixedUpdate", sys.name)
		}
		sys.label = profile.NewLabel(stage.String(), sys.name)
		systems = append(systems, &sys)
	}
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		if !slices.ContainsFunc(systems, func(sys *system) bool { return slices.Contains(sys.sets, set) }) {
			return nil, nil, fmt.Errorf("the set %q is configured, and no system of this stage is in it; add one with ecs.InSet", set)
		}
	}
	return systems, members, nil
}

func dependencies(systems []*system, members map[string][]*system) (map[*system][]*system, error) {
	waitsFor := map[*system][]*system{}
	for _, sys := range systems {
		for _, name := range slices.Concat(sys.before, sys.after) {
			if members[name] == nil {
				return nil, fmt.Errorf("system %q is ordered against %q, which is no system or set of this stage; the nearest is %q",
					sys.name, name, suggest.Nearest(name, slices.Sorted(maps.Keys(members))))
			}
		}
		for _, name := range sys.after {
			waitsFor[sys] = append(waitsFor[sys], members[name]...)
		}
		for _, name := range sys.before {
			for _, other := range members[name] {
				waitsFor[other] = append(waitsFor[other], sys)
			}
		}
	}
	return waitsFor, nil
}

func cycleError(start *system, blocker func(*system) *system) error {
	var path []*system
	for ; !slices.Contains(path, start); start = blocker(start) {
		path = append(path, start)
	}
	names := []string{start.name}
	for _, sys := range slices.Backward(path[slices.Index(path, start):]) {
		names = append(names, sys.name)
	}
	return fmt.Errorf("systems are ordered in a cycle: %s; drop one of their ecs.Before or ecs.After options",
		strings.Join(names, " -> "))
}
