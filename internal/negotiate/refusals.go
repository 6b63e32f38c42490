package negotiate

import (
	"encoding/json"
	"fmt"

	"sitegen/internal/mdtext"
)

// NotAcceptable is the body of a 406.
const NotAcceptable = "This page comes as text/html, text/markdown, application/json or text/plain."

// A Suggestion is a page whose address is like one that was not found.
type Suggestion struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

// NotFound returns the body of a 404 in any form but HTML. Root is the home page's address.
func NotFound(form Form, root string, near []Suggestion) []byte {
	if form == JSON {
		body, _ := json.Marshal(struct { // strings cannot fail
			Error       string       `json:"error"`
			Index       string       `json:"index"`
			Suggestions []Suggestion `json:"suggestions"`
		}{"page not found", root + "documents.json", append([]Suggestion{}, near...)})
		return append(body, '\n')
	}
	text := fmt.Appendf(nil, "# Page not found\n\nEvery page is listed in %s and %s.\n",
		mdtext.Link("llms.txt", root+"llms.txt"), mdtext.Link("sitemap.md", root+"sitemap.md"))
	if len(near) > 0 {
		text = append(text, "\nThese have a similar address:\n\n"...)
	}
	for _, page := range near {
		text = fmt.Appendf(text, "- %s\n", mdtext.Link(page.Title, page.URL))
	}
	return text
}
