package notices

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/image/font/sfnt"
)

// addFonts adds each font among some files, with the terms in its name table and the licences beside it.
func (n *Notices) addFonts(dir string, files []string) error {
	for _, name := range files {
		if ending := strings.ToLower(path.Ext(name)); ending != ".ttf" && ending != ".otf" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
		if err != nil {
			return err
		}
		texts := n.part("The font " + name)
		if terms := fontTerms(data); terms != "" {
			texts["in the font"] = terms
		}
		// At the top of the folder, a licence is the program's own.
		if folder := path.Dir(name); folder != "." {
			if err := addFolder(texts, dir, folder); err != nil {
				return err
			}
		}
	}
	return nil
}

func fontTerms(data []byte) string {
	font, err := sfnt.Parse(data)
	if err != nil {
		return ""
	}
	var terms []string
	for _, id := range []sfnt.NameID{sfnt.NameIDCopyright, sfnt.NameIDLicense, sfnt.NameIDLicenseURL} {
		if text, _ := font.Name(nil, id); text != "" { // each is optional
			terms = append(terms, text)
		}
	}
	return strings.Join(terms, "\n\n")
}
