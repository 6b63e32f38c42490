package site

import (
	"context"
	"path"
	"slices"
	"strings"

	"sitegen/internal/site/gitlog"
	"sitegen/internal/source"
)

// recentChanges is how many changes are kept whole. Of older ones, only each page's last is.
const recentChanges = 1000

// A History is what git knows of the pages.
type History struct{ commits []gitlog.Commit }

// ReadHistory asks git once. Without git or a repository the history is empty.
func ReadHistory(ctx context.Context, tree *source.Tree, layout *Layout) *History {
	if !tree.Git || len(layout.Sources) == 0 {
		return &History{}
	}
	var folders []string
	for _, mount := range layout.mounts() {
		folders = append(folders, path.Join(relative(tree.Root, tree.Dir), mount.Dir))
	}
	commits := gitlog.Read(ctx, tree.Root, folders)
	slices.SortStableFunc(commits, func(c, d gitlog.Commit) int { return d.Time.Compare(c.Time) })
	return &History{commits}
}

// addHistory dates the pages and lists their changes.
func (a *assembler) addHistory() {
	if a.History != nil && len(a.History.commits) > 0 {
		a.addChanges()
	}
	// Backwards, so that a folder's list is dated after the lists that it names.
	for _, page := range slices.Backward(a.site.Pages) {
		if page.Fallback != nil {
			page.Updated = page.Fallback.Updated
		}
		if !page.Listing {
			continue
		}
		for _, link := range page.Links {
			if link.Page != nil && link.Page.Updated.After(page.Updated) {
				page.Updated = link.Page.Updated
			}
		}
	}
}

func (a *assembler) addChanges() {
	pages, assets := make(map[string]*Page, len(a.byFile)), map[string]bool{}
	for _, page := range a.byFile {
		pages[path.Join(a.repo.dir, page.File)] = page
	}
	for _, asset := range a.site.Assets {
		assets[path.Join(a.repo.dir, asset.File)] = true
	}
	records := path.Join(a.repo.dir, a.Layout.Content, "_measured") + "/"
	private := func(file gitlog.File) bool {
		page := pages[file.Name]
		if name, isRecord := strings.CutPrefix(file.Name, records); isRecord {
			page = a.page(strings.TrimSuffix(name, ".json"))
		}
		if page != nil {
			return page.Unlisted()
		}
		return !assets[file.Name]
	}
	changed, born := map[*Page]bool{}, map[*Page]bool{}
	for _, commit := range a.History.commits {
		// A subject may speak of any file in its commit.
		if slices.ContainsFunc(commit.Files, private) {
			commit.Subject = ""
		}
		for _, file := range commit.Files {
			page := pages[file.Name]
			if page == nil || born[page] {
				continue
			}
			// What came before was another page of the same name.
			if born[page] = file.Status == gitlog.Added || file.Status == gitlog.Deleted; file.Status == gitlog.Deleted {
				continue
			}
			change := Change{Time: commit.Time, Page: page, Kind: "updated", Summary: commit.Subject}
			if file.Status == gitlog.Added {
				change.Kind = "added"
			}
			if page.Updated.IsZero() {
				page.Updated = commit.Time
			}
			if !page.Unlisted() && (len(a.site.Changes) < recentChanges || !changed[page]) {
				a.site.Changes, changed[page] = append(a.site.Changes, change), true
			}
		}
	}
}
