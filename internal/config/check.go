package config

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

// check reports values that cannot work, and brings the others into one spelling.
func (c *Config) check(flags Flags) diag.List {
	var problems diag.List
	wrong := func(key, hint, format string, args ...any) {
		pos := c.Pos(key)
		if key == "url" && flags.URL != "" || key == "host" && flags.Host != "" {
			pos, format = diag.Pos{}, "--"+format
		}
		problems.Add(diag.New(diag.Mistake, pos, format, args...).WithHint(hint))
	}
	address := func(key, value string) string {
		u, err := url.Parse(strings.TrimSpace(value))
		if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
			wrong(key, "write it like https://example.com/docs", "%s %q is not an http or https address", key, value)
			return ""
		}
		if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
			wrong(key, "", "%s cannot hold a password, a query or a fragment", key)
			return ""
		}
		u.Host = strings.ToLower(u.Host)
		return strings.TrimRight(u.String(), "/?")
	}

	if c.URL != "" {
		c.URL = address("url", c.URL)
	}
	if c.Repo != "" {
		c.Repo = strings.TrimSuffix(address("repo", c.Repo), ".git")
	}
	for name, target := range c.Targets {
		c.Targets[name] = Target{URL: address("targets."+name+".url", target.URL)}
	}
	hosts := []string{string(Static), string(Sitegen), string(Cloudflare), string(Nginx), string(Caddy)}
	if c.Host = Host(strings.ToLower(string(c.Host))); !slices.Contains(hosts, string(c.Host)) {
		wrong("host", diag.Suggest(string(c.Host), "hosts", hosts), "host %q is not known", c.Host)
	}
	c.Lang = strings.ReplaceAll(c.Lang, "_", "-")
	if _, err := language.Parse(c.Lang); err != nil {
		wrong("lang", `write it like "en" or "pt-BR"`, "lang %q is not a language tag", c.Lang)
	}
	if c.Content != "" {
		c.Content = source.Clean(c.Content)
	}
	for i, door := range c.Doors {
		key := fmt.Sprintf("doors.%d", i)
		if u, err := url.Parse(door.URL); door.Name == "" || err != nil || u.Host == "" && !strings.HasPrefix(door.URL, "/") {
			wrong(key, "", "a door needs a name and a url such as https://api.example.com/mcp")
		}
	}
	for i := range c.OpenAPI {
		api, key := &c.OpenAPI[i], fmt.Sprintf("openapi.%d", i)
		if api.Spec == "" {
			wrong(key, `add spec = "openapi.yaml"`, "[[openapi]] needs a spec")
		}
		api.Spec, api.Path = source.Clean(api.Spec), source.Clean(cmp.Or(strings.Trim(api.Path, "/"), strings.ReplaceAll(api.Path, "/", "."), "reference"))
		if !filepath.IsLocal(api.Path) {
			wrong(key+".path", "", "path %q leads out of the site", api.Path)
		}
	}
	for _, version := range c.MCP.Versions {
		if !slices.Contains(MCPVersions(), version) {
			wrong("mcp.versions", "the revisions are "+strings.Join(MCPVersions(), ", "), "MCP revision %q is not known", version)
		}
	}
	return slices.Concat(problems, c.checkStructure(), c.checkTheme())
}
