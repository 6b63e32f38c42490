package build

import (
	"encoding/json"
	"io"
	"strconv"

	"github.com/zeebo/xxh3"

	"sitegen/internal/site"
	"sitegen/internal/version"
	"sitegen/measure"
)

// pageKey stands for all that a page's own content depends on, so that a later build can skip it.
func pageKey(page *site.Page, shown measure.Shown, htmlSlots, twinSlots []string) string {
	var hash xxh3.Hasher
	add := func(texts ...string) {
		for _, text := range texts {
			_, _ = io.WriteString(&hash, text)
			_, _ = io.WriteString(&hash, "\x00")
		}
	}
	add(version.Fingerprint(), page.Doc.Hash, page.Path, page.MarkdownFile, page.JSONFile, page.Title, page.Description,
		page.Updated.String(), page.EditURL, page.Locale.Lang, strconv.FormatBool(page.Fallback != nil))
	for _, link := range page.Links {
		add(link.Href, link.Twin)
	}
	add(htmlSlots...)
	add(twinSlots...)
	if page.Fields != nil || shown.HTML != nil || shown.Values != nil {
		_ = json.NewEncoder(&hash).Encode([]any{page.Fields, shown}) // plain values cannot fail to encode
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}
