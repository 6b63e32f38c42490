// Package testenv finds what tests need from outside the project.
//
// A test skips where its need is missing, and fails instead under .ci/run, which sets SITEGEN_CI.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// outside marks a test as one that needs something from outside. Those are the slow ones.
func outside(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out browsers, peers and corpora")
	}
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("SITEGEN_CI") != "" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing; .ci/run provides it", what)
}

// Root returns the project's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Shared returns the path of a file or folder in ../shared.
func Shared(t testing.TB, name string) string {
	t.Helper()
	outside(t)
	path := filepath.Join(Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil && os.Getenv("GITHUB_ACTIONS") != "" {
		t.Skip("../shared is not part of the repository")
	} else if err != nil {
		missing(t, "../shared/"+name)
	}
	return path
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	outside(t)
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, "the program "+name)
	}
	return path
}

// Peer returns the path of a program that .ci/tools installed, where the version matters.
func Peer(t testing.TB, name string) string {
	t.Helper()
	return tool(t, "peers/bin/"+name)
}

// NodeModule returns a path within the node_modules that .ci/tools installed, such as ".bin/tsc".
func NodeModule(t testing.TB, name string) string {
	t.Helper()
	return tool(t, "node_modules/"+name)
}

func tool(t testing.TB, name string) string {
	t.Helper()
	outside(t)
	tools := os.Getenv("SITEGEN_TOOLS")
	path := filepath.Join(tools, name)
	if _, err := os.Stat(path); tools == "" || err != nil {
		missing(t, "$SITEGEN_TOOLS/"+name)
	}
	return path
}
