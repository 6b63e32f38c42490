package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"go.yaml.in/yaml/v3"

	"sitegen/internal/hosts"
	"sitegen/internal/testenv"
)

// TestWorkflowFollowsAService runs the commands of the workflow that init writes, as a runner would.
func TestWorkflowFollowsAService(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	testenv.Program(t, "bash")
	var status atomic.Int32
	status.Store(http.StatusOK)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	defer service.Close()
	origin, work, temp := t.TempDir(), t.TempDir(), t.TempDir()
	pages := httptest.NewServer(http.StripPrefix("/repo", http.FileServer(http.Dir(filepath.Join(temp, "site")))))
	defer pages.Close()

	mustRun(t, origin, "git", "init", "-q")
	mustRun(t, origin, "sitegen", "init", "docs")
	saveFile(t, origin, "docs/content/health.md", "# Health\n\n```sh measure\ncurl -s "+service.URL+"/health\n```\n")
	mustRun(t, origin, "sitegen", "measure", "docs")
	commitAll(t, origin)
	mustRun(t, origin, "git", "config", "receive.denyCurrentBranch", "updateInstead")
	mustRun(t, work, "git", "clone", "-q", origin, ".")

	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	text, _ := os.ReadFile(filepath.Join(work, hosts.WorkflowPath))
	if err := yaml.Unmarshal(text, &workflow); err != nil {
		t.Fatal(err)
	}
	expect := func(job string, passes bool) {
		t.Helper()
		var out []byte
		var err error
		for _, step := range workflow.Jobs[job].Steps {
			command := exec.Command("bash", "-eo", "pipefail", "-c", step.Run)
			command.Dir, command.Env = work, append(offlineEnv(temp), "SITE_DIR="+workflow.Env["SITE_DIR"],
				"URL="+pages.URL+"/repo", "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"))
			if out, err = command.CombinedOutput(); err != nil {
				break
			}
		}
		if passes != (err == nil) {
			t.Fatalf("%s: %v\n%s", job, err, out)
		}
	}

	expect("check", true)
	status.Store(http.StatusTeapot)
	expect("check", false)
	expect("drift", false)
	expect("deploy", true)
	if pushed := mustRun(t, origin, "git", "show", "--stat", "--format=%s"); !strings.Contains(pushed, "health.json") || !strings.Contains(pushed, "1 file changed") {
		t.Errorf("the last commit is not the changed record alone:\n%s", pushed)
	}
	expect("drift", true)
}
