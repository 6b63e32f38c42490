package twins

import (
	"io"
	"strconv"

	"sitegen/internal/mdtext"
	"sitegen/internal/output"
	"sitegen/internal/site"
)

// fullFile returns a language's llms-full.txt, which is written a page at a time.
// Labels of links and footnotes hold for a whole file, so each page's take its number.
func fullFile(s *site.Site, locale *site.Locale, pages []Page) output.File {
	top := banner(s)
	return output.File{Path: locale.Prefix + "llms-full.txt", Key: keyOf(pages, s.Origin, s.Base, top), Write: func(w io.Writer) error {
		err := writeText(w, top)
		for i := 0; i < len(pages) && err == nil; i++ {
			p := pages[i]
			err = writeText(w, "\n---\n\n# "+mdtext.Escape(p.Title)+"\n\nSource: "+address(s, p.Path)+"\n\n", p.Body().WithPrefix("p"+strconv.Itoa(i+1)+"-"))
		}
		return err
	}}
}
