package starter

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
)

// addResources gives a Windows program its icon, version and manifest. One that has a version already, from a .syso file, is left alone.
func addResources(program string, id Identity, icon image.Image) error {
	plain, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	var set winres.ResourceSet
	numbers, _ := id.numbers() // it has been checked
	info := version.Info{FileVersion: numbers, ProductVersion: numbers}
	for key, text := range map[string]string{
		version.ProductName: id.Name, version.FileDescription: id.Name, version.OriginalFilename: filepath.Base(program),
		version.ProductVersion: id.Version, version.FileVersion: id.Version,
	} {
		if err := info.Set(version.LangDefault, key, text); err != nil {
			return err
		}
	}
	set.SetVersionInfo(info)
	// GLFW asks for the same awareness as it starts, but a message box may come before that.
	set.SetManifest(winres.AppManifest{DPIAwareness: winres.DPIPerMonitorV2, LongPathAware: true, UseCommonControlsV6: true})
	if icon != nil {
		var sizes []image.Image
		for _, side := range []int{256, 64, 48, 32, 24, 16} {
			sizes = append(sizes, square(icon, side))
		}
		group, err := winres.NewIconFromImages(sizes)
		if err == nil {
			err = set.SetIcon(winres.Name("GLFW_ICON"), group) // the name by which GLFW finds a window's
		}
		if err != nil {
			return fmt.Errorf("%s: %w", iconFile, err)
		}
	}
	if own, err := winres.LoadFromEXE(bytes.NewReader(plain)); err == nil && own.Get(winres.RT_VERSION, winres.ID(1), version.LangDefault) != nil {
		return nil
	}
	var whole bytes.Buffer
	if err := set.WriteToEXE(&whole, bytes.NewReader(plain)); err != nil {
		return fmt.Errorf("cannot add the icon and version to %s: %w", filepath.Base(program), err)
	}
	return os.WriteFile(program, whole.Bytes(), 0o755)
}
