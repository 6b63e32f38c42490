package hosts

import (
	"encoding/json"

	"sitegen/internal/mdtext"
)

// refusals returns the bodies of a 404 in each form but HTML, and of a 406, by file name.
func (s *site) refusals() map[string]string {
	markdown := "# Not found\n\nThere is no page at this address. Every page is listed in " + mdtext.Link("llms.txt", s.Root+"llms.txt") + ".\n"
	data, _ := json.Marshal(map[string]string{"error": "page not found", "index": s.Root + "documents.json"})
	return map[string]string{
		"404.md": markdown, "404.txt": markdown, "404.json": string(data) + "\n",
		"406.txt": "This page comes as text/html, text/markdown, application/json or text/plain.\n",
	}
}
