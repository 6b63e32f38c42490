package config

import (
	"fmt"
	"regexp"

	"sitegen/internal/diag"
)

// Theme is how a site makes the theme its own. A file is named from the site's folder, or by an
// http or https address.
type Theme struct {
	Accent   string      `toml:"accent"`
	Logo     string      `toml:"logo"`
	LogoDark string      `toml:"logo_dark"`
	Favicon  string      `toml:"favicon"`
	Image    string      `toml:"image"` // for link previews
	Links    []ThemeLink `toml:"links"`
	CSS      []string    `toml:"css"`
	Head     string      `toml:"head"`    // markup for the end of every <head>
	KaTeX    string      `toml:"katex"`   // in place of the pinned katex.min.js
	Mermaid  string      `toml:"mermaid"` // in place of the pinned mermaid.min.js
}

// A ThemeLink is a link in the header. A URL that starts with one slash is within the site.
type ThemeLink struct {
	Title string `toml:"title"`
	URL   string `toml:"url"`
}

func (c *Config) checkTheme() diag.List {
	var problems diag.List
	wrong := func(key, hint, format string, args ...any) {
		problems.Add(diag.New(diag.Mistake, c.Pos("theme."+key), format, args...).WithHint(hint))
	}
	if accent := c.Theme.Accent; accent != "" && !regexp.MustCompile(`^#([[:xdigit:]]{3}){1,2}$`).MatchString(accent) {
		wrong("accent", `write it like "#0f766e"`, "accent %q is not a hex colour", accent)
	}
	if c.Theme.LogoDark != "" && c.Theme.Logo == "" {
		wrong("logo_dark", "", "logo_dark needs a logo for light pages beside it")
	}
	for i, link := range c.Theme.Links {
		if link.Title == "" || !regexp.MustCompile(`^(/|https?://|mailto:)`).MatchString(link.URL) {
			wrong(fmt.Sprintf("links.%d", i), "", `a header link needs a title and a url such as "/guide/" or "https://example.com"`)
		}
	}
	return problems
}
