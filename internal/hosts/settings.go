package hosts

import (
	"fmt"
	"strconv"

	"github.com/zeebo/xxh3"

	"sitegen/internal/config"
	"sitegen/internal/negotiate"
)

// settings are what the templates of nginx and Caddy are filled with.
type settings struct {
	*site
	V          string // the variables' prefix
	Live       bool   // sitegen serve stands behind
	Security   []negotiate.Header
	Types      []negotiate.MediaType
	Compressed []string
	Labels     map[string]string // the type for each value of {label}, quoted
	Maps       [2]string         // Caddy's lookups, before and after it looks for files
}

func (s *site) settings() settings {
	all := settings{
		site: s, V: s.prefix(), Live: s.Host == config.Sitegen,
		Security: negotiate.SecurityHeaders(), Types: negotiate.MediaTypes(),
		Labels: map[string]string{"plain": strconv.Quote(negotiate.Text.ContentType()), "catalog": strconv.Quote(negotiate.APICatalogType)},
	}
	for _, mediaType := range all.Types {
		if negotiate.Compressible(mediaType.ContentType) {
			all.Compressed = append(all.Compressed, mediaType.ContentType)
		}
	}
	return all
}

// prefix starts each of a site's variables. They are global in nginx, which may serve several sites.
func (s *site) prefix() string { return fmt.Sprintf("sg%06x_", xxh3.HashString(s.URL)>>40) }
