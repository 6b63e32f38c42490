// Package serve answers HTTP from a built snapshot.
package serve

import (
	"net/http"

	"sitegen/internal/config"
	"sitegen/internal/output"
)

// AsHost returns a handler that offers only what host would serve of the snapshot: $SITE.
func AsHost(snapshot *output.Snapshot, host config.Host) http.Handler { return http.NotFoundHandler() }
