package main

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sitegen/internal/testenv"
)

// mayImport is the direction in which data flows. A package also may import its own sub-packages
// and the leaves, which know nothing of sites.
var (
	leaves    = []string{"diag", "source", "config", "mdtext", "memo", "parallel", "version"}
	mayImport = map[string][]string{
		"highlight": nil, "wire": nil, "negotiate": nil, "output": nil,
		"apiref":    {"wire"},
		"markdown":  {"highlight"},
		"measure":   {"wire"},
		"inspect":   {"negotiate"},
		"site":      {"markdown"},
		"search":    {"markdown", "output"},
		"hosts":     {"negotiate", "output"},
		"templates": {"markdown", "site", "output"},
		"twins":     {"markdown", "site", "output", "measure", "negotiate"},
		"agent":     {"markdown", "output", "measure", "negotiate", "search", "twins"},
		"serve":     {"output", "negotiate", "agent"},
	}
	printsOrExits = regexp.MustCompile(`\b(?:os\.(?:Exit|Stdout|Stderr)|fmt\.Print\w*|log\.(?:Print|Fatal)\w*)\b`)
)

func area(importPath string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(importPath, "sitegen/"), "internal/"), "/")
	return name
}

func TestImportsFollowTheFlow(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "sitegen/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := area(paths[0])
		if slices.Contains([]string{"cmd", "build", "bench", "testenv"}, from) {
			continue
		}
		if _, known := mayImport[from]; !known && !slices.Contains(leaves, from) {
			t.Errorf("%s has no place in the flow", paths[0])
		}
		for _, path := range paths[1:] {
			if to := area(path); strings.HasPrefix(path, "sitegen/") && to != from && !slices.Contains(leaves, to) && !slices.Contains(mayImport[from], to) {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}

func TestOnlyTheCommandPrintsOrExits(t *testing.T) {
	for _, dir := range []string{"internal", "measure", "templates", "twins"} {
		for name, text := range readOutput(t, testenv.Root()+"/"+dir) {
			if found := printsOrExits.FindString(text); found != "" && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				t.Errorf("%s/%s uses %s", dir, name, found)
			}
		}
	}
}
