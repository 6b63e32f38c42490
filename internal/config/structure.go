package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

// Structure is the order, old addresses and languages of a site's pages.
type Structure struct {
	NavTable  any               `toml:"nav"`
	Redirects map[string]string `toml:"redirects"`
	Locales   map[string]Locale `toml:"locales"` // by folder; nil leaves them to be detected

	Nav []NavEntry `toml:"-"` // NavTable, in the order it was written
}

// A Locale is a language whose pages are in a folder of their own.
type Locale struct {
	Lang     string            `toml:"lang"`
	Label    string            `toml:"label"`
	Dir      string            `toml:"dir"`
	Words    map[string]string `toml:"words"`
	NavTable any               `toml:"nav"`

	Nav []NavEntry `toml:"-"`
}

// A NavEntry is one entry of a navigation that the owner wrote down.
type NavEntry struct {
	diag.Pos
	Label    string
	Labels   map[string]string // Label in other languages
	Link     string            // a page or an outside address
	Folder   string            // stands for this folder's pages; "." is the content folder
	Children []NavEntry
}

// LocaleFolders returns the keys of Locales in the order they were written.
func (c *Config) LocaleFolders() []string { return keysAsWritten(c, "locales", c.Locales) }

func keysAsWritten[V any](c *Config, table string, values map[string]V) []string {
	return slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(c.Pos(table+"."+a).Line-c.Pos(table+"."+b).Line, cmp.Compare(a, b))
	})
}

func (c *Config) checkStructure() diag.List {
	var problems diag.List
	c.Nav = c.navEntries("nav", c.NavTable, &problems)
	if c.Locales == nil && c.lines["locales"] > 0 {
		c.Locales = map[string]Locale{}
	}
	for folder, locale := range c.Locales {
		key := "locales." + folder
		if folder == "" || strings.ContainsAny(folder, `/\.`) {
			problems.Add(diag.New(diag.Mistake, c.Pos(key), "locale %q is not the name of a folder", folder))
		}
		locale.Lang = strings.ReplaceAll(cmp.Or(locale.Lang, folder), "_", "-")
		if _, err := language.Parse(locale.Lang); err != nil {
			problems.Add(diag.New(diag.Mistake, c.Pos(key+".lang"), "%q is not a language tag", locale.Lang).
				WithHint(`set lang in this table, like "fr" or "pt-BR"`))
		}
		if locale.Dir = strings.ToLower(locale.Dir); locale.Dir != "" && locale.Dir != "ltr" && locale.Dir != "rtl" {
			problems.Add(diag.New(diag.Mistake, c.Pos(key+".dir"), `dir is "ltr" or "rtl", not %q`, locale.Dir))
		}
		locale.Nav = c.navEntries(key+".nav", locale.NavTable, &problems)
		c.Locales[folder] = locale
	}
	return problems
}

// navEntries reads a page, a list of entries, or a table of labelled entries.
func (c *Config) navEntries(key string, value any, problems *diag.List) (entries []NavEntry) {
	const hint = `write it like Guides = ["install.md", { "More" = ["advanced/"] }]`
	switch value := value.(type) {
	case nil:
	case string:
		if strings.HasSuffix(value, "/") && value != "/" && !strings.Contains(value, "://") {
			return []NavEntry{{Pos: c.Pos(key), Folder: source.Clean(strings.Trim(value, "/"))}}
		}
		return []NavEntry{{Pos: c.Pos(key), Link: value}}
	case []any:
		for _, item := range value {
			if table, ok := item.(map[string]any); ok && len(table) > 1 {
				problems.Add(diag.New(diag.Mistake, c.Pos(key), "a table in a list of nav holds one label").WithHint(hint))
			}
			entries = append(entries, c.navEntries(key, item, problems)...)
		}
	case map[string]any:
		for _, label := range keysAsWritten(c, key, value) {
			inner := c.navEntries(key+"."+label, value[label], problems)
			entry := NavEntry{Pos: c.Pos(key + "." + label), Children: inner}
			if _, alone := value[label].(string); alone {
				entry = inner[0]
			}
			entry.Label = label
			entries = append(entries, entry)
		}
	default:
		problems.Add(diag.New(diag.Mistake, c.Pos(key), "%v in nav is not a page in quotes", value).WithHint(hint))
	}
	return entries
}
