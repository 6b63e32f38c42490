package sitecheck

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sitegen/internal/inspect"
)

const (
	maxIndex     = 50_000 // characters that a fetcher reads of an llms.txt
	mostParts    = 200    // of llms.txt and of sitemap.xml, together
	publishFix   = "publish the whole output folder of one build"
	mediaTypeFix = "have the host send %s as %s; sitegen build --host writes the rules"
)

// A survey is what the indexes name.
type survey struct {
	pages []string
	links []link
	doors []door
	seen  map[string]bool
	parts int
}

type link struct{ url, from string }

type door struct{ name, url string }

// checkIndexes reads each index. One that is missing is a fault only if the site names it.
func (in *inspection) checkIndexes(home *answer) *survey {
	found := &survey{pages: []string{in.root}, seen: map[string]bool{in.root: true}}
	named := string(home.body)
	for _, name := range []string{"llms.txt", "robots.txt", "sitemap.xml", "sitemap.md", "llms-full.txt", "documents.json", "changes.json", "changes.xml", "openapi.json"} {
		index := in.fetch(http.MethodGet, in.root+name, anything)
		found.seen[in.root+name] = true
		missing := index.absent() || index.status == http.StatusForbidden || index.ok() && index.isHTML()
		if missing && name != "llms.txt" && !in.names(named, name) {
			continue
		}
		in.readIndex(found, index)
		if name == "llms.txt" && index.ok() {
			in.llms = string(index.body)
			in.negotiates = in.negotiates || strings.Contains(in.llms, "`Accept: text/markdown`")
		}
		if name == "llms.txt" || name == "robots.txt" {
			named += string(index.body)
		}
	}
	for _, match := range regexp.MustCompile("(?m)^- (.+?): `(/[^`]*|https?://[^`]+)`").FindAllStringSubmatch(in.llms, -1) {
		if to := home.resolve(match[2]); !found.seen[in.own(to)] || in.own(to) == "" {
			found.doors = append(found.doors, door{match[1], to})
		}
	}
	if len(found.pages) == 1 { // with no sitemap, the pages are behind the twins
		for _, l := range found.links {
			stem, ok := strings.CutSuffix(l.url, ".md")
			if ok && stem != in.root+"index" && !slices.ContainsFunc(found.doors, func(d door) bool { return in.own(d.url) == stem }) {
				found.pages = append(found.pages, strings.TrimSuffix(stem, "/index"))
			}
		}
	}
	return found
}

// names reports whether text holds the address of a file at the site's root.
func (in *inspection) names(text, file string) bool {
	rooted := strings.TrimPrefix(in.built, strings.TrimSuffix(originOf(in.built), "/")) + file
	return strings.Contains(text, in.built+file) || strings.Contains(text, `"`+rooted) || strings.Contains(text, "`"+rooted)
}

// readIndex checks one index and gathers its links, going on into the indexes that it lists.
func (in *inspection) readIndex(found *survey, index *answer) {
	if !in.checkFile(indexes, index, "the index") {
		return
	}
	listed, err := linksIn(index)
	in.expect(indexes, err == nil || len(index.body) == maxBody, index.url, fmt.Sprintf("the index cannot be read: %v", err), publishFix)
	if size := utf8.RuneCount(index.body); path.Base(index.url) == "llms.txt" {
		in.expect(indexes, size <= maxIndex, index.url, fmt.Sprintf("it has %d characters, and fetchers stop at %d", size, maxIndex),
			"split it into one for each section, as sitegen does with the one it writes")
	}
	for _, to := range listed {
		if to = in.own(index.resolve(to)); to == "" || found.seen[to] {
			continue
		}
		found.seen[to] = true
		isSitemap := path.Ext(index.url) == ".xml"
		if (path.Base(to) == "llms.txt" || isSitemap && path.Ext(to) == ".xml") && found.parts < mostParts {
			found.parts++
			in.readIndex(found, in.fetch(http.MethodGet, to, anything))
			continue
		}
		found.links = append(found.links, link{to, path.Base(index.url)})
		if isSitemap {
			found.pages = append(found.pages, to)
		}
	}
}

