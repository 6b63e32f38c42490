package hosts

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sitegen/internal/testenv"
)

func TestWorkflowsPassActionlint(t *testing.T) {
	own, _ := filepath.Glob(filepath.Join(testenv.Root(), ".github", "workflows", "*.yml"))
	if len(own) == 0 {
		t.Fatal("the project has no workflow")
	}
	for _, files := range [][]string{own, {"-"}} {
		lint := exec.Command(testenv.Peer(t, "actionlint"), files...)
		lint.Stdin = strings.NewReader(Workflow(`docs: "new" #1`, "release/1.x"))
		if out, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
}
