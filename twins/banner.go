package twins

import (
	"cmp"
	"encoding/json"
	"fmt"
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
	list := []site.Door{
		{Name: "llms-full.txt", URL: s.URL(locale.Prefix + "llms-full.txt"), Description: "every page in one file"},
		{Name: "documents.json", URL: s.URL("documents.json"), Description: "each page's hash and size, for keeping a mirror"},
		{Name: "changes.json", URL: s.URL("changes.json"), Description: "what changed, and when"},
	}
	list = append(list, s.Doors...)
	for _, other := range s.Locales {
		if other != locale {
			list = append(list, site.Door{Name: other.Lang, URL: s.URL(other.Prefix + "llms.txt"), Description: "this index in " + other.Label})
		}
	}
	listed := map[string]bool{s.URL(locale.Prefix + "llms.txt"): true}
	for _, door := range list {
		if listed[door.URL] {
			continue
		}
		listed[door.URL] = true
		fmt.Fprintf(&out, "- %s: %s", mdtext.Escape(door.Name), mdtext.Code(door.URL))
		if door.Description != "" {
			fmt.Fprintf(&out, " (%s)", mdtext.Escape(door.Description))
		}
		out.WriteByte('\n')
	}
	if s.Config.Host == config.Sitegen && s.Config.MCP.Enabled && s.Origin != "" {
		endpoint, _ := json.Marshal(s.URL("mcp"))
		settings := fmt.Sprintf(`{"mcpServers":{"%s":{"type":"http","url":%s}}}`, slug(s.Title), endpoint)
		fmt.Fprintf(&out, "\nTo search and read this site from an MCP client, paste this into its settings: %s\n", mdtext.Code(settings))
	}
	return out.String()
}
