package starter

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/internal/base/atomicfile"
	"github.com/takt3d/takt/internal/gen/notices"
	"github.com/takt3d/takt/internal/gen/webpage"
)

// Page builds the game in dir as a web page, with the assets that it does not embed. It leaves out the folder out.
func Page(ctx context.Context, dir, out string, options webpage.Options) (game *webpage.Game, page *webpage.Page, assets []string, err error) {
	if game, err = webpage.Find(ctx, dir, options); err != nil {
		return nil, nil, nil, err
	}
	stage, err := os.MkdirTemp("", "takt-build-")
	if err != nil {
		return nil, nil, nil, err
	}
	defer os.RemoveAll(stage)
	if assets, err = copyAssets(dir, stage, out, game.EmbedFiles); err != nil {
		return nil, nil, nil, err
	}
	page, err = game.Build(ctx, os.DirFS(stage))
	return game, page, assets, err
}

// BuildWeb is [Build] for a web page. The zip file has index.html at its top, as hosts of games want it.
func BuildWeb(dir, out string, release bool) (Package, error) {
	out, err := filepath.Abs(out)
	if err != nil {
		return Package{}, err
	}
	options := webpage.Options{Release: release}
	game, page, assets, err := Page(context.Background(), dir, out, options)
	if err != nil {
		return Package{}, err
	}
	found, err := notices.Gather(context.Background(), notices.Build{Dir: dir, Env: webpage.Environment(), Tags: options.Tags(), Assets: assets})
	if err != nil {
		return Package{}, err
	}
	page.Files[notices.File] = found.Text()
	folder := filepath.Join(out, game.Name+"-web")
	if err := os.RemoveAll(folder); err != nil {
		return Package{}, err
	}
	for name, data := range page.Files {
		if err := atomicfile.WriteBytes(filepath.Join(folder, filepath.FromSlash(name)), data); err != nil {
			return Package{}, err
		}
	}
	return Package{folder + ".zip", assets, found.Unlicensed()}, atomicfile.Write(folder+".zip", func(w io.Writer) error {
		z := zip.NewWriter(w)
		return cmp.Or(z.AddFS(os.DirFS(folder)), z.Close())
	})
}

// IsAsset reports whether a file of that name travels with a game.
func IsAsset(name string) bool { return isAsset(filepath.ToSlash(name)) }
