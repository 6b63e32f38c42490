package site

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/source"
)

// A repository is where the site's folder lies in git, and how its files are seen on the web.
type repository struct {
	tree       *source.Tree
	dir        string // the site's folder, from the root
	top        string // the root, from the site's folder
	view, edit string // what a file's path is appended to; "" if not known
}

func newRepository(in Input) repository {
	r := repository{tree: in.Tree, dir: relative(in.Tree.Root, in.Tree.Dir), top: relative(in.Tree.Dir, in.Tree.Root)}
	address, branch := in.Config.Repo, in.Config.Branch
	if address == "" {
		if address = in.Layout.project.Repo; in.Config.Pos("branch").Line == 0 {
			branch = in.Layout.project.Branch
		}
	}
	view, edit := "/blob", "/edit"
	switch host, _, _ := strings.Cut(address[strings.Index(address, "/")+1:]+"/", "."); {
	case address == "":
		return r
	case strings.Contains(host, "gitlab"):
		view, edit = "/-/blob", "/-/edit"
	case strings.Contains(host, "bitbucket"):
		view, edit = "/src", "/src"
	case strings.Contains(host, "codeberg"), strings.Contains(host, "gitea"), strings.Contains(host, "forgejo"):
		view, edit = "/src/branch", "/_edit"
	}
	r.view = address + view + config.EscapePath(cmp.Or(branch, "HEAD"))
	// Without git, only the owner can say that the site's folder is the root of that repository.
	if branch != "" && (in.Tree.Git || in.Config.Repo != "") {
		r.edit = address + edit + config.EscapePath(branch)
	}
	return r
}

// relative returns the slash-separated way from one folder to a path.
func relative(from, to string) string {
	way, _ := filepath.Rel(from, to)
	return filepath.ToSlash(way)
}

// clean gives a file one name, even where it is named by a way that leaves the site's folder and comes back.
func (r repository) clean(file string) string {
	if !strings.HasPrefix(file, "..") {
		return file
	}
	return relative(r.tree.Dir, filepath.Join(r.tree.Dir, file))
}

func (r repository) editURL(file string) string {
	if r.edit == "" || file == "" {
		return ""
	}
	return r.edit + config.EscapePath(path.Join(r.dir, file))
}

// viewURL returns the web view of a file or folder, or "" if it has none.
func (r repository) viewURL(file string) string {
	if r.view == "" {
		return ""
	}
	if _, _, err := r.tree.Resolve(file); err != nil {
		return ""
	}
	return r.view + config.EscapePath(within(r.dir, file))
}
