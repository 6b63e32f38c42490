// Package config reads sitegen.toml into typed values, and refuses what it does not know.
// It also spells addresses, so that every package compares and writes them alike.
package config

import (
	"strings"

	"sitegen/internal/diag"
)

// FileName is the config's name in a site's folder. The file is optional.
const FileName = "sitegen.toml"

// A Host is what serves the built site, and so decides which doors it has.
type Host string

// The hosts.
const (
	Static     Host = "static"
	Sitegen    Host = "sitegen"
	Cloudflare Host = "cloudflare"
	Nginx      Host = "nginx"
	Caddy      Host = "caddy"
)

// Negotiates reports whether a page's address answers by Accept.
func (h Host) Negotiates() bool { return h != Static }

// Config is a site's settings, with defaults filled in.
type Config struct {
	Title       string            `toml:"title"`
	Description string            `toml:"description"`
	URL         string            `toml:"url"` // no trailing slash; "" if the site has no address yet
	Lang        string            `toml:"lang"`
	Host        Host              `toml:"host"`
	Content     string            `toml:"content"`
	Repo        string            `toml:"repo"` // the repository's web address
	Branch      string            `toml:"branch"`
	Fields      []string          `toml:"fields"`
	Targets     map[string]Target `toml:"targets"`
	OpenAPI     []OpenAPI         `toml:"openapi"`
	Doors       []Door            `toml:"doors"`
	MCP         MCP               `toml:"mcp"`
	Theme       Theme             `toml:"theme"`
	Structure

	lines map[string]int
}

// A Target is an origin that probes may be sent to.
type Target struct {
	URL string `toml:"url"`
}

// OpenAPI names a spec and the folder of the site that its reference goes in.
type OpenAPI struct {
	Spec    string `toml:"spec"`
	Path    string `toml:"path"`
	Measure bool   `toml:"measure"`
}

// A Door is one of the owner's own addresses for programs.
type Door struct {
	Name        string `toml:"name"`
	URL         string `toml:"url"`
	Description string `toml:"description"`
}

// MCP sets up the site's MCP endpoint.
type MCP struct {
	Enabled  bool     `toml:"enabled" json:"enabled"`
	PostOnly bool     `toml:"post_only" json:"post_only"`
	Versions []string `toml:"versions" json:"versions,omitempty"` // none means all of MCPVersions
}

// MCPVersions returns the protocol revisions that can be served, newest first.
func MCPVersions() []string {
	return []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}
}

// Pos returns where a key such as "targets.api.url" or "openapi.0.spec" is set, or else its table.
func (c *Config) Pos(key string) diag.Pos {
	for c.lines[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndex(key, ".")]
	}
	return diag.Pos{File: FileName, Line: c.lines[key]}
}
