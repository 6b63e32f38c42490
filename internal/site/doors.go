package site

import (
	"slices"
	"strings"

	"sitegen/internal/config"
)

// doors lists the addresses for programs that the site's host serves, then the owner's.
func doors(s *Site) []Door {
	var doors []Door
	own := func(name, path, description string) {
		doors = append(doors, Door{Name: name, URL: s.URL(path), Description: description})
	}
	own("llms.txt", "llms.txt", "An index of the pages, with links to their Markdown.")
	own("llms-full.txt", "llms-full.txt", "Every page in one Markdown file.")
	own("sitemap.md", "sitemap.md", "The navigation, in Markdown.")
	own("documents.json", "documents.json", "Every page with its hash, to mirror the site.")
	own("changes.json", "changes.json", "What changed, and when.")
	own("openapi.json", "openapi.json", "These addresses, described in OpenAPI.")
	if s.Config.Host == config.Sitegen {
		own("api", "_api/", "Search and read by GET: _api/search?q=WORDS, then _api/read?path=URL.")
		if s.Config.MCP.Enabled {
			own("mcp", "mcp", "An MCP server that searches and reads these pages.")
		}
		own("a2a", ".well-known/agent-card.json", "The card of an A2A agent that searches and reads these pages.")
	}
	for _, door := range s.Config.Doors {
		if strings.HasPrefix(door.URL, "/") && !isOutside(door.URL) {
			door.URL = s.Origin + door.URL
		}
		doors = append(doors, Door{Name: door.Name, URL: door.URL, Description: door.Description, Owner: true})
	}
	return doors
}

// isLiveDoor reports whether the site's host answers at a path for which there is no file.
func isLiveDoor(cfg *config.Config, path string) bool {
	if cfg.Host != config.Sitegen {
		return false
	}
	if channel, ok := strings.CutPrefix(path, "c/"); ok {
		_, path, _ = strings.Cut(channel, "/")
	}
	return slices.Contains([]string{
		"healthz", "a2a", ".well-known/agent-card.json", ".well-known/ai-catalog.json",
		"_api", "_api/search", "_api/read", "_api/list", "_api/outline", "_api/changes", "_api/measurements",
	}, path) || cfg.MCP.Enabled && (path == "mcp" || path == "mcp/server-card")
}
