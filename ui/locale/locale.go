// Package locale translates a game's text, with the plural rules of each language, by go-i18n.
//
// A folder holds one JSON file for each language, named by its tag, as en.json and pt-BR.json are:
//
//	{"Play": "Graj", "coins": {"one": "%d moneta", "few": "%d monety", "many": "%d monet", "other": "%d monety"}}
//
// A message is a format for ui.UI.Text or ui.UI.Rich, and %[2]s changes the order of its arguments.
package locale

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"

	"github.com/takt3d/takt/internal/base/jsonc"
)

const (
	// MaxFileSize is in bytes.
	MaxFileSize = 16 << 20
	// maxKept bounds the translations that are remembered, since each count has its own.
	maxKept = 1 << 14
)

// Catalog is a game's messages in all of its languages. It is for one goroutine.
type Catalog struct {
	bundle    *i18n.Bundle
	localizer *i18n.Localizer
	languages []string
	kept      map[lookup]string
}

type lookup struct {
	id     string
	count  int
	plural bool
}

// Load reads the languages in a folder. It starts in the fallback language, which also supplies what another lacks.
func Load(files fs.FS, dir, fallback string) (*Catalog, error) {
	tag, err := language.Parse(fallback)
	if err != nil {
		return nil, fmt.Errorf("%q is not a language tag, such as en or pt-BR", fallback)
	}
	entries, err := fs.ReadDir(files, dir)
	if err != nil {
		return nil, err
	}
	c := &Catalog{bundle: i18n.NewBundle(tag)}
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(path.Ext(name), ".json") && name[0] != '.' {
			if err := c.add(files, path.Join(dir, name)); err != nil {
				return nil, fmt.Errorf("%s: %w", path.Join(dir, name), err)
			}
		}
	}
	c.SetLanguage(fallback)
	return c, nil
}

func (c *Catalog) add(files fs.FS, file string) error {
	tag, err := language.Parse(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	if err != nil {
		return fmt.Errorf("name the file by its language, such as en.json or pt-BR.json: %w", err)
	}
	if info, err := fs.Stat(files, file); err == nil && info.Size() > MaxFileSize {
		return fmt.Errorf("larger than %d bytes", MaxFileSize)
	}
	data, err := fs.ReadFile(files, file)
	if err != nil {
		return err
	}
	var messages []*i18n.Message
	r := jsonc.NewReader(data)
	for id := range r.Map() {
		messages = append(messages, readMessage(r, id))
	}
	r.End()
	if r.Err != nil {
		return r.Err
	}
	c.languages = append(c.languages, tag.String())
	return c.bundle.AddMessages(tag, messages...)
}

func readMessage(r *jsonc.Reader, id string) *i18n.Message {
	m := &i18n.Message{ID: id}
	if r.Peek() != '{' {
		m.Other = r.Text()
		return m
	}
	keys := []string{"zero", "one", "two", "few", "many", "other", "description"}
	fields := []*string{&m.Zero, &m.One, &m.Two, &m.Few, &m.Many, &m.Other, &m.Description}
	for key := range r.Object() {
		if i := slices.IndexFunc(keys, func(known string) bool { return jsonc.Is(key, known) }); i >= 0 {
			*fields[i] = r.Text()
		} else {
			r.UnknownKey(key, keys...)
		}
	}
	if m.Other == "" {
		r.Failf(`it needs an "other", for the counts that no further form covers`)
	}
	return m
}

// Languages returns the tags of the files, in the order of their names.
func (c *Catalog) Languages() []string { return slices.Clone(c.languages) }

// SetLanguage chooses the language that best matches some tags, the most wanted first.
func (c *Catalog) SetLanguage(tags ...string) {
	c.localizer, c.kept = i18n.NewLocalizer(c.bundle, tags...), map[lookup]string{}
}

// Text returns a message, or its id if no language has it. Asking again allocates nothing.
func (c *Catalog) Text(id string) string { return c.find(lookup{id: id}) }

// Plural returns the form of a message that suits a count. Pass the count on as an argument too.
func (c *Catalog) Plural(id string, count int) string { return c.find(lookup{id, count, true}) }

func (c *Catalog) find(l lookup) string {
	if text, ok := c.kept[l]; ok {
		return text
	}
	config := i18n.LocalizeConfig{MessageID: l.id, TemplateParser: template.IdentityParser{}}
	if l.plural {
		config.PluralCount = l.count
	}
	// An error comes with the best that there is: the fallback language, or the form "other".
	text, _ := c.localizer.Localize(&config)
	if text == "" {
		text = l.id
	}
	if len(c.kept) >= maxKept {
		clear(c.kept)
	}
	c.kept[l] = text
	return text
}
