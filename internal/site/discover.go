package site

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sitegen/internal/config"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/site/foreign"
	"sitegen/internal/site/naming"
	"sitegen/internal/source"
)

// A Layout is what a look at the site's folder finds, before any page is read.
type Layout struct {
	Content string // the folder of the pages, relative to the site's
	Flavor  markdown.Flavor
	Sources []Source

	project    foreign.Project
	static     map[string]Asset            // by path
	files      map[string]Asset            // the other files among the pages, which a link publishes
	categories map[string]foreign.Category // by folder among the pages
	linked     map[string]string           // the real name of each file that was found through a symlink
}

// Snippets returns the folders that another tool's config lets includes start from.
func (l *Layout) Snippets() []string { return l.project.Snippets }

// A Source is a page on its way into the site.
type Source struct {
	File, Name string // as in Page
	Doc        *markdown.Document
}

// Discover finds the pages. The absolute folder out, and any that built reports, is never entered.
func Discover(tree *source.Tree, cfg *config.Config, out string, built func(dir string) bool) (*Layout, diag.List) {
	project, problems := foreign.Detect(tree, cfg.Content)
	if _, err := tree.ReadDir(project.Content); err != nil {
		return nil, append(problems, unreadable(cfg, project.Content, err))
	}
	if resolved, err := filepath.EvalSymlinks(out); out != "" && err == nil {
		out = resolved
	}
	w := &walker{tree: tree, problems: problems, linked: map[string]string{}, output: func(dir string) bool { return dir == out || built(dir) }}
	l := &Layout{
		Content: project.Content, Flavor: project.Flavor, project: *project, linked: w.linked,
		static: map[string]Asset{}, files: map[string]Asset{}, categories: map[string]foreign.Category{},
	}
	static := slices.Compact(append([]string{"static"}, project.Static...))
	l.findStatic(w, static)
	apart := append([]string{"templates"}, static...)
	for _, mount := range project.Mounts {
		apart = append(apart, mount.Dir)
	}
	for _, mount := range l.mounts() {
		l.findPages(w, mount, apart)
	}
	if l.Flavor == markdown.Docusaurus && project.Bases == nil {
		l.project.Bases = []string{"docs"}
	}
	// That tool's navigation may show only some of the operations, so publishing the spec is the owner's choice.
	if project.Spec.File != "" && len(cfg.OpenAPI) == 0 {
		w.problems.Add(diag.New(diag.Warning, project.Spec, "the reference for this spec is not built").
			WithHint("to publish all of it, name it under [[openapi]] in sitegen.toml"))
	}
	if len(l.Sources) == 0 && len(cfg.OpenAPI) == 0 {
		w.problems.Add(diag.Wrong("pages are .md or .mdx files; sitegen init starts a site",
			"no page in %s", filepath.Join(tree.Dir, l.Content)))
	}
	return l, w.problems
}

// unreadable words the problem of a folder of pages that the config, or another tool's, names.
func unreadable(cfg *config.Config, content string, err error) diag.Problem {
	problem := diag.New(diag.Mistake, cfg.Pos("content"), "cannot read the folder of the pages, %s: %v", content, err)
	if cfg.Content == "" {
		problem.Pos, problem.Hint = diag.Pos{}, "another tool's config leads there; name the right one as content in sitegen.toml"
	}
	if errors.Is(err, source.ErrOutside) {
		problem.Hint = "give sitegen a folder that holds both the config and the pages"
	}
	return problem
}

func (l *Layout) mounts() []foreign.Mount {
	return append([]foreign.Mount{{Dir: l.Content}}, l.project.Mounts...)
}

// findStatic lists the files that are published as they are. Of two with one path, the first folder's counts.
func (l *Layout) findStatic(w *walker, folders []string) {
	forHosts := []string{".well-known", ".nojekyll", ".htaccess", ".domains", ".assetsignore"}
	for _, folder := range folders {
		if resolved, info, err := w.tree.Resolve(folder); err != nil || !info.IsDir() || folder == l.Content || w.output(resolved) {
			continue
		}
		w.walk(folder, func(file string, _ bool) bool {
			name := path.Base(file)
			return name[0] != '.' || slices.Contains(forHosts, name)
		}, func(file, name string) {
			l.static[normal(name)] = cmp.Or(l.static[normal(name)], Asset{Path: name, File: file})
		})
	}
}

