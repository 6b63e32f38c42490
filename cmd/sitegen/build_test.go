package main

import (
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"sitegen/internal/testenv"
)

func TestBuild(t *testing.T) {
	runScripts(t, "build", scriptCommands{"clean": func(ts *testscript.TestScript, _ bool, _ []string) {
		fresh := t.TempDir()
		ts.Check(ts.Exec("sitegen", "build", "--out", fresh))
		if diff := cmp.Diff(readOutput(t, fresh), readOutput(t, ts.MkAbs("public"))); diff != "" {
			ts.Fatalf("public differs from a clean build:\n%s", diff)
		}
	}})
}

func TestSharedCases(t *testing.T) {
	testenv.Program(t, "python3")
	if out, err := exec.Command(testenv.Shared(t, "cases/run"), "sitegen").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
