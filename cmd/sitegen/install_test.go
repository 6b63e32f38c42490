package main

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sitegen/internal/testenv"
)

// TestInstall makes sitegen from a clone of the last commit, both ways, and uses each elsewhere.
func TestInstall(t *testing.T) {
	t.Parallel()
	git, dir := testenv.Program(t, "git"), t.TempDir()
	clone := filepath.Join(dir, "clone")
	mustRun(t, dir, git, "clone", "-q", "--depth", "1", "--no-tags", "file://"+testenv.Root(), clone)
	mustRun(t, clone, git, "-c", "tag.gpgsign=false", "tag", "v0.99.0")

	mustRun(t, dir, filepath.Join(clone, ".ci", "release"), "archives", runtime.GOOS+"/"+runtime.GOARCH)
	archives := filepath.Join(dir, "archives")
	mustRun(t, archives, "sha256sum", "--check", "checksums.txt")
	mustRun(t, archives, "tar", "-xf", "sitegen_v0.99.0_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")
	if info, err := buildinfo.ReadFile(filepath.Join(archives, "sitegen")); err != nil || !strings.Contains(info.String(), "CGO_ENABLED=0") {
		t.Errorf("the archive's binary is not static: %v", err)
	}
	// With the release's settings, nothing is compiled a second time.
	mustRun(t, clone, "env", "GOBIN="+filepath.Join(dir, "bin"), "CGO_ENABLED=0", "GOFLAGS=-trimpath", "go", "install", "./cmd/sitegen")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	for _, from := range []string{"archives", "bin"} {
		program, site := filepath.Join(dir, from, "sitegen"), t.TempDir()
		if version := mustRun(t, site, program, "--version"); !strings.Contains(version, "v0.99.0") {
			t.Errorf("%s: %s", from, version)
		}
		mustRun(t, site, program, "init")
		mustRun(t, site, program, "build", "--measure")
		addr := freeAddr(t)
		runServer(t, site, addr, program, "serve", "public", "--addr", addr)
		if _, text := (deployment{url: "http://" + addr}).get(t, "/llms-full.txt"); !strings.Contains(text, "200 OK") {
			t.Errorf("%s: the site has no measured answer:\n%s", from, text)
		}
	}
}
