package markdown

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// PathSlug returns the address that Astro gives to a path: each part is spelled as GitHub spells an anchor.
func PathSlug(path string) string {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		parts[i] = githubSlug(part)
	}
	return strings.Join(parts, "/")
}

// githubSlug keeps letters, digits, marks, "_" and "-", in lower case, and makes each space a "-".
func githubSlug(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case unicode.IsLetter(r) || unicode.In(r, unicode.Nd, unicode.Nl, unicode.M, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(text))
}

// slug returns the anchor that the flavor's own tool gives a heading, or "" if that is GitHub's.
func (f Flavor) slug(text string) string {
	join := func(text string, isSeparator func(rune) bool) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), isSeparator), "-")
	}
	switch f {
	case MkDocs:
		return join(githubSlug(without(norm.NFKD.String(text), func(r rune) bool { return r > unicode.MaxASCII })), anyOf("-"))
	case Mintlify:
		return join(without(strings.TrimLeft(text, "_"), anyOf(`?,;!'"()[]{}`)), anyOf(" .-"))
	case VitePress:
		slug := join(without(norm.NFKD.String(text), func(r rune) bool { return r >= 0x300 && r <= 0x36F }), anyOf(" ~`!@#$%^&*()-_+=[]{}|\\;:\"'“”‘’<>,.?/"))
		if slug != "" && slug[0] >= '0' && slug[0] <= '9' {
			return "_" + slug
		}
		return slug
	}
	return ""
}

func anyOf(set string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(set, r) }
}

func without(text string, drop func(rune) bool) string {
	return strings.Join(strings.FieldsFunc(text, drop), "")
}

// Anchor returns the id on the page that a link's fragment, unescaped, means. Besides the id
// itself that is a heading's anchor as MkDocs, VitePress or Mintlify would spell it.
func (d *Document) Anchor(fragment string) (id string, found bool) {
	fragment = norm.NFC.String(fragment)
	if _, found := slices.BinarySearch(d.Anchors, fragment); found || d.Probes != nil && strings.HasPrefix(fragment, "probe-") {
		return fragment, true
	}
	d.spelling.Do(d.spellAnchors)
	id, found = d.spellings[fragment]
	return id, found
}

func (d *Document) spellAnchors() {
	d.spellings = map[string]string{}
	for _, flavor := range []Flavor{Mintlify, MkDocs, VitePress} {
		seen := map[string]int{}
		for _, heading := range append([]Heading{{ID: d.TitleID, Text: d.Title}}, d.Headings...) {
			if slug := flavor.slug(heading.Text); heading.ID != "" && slug != "" {
				d.spellings[flavor.numbered(slug, seen[slug])] = heading.ID
				seen[slug]++
			}
		}
	}
}

// numbered returns the anchor of the nth repeat of a heading.
func (f Flavor) numbered(slug string, n int) string {
	switch {
	case n == 0:
		return slug
	case f == MkDocs:
		return slug + "_" + strconv.Itoa(n)
	case f == Mintlify:
		n++
	}
	return slug + "-" + strconv.Itoa(n)
}
