package site

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sitegen/internal/config"
	"sitegen/internal/markdown"
	"sitegen/internal/site/foreign"
)

// awkwardSite returns a small site whose names, slugs, aliases and links get in each other's way.
func awkwardSite(in Input, random *rand.Rand) Input {
	parts := strings.Fields("a a A b index index README _index fr fr en 01-a a.json a.md a.fr sitemap changes 404 é")
	name := func(others ...string) string {
		var picked []string
		for range 1 + random.IntN(3) {
			from := slices.Concat(others, parts)
			picked = append(picked, from[random.IntN(len(from))])
		}
		return strings.Join(picked, "/")
	}
	link := func() string {
		return name("", "..", ".", "%", "#x") + []string{"", ".md", "/", ".html", ".json"}[random.IntN(5)]
	}
	flavors := []markdown.Flavor{markdown.GitHub, markdown.MkDocs, markdown.Docusaurus, markdown.Starlight, markdown.Hugo}
	cfg := *in.Config
	in.Config, in.Sources = &cfg, nil
	in.Layout = &Layout{Content: ".", Flavor: flavors[random.IntN(len(flavors))], files: map[string]Asset{}}
	if random.IntN(2) == 0 {
		cfg.Locales = map[string]config.Locale{"fr": {}, "en": {}}
	}
	for range random.IntN(3) {
		in.Layout.project.Nav = append(in.Layout.project.Nav, config.NavEntry{Label: "x", Children: []config.NavEntry{{Link: link()}, {Folder: name(".")}}})
		in.Layout.project.Redirects = append(in.Layout.project.Redirects, foreign.Redirect{From: link(), To: link()})
		file := name() + ".json"
		in.Layout.files[file] = Asset{Path: file, File: file}
	}
	for range 1 + random.IntN(7) {
		file := name() + ".md"
		settings := []string{"slug: '" + link() + "'", "aliases: ['" + link() + "']", "draft: true", "hidden: true", "", "", ""}
		text := fmt.Sprintf("---\n%s\n---\n[a](%s) ![b](%s)", settings[random.IntN(len(settings))], link(), link())
		doc, _ := in.Parser.Parse(markdown.Input{File: file, Text: []byte(text)})
		if !slices.ContainsFunc(in.Sources, func(s Source) bool { return s.File == file }) {
			in.Sources = append(in.Sources, Source{File: file, Name: file, Doc: doc})
		}
	}
	return in
}

// outputs lists a site's files, then its navigation and links.
func outputs(s *Site) (files, rest []string) {
	for _, page := range s.Pages {
		files = append(files, page.HTMLFile, page.MarkdownFile, page.JSONFile)
		for _, link := range page.Links {
			rest = append(rest, link.Twin)
		}
	}
	for _, asset := range s.Assets {
		files = append(files, asset.Path)
	}
	for _, redirect := range s.Redirects {
		if strings.HasSuffix(redirect.From, "/") {
			redirect.From += "index.html"
		}
		files = append(files, redirect.From)
	}
	for _, locale := range s.Locales {
		files = append(files, locale.Prefix+"sitemap.md")
		eachItem(locale.Nav, nil, func(item, _ *NavItem) { rest = append(rest, item.Title) })
	}
	return append(files, "changes.json"), rest
}

func TestAwkwardSitesAreWholeOrRefused(t *testing.T) {
	empty, built := largeSite(t, 0, 0), 0
	for seed := range uint64(1500) {
		in := awkwardSite(empty, rand.New(rand.NewPCG(seed, 1)))
		s, problems := Assemble(in)
		if problems.Status() != 0 {
			continue
		}
		built++
		files, rest := outputs(s)
		again, _ := Assemble(in)
		if filesAgain, restAgain := outputs(again); !slices.Equal(files, filesAgain) || !slices.Equal(rest, restAgain) {
			t.Errorf("seed %d: two runs differ", seed)
		}
		for i, file := range files {
			if slices.ContainsFunc(files[:i], func(other string) bool {
				return strings.HasPrefix(file+"/", other+"/") || strings.HasPrefix(other, file+"/")
			}) {
				t.Errorf("seed %d: %s is in the way of another of %q", seed, file, files)
			}
		}
		for _, source := range in.Sources {
			published := slices.ContainsFunc(s.Pages, func(p *Page) bool { return p.File == source.File })
			if draft := source.Doc.Meta.Draft; published == draft && (draft || in.Layout.Flavor != markdown.Hugo) {
				t.Errorf("seed %d: %s is published: %t", seed, source.File, published)
			}
		}
		for _, locale := range s.Locales {
			if locale.Home == nil || locale.Home != locale.Pages[0] || locale.Home.Path != locale.Prefix {
				t.Errorf("seed %d: %s does not start with its home page", seed, locale.Lang)
			}
		}
	}
	if built < 500 {
		t.Errorf("only %d sites were built", built)
	}
}
