package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sitegen/internal/testenv"
)

func TestManualPassesTheScorecards(t *testing.T) {
	t.Parallel()
	node, dir := testenv.Peer(t, "node"), t.TempDir()
	// Both want dates, which a copy with one commit has wherever the tests run.
	for _, name := range []string{"content", "sitegen.toml"} {
		mustRun(t, testenv.Root(), "cp", "-R", name, dir)
	}
	commitAll(t, dir)
	addr := freeAddr(t)
	runServer(t, dir, addr, "sitegen", "serve", "--measure", "--addr", addr, "--log", "off")
	score := func(report any, tool string, args ...string) {
		command := exec.Command(node, append([]string{testenv.NodeModule(t, ".bin/"+tool)}, args...)...)
		// A file, because Node may end before it has filled a pipe.
		out, err := os.Create(filepath.Join(t.TempDir(), "report.json"))
		if err != nil {
			t.Fatal(err)
		}
		defer out.Close()
		command.Env, command.Stdout = offlineEnv(dir), out
		ended := command.Run() // a failed check is in the report too
		text, _ := os.ReadFile(out.Name())
		if err := json.Unmarshal(text, report); err != nil {
			t.Fatalf("%s: %v, %v: %.500s", tool, ended, err, text)
		}
	}

	var afdocs struct {
		Scoring struct{ Overall int }
		Results []struct{ ID, Status, Message string }
	}
	score(&afdocs, "afdocs", "check", "http://"+addr, "--format", "json", "--score", "--sampling", "deterministic", "--request-delay", "0", "--quiet")
	for _, check := range afdocs.Results {
		if check.Status != "pass" && check.Status != "skip" {
			t.Errorf("afdocs: %s: %s", check.ID, check.Message)
		}
	}

	var readability struct {
		Score      int
		Categories map[string]struct {
			Checks []struct {
				Name, Detail    string
				Passed, Skipped bool
			}
		}
	}
	score(&readability, "agent-readability", "audit", "http://"+addr, "--json")
	var failed []string
	for _, category := range readability.Categories {
		for _, check := range category.Checks {
			if !check.Passed && !check.Skipped {
				failed = append(failed, check.Name+": "+check.Detail)
			}
		}
	}
	if afdocs.Scoring.Overall != 100 || readability.Score < 95 {
		t.Errorf("afdocs gives %d and agent-readability %d\n%s", afdocs.Scoring.Overall, readability.Score, strings.Join(failed, "\n"))
	}
}
