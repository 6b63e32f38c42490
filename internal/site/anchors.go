package site

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"sitegen/internal/markdown"
)

// An anchorSet holds the ids of a page for the links that miss them at first sight.
type anchorSet struct {
	exact map[string]bool
	loose func() map[string]string // by letters and digits alone
	near  func() *nearIndex
}

func newAnchorSet(doc *markdown.Document) *anchorSet {
	set := &anchorSet{exact: make(map[string]bool, len(doc.Anchors))}
	for _, id := range doc.Anchors {
		set.exact[id] = true
	}
	set.near = sync.OnceValue(func() *nearIndex { return newNearIndex(doc.Anchors) })
	set.loose = sync.OnceValue(func() map[string]string {
		loose := map[string]string{}
		for _, id := range slices.Backward(doc.Anchors) {
			loose[letters(id)] = id
		}
		return loose
	})
	return set
}

// anchor returns the id on the page that a link's fragment means, and whether there is one.
func (a *assembler) anchor(page *Page, fragment string) (string, bool) {
	const quickerToScan = 24
	doc := page.Doc
	if slices.Contains(doc.Anchors[:min(len(doc.Anchors), quickerToScan)], fragment) || fragment == doc.TitleID {
		return fragment, true
	}
	set := page.anchors()
	if set.exact[fragment] {
		return fragment, true
	}
	// GitHub ignores a fragment's case, and has a prefix of its own.
	if id := strings.TrimPrefix(strings.ToLower(normal(fragment)), "user-content-"); set.exact[id] {
		return id, true
	}
	// Every other tool has its own way with the punctuation and accents of a heading.
	if bare := letters(fragment); a.Layout.Flavor != markdown.GitHub && bare != "" && set.loose()[bare] != "" {
		return set.loose()[bare], true
	}
	if strings.EqualFold(strings.TrimPrefix(fragment, "_"), "top") {
		return "top", true
	}
	probe := strings.HasPrefix(fragment, "probe-") && slices.ContainsFunc(doc.Probes, func(p markdown.Probe) bool {
		return strings.Contains(p.Text, strings.TrimPrefix(fragment, "probe-"))
	})
	return fragment, probe
}

func letters(id string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(id))
}
