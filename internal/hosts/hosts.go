// Package hosts writes what a web host needs to serve a site as sitegen does.
package hosts

import (
	"sitegen/internal/diag"
	"sitegen/internal/output"
)

// Prepare adds the files that the plan's host needs, and warns of its limits.
func Prepare(plan *output.Plan) diag.List { return nil }
