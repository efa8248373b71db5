package starter

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/takt3d/takt/internal/base/atomicfile"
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
func BuildWeb(dir, out string, release bool) (archive string, assets []string, err error) {
	if out, err = filepath.Abs(out); err != nil {
		return "", nil, err
	}
	game, page, assets, err := Page(context.Background(), dir, out, webpage.Options{Release: release})
	if err != nil {
		return "", nil, err
	}
	folder := filepath.Join(out, game.Name+"-web")
	if err := os.RemoveAll(folder); err != nil {
		return "", nil, err
	}
	for name, data := range page.Files {
		if err := atomicfile.WriteBytes(filepath.Join(folder, filepath.FromSlash(name)), data); err != nil {
			return "", nil, err
		}
	}
	return folder + ".zip", assets, atomicfile.Write(folder+".zip", func(w io.Writer) error {
		z := zip.NewWriter(w)
		return cmp.Or(z.AddFS(os.DirFS(folder)), z.Close())
	})
}

// IsAsset reports whether a file of that name travels with a game.
func IsAsset(name string) bool { return isAsset(filepath.ToSlash(name)) }
