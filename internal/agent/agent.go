// Package agent offers a site's six tools by GET, MCP and A2A.
package agent

import (
	"net/http"

	"sitegen/internal/output"
)

// Doors are the live doors of one snapshot.
type Doors struct{}

// New returns the doors of a snapshot. It is cheap: work is put off until a door is used.
func New(snapshot *output.Snapshot) *Doors { return &Doors{} }

// Route returns the door at a path of the site (no sub-path, no leading slash), or nil if none is
// there, and the channel if the path is a /c/CHANNEL/ copy. A door sets its own CORS headers and
// answers HEAD itself; the caller guards a local preview and limits the body.
func (d *Doors) Route(path string) (door http.Handler, channel string) { return nil, "" }
