package hosts

import (
	_ "embed"
	"strconv"
)

// WorkflowPath is where the workflow goes, from the top of the repository.
const WorkflowPath = ".github/workflows/docs.yml"

//go:embed workflow.yml
var workflow string

// Workflow returns the GitHub workflow that checks, publishes and measures again the site in dir,
// which is slash-separated and relative to the top of the repository.
func Workflow(dir, branch string) string {
	return fill(workflow, struct{ Dir, Branch string }{strconv.Quote(dir), strconv.Quote(branch)})
}
