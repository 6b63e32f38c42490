package twins

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/mdtext"
	"sitegen/internal/site"
)

// banner returns the title and summary that each Markdown index starts with.
func banner(s *site.Site) string {
	return "# " + mdtext.Escape(s.Title) + "\n\n> " + brief(cmp.Or(s.Description, "The pages of "+s.Title+", as Markdown.")) + "\n"
}

// doors returns the part of llms.txt that names the other ways in. Their addresses are code, not
// links, because readers of llms.txt take every link in it for a page.
func doors(s *site.Site, locale *site.Locale) string {
	var out strings.Builder
	out.WriteString("\nEach page below is Markdown; with `.json` in place of `.md` it is data.")
	if s.Config.Host.Negotiates() {
		out.WriteString(" A page's own address gives Markdown too, with `Accept: text/markdown` or with `.md`, `.mdx` or `.html.md` added.")
	}
	out.WriteString(" Other ways in:\n\n")
	list := slices.DeleteFunc(slices.Clone(s.Doors), func(door site.Door) bool { return door.URL == s.URL("llms.txt") })
	for i, door := range list {
		if !door.Owner && (door.Name == "llms-full.txt" || door.Name == "sitemap.md") {
			list[i].URL = s.URL(locale.Prefix + door.Name)
		}
	}
	for _, other := range s.Locales {
		if other != locale {
			list = append(list, site.Door{Name: other.Lang, URL: s.URL(other.Prefix + "llms.txt"), Description: "This index in " + other.Label + "."})
		}
	}
	for _, door := range list {
		line := "- " + mdtext.Escape(door.Name) + ": " + mdtext.Code(door.URL) + " " + brief(door.Description)
		out.WriteString(strings.TrimSuffix(line, " ") + "\n")
	}
	if s.Config.Host == config.Sitegen && s.Config.MCP.Enabled && s.Origin != "" {
		endpoint, _ := json.Marshal(s.URL("mcp"))
		settings := fmt.Sprintf(`{"mcpServers":{"%s":{"type":"http","url":%s}}}`, slug(s.Title), endpoint)
		fmt.Fprintf(&out, "\nTo search and read this site from an MCP client, paste this into its settings: %s\n", mdtext.Code(settings))
	}
	return out.String()
}
