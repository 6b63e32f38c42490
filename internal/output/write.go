package output

import (
	"context"

	"sitegen/internal/diag"
)

// A Summary counts what a build did to the folder.
type Summary struct{ Written, Unchanged, Removed int }

// Write renders the plan into dir, side by side. Progress may be nil.
func Write(ctx context.Context, dir string, plan Plan, progress func(done, total int)) (Summary, diag.List) {
	return Summary{}, nil
}

// IsBuilt reports whether dir is the output of a build.
func IsBuilt(dir string) bool { return false }

// DefaultDir returns where the site in dir is built to.
func DefaultDir(dir string) string { return dir + "/public" }