// linksIn returns the addresses that an index lists, or what is wrong with its form.
func linksIn(index *answer) (listed []string, err error) {
	switch name := path.Base(index.url); {
	case name == "llms.txt", name == "sitemap.md":
		for _, match := range regexp.MustCompile(`(?m)^\s*[-*] \[(?:\\.|[^\]\\])*\]\(([^)\s]+)`).FindAllSubmatch(index.body, -1) {
			listed = append(listed, html.UnescapeString(string(match[1])))
		}
		if !strings.HasPrefix(strings.TrimLeft(string(index.body), "\uFEFF\r\n "), "# ") && name == "llms.txt" {
			err = errors.New("it does not start with a title")
		}
	case name == "documents.json":
		var list struct {
			Documents []struct {
				Twins struct{ Markdown, JSON string }
			}
		}
		err = json.Unmarshal(index.body, &list)
		for _, document := range list.Documents {
			listed = append(listed, document.Twins.Markdown, document.Twins.JSON)
		}
	case path.Ext(name) == ".json":
		err = json.Unmarshal(index.body, &struct{}{})
	case path.Ext(name) == ".xml":
		var sitemap struct {
			Pages []string `xml:"url>loc"`
			Parts []string `xml:"sitemap>loc"`
		}
		err = xml.Unmarshal(index.body, &sitemap)
		for _, loc := range slices.Concat(sitemap.Pages, sitemap.Parts) {
			listed = append(listed, strings.TrimSpace(loc))
		}
	}
	return listed, err
}

// checkFile checks that a file is there, and then that its media type suits its name.
func (in *inspection) checkFile(check string, file *answer, what string) bool {
	extension := path.Ext(file.url)
	want := map[string][]string{
		".md": {markdownType, plainType}, ".txt": {plainType, markdownType}, ".json": {jsonType, "application/openapi+json"},
		".xml": {"application/xml", "text/xml", "application/atom+xml"},
	}[extension]
	if !in.expect(check, file.ok(), file.url, what+" "+file.String(), publishFix) ||
		!in.expect(check, want == nil || !file.isHTML(), file.url, what+" is an HTML page",
			"publish the file, and turn off the host's fallback to index.html") {
		return false
	}
	if want != nil {
		in.expect(mediaTypes, file.is(want...), file.url, what+" "+file.String(), fmt.Sprintf(mediaTypeFix, extension, want[0]))
	}
	return true
}

func (in *inspection) checkLink(l link) {
	in.checkFile(links, in.fetch(http.MethodGet, l.url, anything), "the link in "+l.from)
}

// checkDoor asks a door that llms.txt names. One that wants a key or another method has answered.
func (in *inspection) checkDoor(d door) {
	fix := "start the service, or correct its entry under [[doors]]"
	own := in.own(d.url)
	if own != "" {
		d.url, fix = own, "have sitegen serve answer it, or build with the --host that really serves the site"
	}
	if strings.EqualFold(d.name, "mcp") || path.Base(d.url) == "mcp" {
		report := inspect.MCP(in.ctx, in.client, d.url)
		speaks := slices.Contains([]inspect.Transport{inspect.StreamableHTTP, inspect.HTTPSSE, inspect.AuthRequired}, report.Transport)
		in.expect(doors, speaks, d.url, fmt.Sprintf("the door %s is %s", d.name, report.Transport), fix)
		return
	}
	a := in.fetch(http.MethodGet, d.url, anything)
	fallback := own != "" && in.answersAll && a.isHTML()
	in.expect(doors, a.err == nil && !a.absent() && a.status < 500 && !fallback, d.url, "the door "+d.name+" "+a.String(), fix)
}
