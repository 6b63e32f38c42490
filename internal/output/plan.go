// Package output takes the files of a site to a folder, safely, or holds them for a server.
//
// A build renders what changed into OUT/.sitegen/stage, and touches nothing else until all of it
// is there. One rename then publishes the new manifest as pending.json, and from that moment the
// build counts as done: old files are removed, the stage is moved into place, and pending.json
// becomes manifest.json. Whoever finds a pending manifest can finish those steps or read around
// them, so a failed build leaves the last site whole and a killed one is mended by the next.
package output

import (
	"io"

	"sitegen/internal/config"
)

// A Plan is a whole site, not yet rendered. Its functions are safe to call at once and repeatedly.
type Plan struct {
	Index   Index
	Files   []File
	Batches []Batch
}

// A File is one file of a site.
type File struct {
	Path string // slash-separated, unescaped, relative to the site's root
	// Key stands for all that the bytes depend on. A file whose key is the manifest's is not
	// rendered again. With "" it is always rendered, and written only if it differs.
	Key     string
	Private bool // for the host, not for readers: written but never served
	Write   func(io.Writer) error
}

// A Batch is a folder of files whose names are known only once the work is done.
type Batch struct {
	Dir   string // ends in a slash
	Key   string // as in File
	Files func() ([]File, error)
}

// An Index is what a server has to know of a site besides its files. The manifest keeps it.
type Index struct {
	Title       string      `json:"title"`
	Description string      `json:"description"`
	URL         string      `json:"url"`
	Host        config.Host `json:"host"`
	MCP         config.MCP  `json:"mcp"`
	Pages       []Page      `json:"pages"` // in navigation order
	Redirects   []Redirect  `json:"redirects,omitempty"`
}

// A Page is a page's path and the paths of its three forms.
type Page struct {
	Path        string `json:"path"` // "" or "guide/setup/"
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Lang        string `json:"lang"`
	HTML        string `json:"html"`
	Markdown    string `json:"markdown"`
	JSON        string `json:"json"`
	Unlisted    bool   `json:"unlisted,omitempty"` // served, but never listed or suggested
}

// Listed yields the pages that may be named to someone who has not asked for them.
func (x Index) Listed(yield func(*Page) bool) {
	for i := range x.Pages {
		if !x.Pages[i].Unlisted && !yield(&x.Pages[i]) {
			return
		}
	}
}

// A Redirect leads from an old page path to escaped addresses of the three forms.
type Redirect struct {
	From     string `json:"from"`
	HTML     string `json:"html"`
	Markdown string `json:"markdown"`
	JSON     string `json:"json"`
}