// findPages lists a folder's pages, and the other files that they may link to.
func (l *Layout) findPages(w *walker, mount foreign.Mount, apart []string) {
	w.walk(mount.Dir, func(file string, folder bool) bool {
		name := path.Base(file)
		if folder {
			return name[0] != '.' && name[0] != '_' && name != "node_modules" && !slices.Contains(apart, file)
		}
		return name[0] != '.' && name[0] != '_' && name != config.FileName ||
			naming.IsPage(name) && strings.EqualFold(stem(name), "_index") || foreign.IsCategory(name)
	}, func(file, name string) {
		switch {
		case l.project.Exclude.Match(name):
		case naming.IsPage(name):
			l.Sources = append(l.Sources, Source{File: file, Name: mount.Prefix + name})
		case foreign.IsCategory(path.Base(name)):
			category, problems := foreign.ReadCategory(w.tree, file)
			l.categories[normal(parent(mount.Prefix+name))] = category
			l.Flavor = cmp.Or(l.Flavor, category.Flavor)
			w.problems.Add(problems...)
		default:
			l.files[normal(file)] = Asset{Path: normal(mount.Prefix + name), File: file}
		}
	})
}

// dropSymlinksTo forgets the files that lead to any of the real names.
func (l *Layout) dropSymlinksTo(targets map[string]bool) {
	for _, assets := range []map[string]Asset{l.static, l.files} {
		maps.DeleteFunc(assets, func(_ string, asset Asset) bool { return targets[l.linked[asset.File]] })
	}
}

// maxLinkedFolders bounds the symlinks on one path, so that they cannot multiply the pages without end.
const maxLinkedFolders = 2

// A walker visits the files of folders in order, through the symlinks that stay in the repository.
type walker struct {
	tree     *source.Tree
	output   func(dir string) bool
	linked   map[string]string
	problems diag.List
}

// walk calls found with each file that is wanted, and with its name within top.
func (w *walker) walk(top string, wanted func(file string, folder bool) bool, found func(file, name string)) {
	var enter func(dir, prefix string, above []string, links int)
	enter = func(dir, prefix string, above []string, links int) {
		resolved, _, _ := w.tree.Resolve(dir)
		if dir != top && (w.output(resolved) || slices.Contains(above, resolved)) {
			return
		}
		entries, err := w.tree.ReadDir(dir)
		if err != nil {
			w.problems.Add(diag.New(diag.Mistake, diag.Pos{File: dir}, "cannot be read: %v", err))
		}
		if dir != top && slices.ContainsFunc(entries, marksInstalled) {
			return
		}
		for _, entry := range entries {
			file, mode, links := path.Join(dir, entry.Name()), entry.Type(), links
			if mode&fs.ModeSymlink != 0 && wanted(file, false) {
				mode, links = w.follow(file), links+1
			}
			switch {
			case !wanted(file, mode.IsDir()):
			case mode.IsDir() && links <= maxLinkedFolders:
				enter(file, prefix+entry.Name()+"/", append(above, resolved), links)
			case mode.IsRegular():
				if links > 0 {
					w.linked[file] = w.tree.RealName(file)
				}
				found(file, prefix+entry.Name())
			}
		}
	}
	enter(top, "", nil, 0)
}

// follow returns the mode of what a symlink leads to.
func (w *walker) follow(link string) fs.FileMode {
	_, info, err := w.tree.Resolve(link)
	if err == nil {
		return info.Mode()
	}
	if naming.IsPage(link) || !errors.Is(err, fs.ErrNotExist) {
		w.problems.Add(diag.New(diag.Flaw, diag.Pos{File: link}, "this symlink is not followed: %v", err))
	}
	return fs.ModeSymlink
}

// marksInstalled reports whether an entry marks its folder as a Python environment or a tool's cache.
func marksInstalled(entry fs.DirEntry) bool {
	return entry.Name() == "pyvenv.cfg" || entry.Name() == "CACHEDIR.TAG"
}
