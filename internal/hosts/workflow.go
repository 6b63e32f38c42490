package hosts

import (
	_ "embed"
	"strconv"
	"strings"
	"text/template"
)

// WorkflowPath is where the workflow goes, from the top of the repository.
const WorkflowPath = ".github/workflows/docs.yml"

//go:embed workflow.yml
var workflow string

// Workflow returns the GitHub workflow that checks, publishes and measures again the site in dir,
// which is slash-separated and relative to the top of the repository.
func Workflow(dir, branch string) string {
	var out strings.Builder
	text := template.Must(template.New("").Delims("<<", ">>").Parse(workflow))
	_ = text.Execute(&out, struct{ Dir, Branch string }{strconv.Quote(dir), strconv.Quote(branch)})
	return out.String()
}
