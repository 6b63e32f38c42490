package config

import "sitegen/internal/diag"

// Theme is how a site makes the theme its own.
type Theme struct {
	Accent string `toml:"accent"`
}

func (c *Config) checkTheme() diag.List { return nil }
