package markdown

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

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

// slug returns the anchor that the flavor's own tool gives a heading.
func (f Flavor) slug(text string) string {
	isSeparator := func(r rune) bool { return r == '-' || r == ' ' }
	switch f {
	case MkDocs:
		text = githubSlug(strings.Map(func(r rune) rune { return keepIf(r, r < unicode.MaxASCII) }, norm.NFKD.String(text)))
	case VitePress, Mintlify:
		text = strings.Map(func(r rune) rune { return keepIf(r, !unicode.Is(unicode.Mn, r)) }, strings.ToLower(norm.NFKD.String(text)))
		isSeparator = func(r rune) bool {
			if f == Mintlify {
				return r == ' ' || r == '.' || r == '-'
			}
			return r < unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) || strings.ContainsRune("“”‘’", r)
		}
		if f == Mintlify {
			text = strings.Map(func(r rune) rune { return keepIf(r, !strings.ContainsRune(`?,;:!'"()[]{}`, r)) }, strings.TrimLeft(text, "_"))
		} else if text != "" && text[0] >= '0' && text[0] <= '9' {
			return "_" + strings.Join(strings.FieldsFunc(text, isSeparator), "-")
		}
	default:
		return ""
	}
	return strings.Join(strings.FieldsFunc(text, isSeparator), "-")
}

func keepIf(r rune, keep bool) rune {
	if keep {
		return r
	}
	return -1
}

// Anchor returns the id on the page that a link's fragment, unescaped, means. Besides the id
// itself that is a heading's anchor as MkDocs, VitePress or Mintlify would spell it.
func (d *Document) Anchor(fragment string) (id string, found bool) {
	if fragment = norm.NFC.String(fragment); slices.Contains(d.Anchors, fragment) || d.Probes != nil && strings.HasPrefix(fragment, "probe-") {
		return fragment, true
	}
	headings := append([]Heading{{ID: d.TitleID, Text: d.Title}}, d.Headings...)
	for _, flavor := range []Flavor{VitePress, MkDocs, Mintlify} {
		seen := map[string]int{}
		for _, heading := range headings {
			if heading.ID == "" {
				continue
			}
			slug := flavor.slug(heading.Text)
			n := seen[slug]
			seen[slug]++
			if n == 0 && slug == fragment || n > 0 && flavor.numbered(slug, n) == fragment {
				return heading.ID, true
			}
		}
	}
	return "", false
}

// numbered returns the anchor of the nth repeat of a heading.
func (f Flavor) numbered(slug string, n int) string {
	switch f {
	case MkDocs:
		return slug + "_" + strconv.Itoa(n)
	case Mintlify:
		n++
	}
	return slug + "-" + strconv.Itoa(n)
}
