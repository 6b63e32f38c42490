package main

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"sitegen/internal/build"
	"sitegen/internal/config"
	"sitegen/internal/hosts"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/internal/source"
	"sitegen/measure"
)

//go:embed starter
var starter embed.FS

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a site",
		Long: `Start a site in DIR: a config, three pages with a measured table, and a workflow that publishes it.
Nothing is overwritten, and a folder that has pages already gets no more.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return initSite(command.Context(), dirArg(args)) },
	}
}

// A starterFile is a file to create, named from the site's folder.
type starterFile struct {
	name string
	text []byte
}

func initSite(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	tree, err := source.Open(dir)
	if err != nil {
		return err
	}
	console := newConsole(dir)
	cfg, problems := config.Load(tree, config.Flags{})
	if err := console.report(problems); err != nil {
		return err
	}
	content := starterFolder(tree, cfg)
	for _, file := range starterFiles(ctx, tree, content) {
		name := filepath.Join(dir, file.name)
		switch err := createFile(filepath.Join(tree.Dir, file.name), file.text); {
		case errors.Is(err, fs.ErrExist):
			fmt.Println("kept", name)
		case err != nil:
			return err
		default:
			fmt.Println("created", name)
		}
	}
	if content != "" {
		if err := recordStarter(ctx, console, dir); err != nil {
			return err
		}
		fmt.Println("measured", filepath.Join(dir, content, "measured.md"))
	}
	quoted, err := syntax.Quote(dir, syntax.LangBash)
	fmt.Println("\nPreview the site with: sitegen serve --watch", quoted)
	return err
}

// recordStarter measures the starter's probes, which ask only the site itself, so that a plain build works at once.
func recordStarter(ctx context.Context, console *console, dir string) error {
	settings, err := new(measureFlags).settings(measure.Record)
	if err != nil {
		return err
	}
	return console.report(build.New(build.Options{Dir: dir, Measuring: settings}).Run(ctx).Problems)
}

// starterFolder returns the folder for the starter's pages, or "" if they would hide the site's own
// pages or mix with them. A README and its like at the top of a repository are not yet a site.
func starterFolder(tree *source.Tree, cfg *config.Config) string {
	layout, _ := site.Discover(tree, cfg, "", output.IsBuilt)
	switch {
	case len(cfg.OpenAPI) > 0:
		return ""
	case layout == nil || len(layout.Sources) == 0:
		return cmp.Or(cfg.Content, "content")
	case layout.Content == "." && cfg.Content == "" && !tree.IsFile("index.md"):
		return "content"
	}
	return ""
}

// starterFiles returns the config, the workflow and, for a content folder, the pages and a .gitignore.
func starterFiles(ctx context.Context, tree *source.Tree, content string) []starterFile {
	settings, _ := starter.ReadFile("starter/" + config.FileName)
	if content == "" {
		// The title and the description then come from the site's own pages.
		settings = append([]byte("# "), strings.Replace(string(settings), "\n", "\n# ", 1)...)
	}
	files := []starterFile{{config.FileName, settings}}
	if content != "" {
		pages, _ := fs.Glob(starter, "starter/content/*")
		for _, name := range pages {
			text, _ := starter.ReadFile(name)
			files = append(files, starterFile{path.Join(content, path.Base(name)), text})
		}
	}
	// A public folder that is there already may be another tool's, and tracked.
	if content != "" && !tree.IsDir("public") {
		files = append(files, starterFile{".gitignore", []byte("/public/\n")})
	}
	// GitHub reads workflows only at the top of a repository.
	down, _ := filepath.Rel(tree.Root, tree.Dir)
	up, _ := filepath.Rel(tree.Dir, tree.Root)
	workflow := hosts.Workflow(filepath.ToSlash(down), defaultBranch(ctx, tree))
	return append(files, starterFile{filepath.Join(up, hosts.WorkflowPath), []byte(workflow)})
}

// defaultBranch returns the branch to publish: the remote's default, else the current one.
func defaultBranch(ctx context.Context, tree *source.Tree) string {
	for _, ref := range []string{"refs/remotes/origin/HEAD", "HEAD"} {
		if name, err := exec.CommandContext(ctx, "git", "-C", tree.Dir, "symbolic-ref", "--short", ref).Output(); err == nil {
			return strings.TrimPrefix(strings.TrimSpace(string(name)), "origin/")
		}
	}
	return "main"
}

// createFile writes a new file. It fails with fs.ErrExist if anything has that name, a symlink too.
func createFile(name string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
