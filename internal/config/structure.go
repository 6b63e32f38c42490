package config

import "sitegen/internal/diag"

// Structure is the order, old addresses and languages of a site's pages.
type Structure struct {
	Redirects map[string]string `toml:"redirects"`
}

func (c *Config) checkStructure() diag.List { return nil }
