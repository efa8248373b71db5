package netplay

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/takt3d/takt/ecs"
	"github.com/takt3d/takt/internal/app/loop"
	"github.com/takt3d/takt/internal/base/textfile"
	"github.com/takt3d/takt/internal/record/recording"
	"github.com/takt3d/takt/netplay/internal/wire"
	"github.com/takt3d/takt/systems"
)

// describeBuild gathers what must agree between peers, on whatever CPU.
func describeBuild(l *loop.Loop) (b wire.Build, err error) {
	id := recording.Identity(l.World)
	b = wire.Build{Protocol: wire.Version, Engine: id.EngineRevision, Game: id.Game, Revision: id.GameRevision}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				b.Source = setting.Value
			}
		}
	}
	names := l.Schedule.Systems(ecs.FixedUpdate)
	for i, name := range names {
		if strings.Contains(name, ".func") { // a literal's name depends on inlining, and so on the CPU
			names[i] = "func"
		}
	}
	b.Systems = xxh3.HashString(strings.Join(names, "\n"))
	// The working folder is no asset root to compare: it holds reports, saves and much else.
	if l.Config.Assets != nil || l.Flags.Assets != "" {
		if b.Assets, err = hashAssets(systems.Assets(l.World).FS()); err != nil {
			return b, fmt.Errorf("cannot read the assets: %w", err)
		}
	}
	return b, nil
}

// hashAssets covers the kinds of file that a simulation can read: scenes and models.
// The line ends of text do not count.
func hashAssets(root fs.FS) (uint64, error) {
	hash := xxh3.New()
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(path.Ext(name))
		if err != nil || entry.IsDir() || !slices.Contains([]string{".json", ".gltf", ".glb", ".bin"}, extension) {
			return err
		}
		file, err := root.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		contents := io.Reader(file)
		if extension == ".json" || extension == ".gltf" {
			contents = textfile.WithLF(file)
		}
		_, err = io.Copy(hash, io.MultiReader(strings.NewReader(name+"\x00"), contents))
		return err
	})
	return hash.Sum64(), err
}
