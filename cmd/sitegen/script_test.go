package main

import (
	"errors"
	"flag"
	"maps"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden files in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sitegen": main})
}

type scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string)

// runScripts runs the scripts in testdata/AREA, with the area's own commands beside "status".
func runScripts(t *testing.T, area string, commands scriptCommands) {
	all := scriptCommands{"status": statusCommand}
	maps.Copy(all, commands)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", area), Cmds: all, UpdateScripts: *update, RequireExplicitExec: true,
	})
}

// statusCommand is "status N PROGRAM ARG…": it runs the program and expects that exit status.
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
