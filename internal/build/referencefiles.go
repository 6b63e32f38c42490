package build

import (
	"cmp"
	"encoding/json"
	"io"
	"path"
	"slices"

	"sitegen/internal/apiref"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
	"sitegen/internal/site"
	"sitegen/measure"
)

func (l *loadedSpec) bundlePath() string { return path.Join(l.folder, apiref.SpecFile) }

// paths names the files that the reference's pages may link to.
func (ref *reference) paths() (paths []string) {
	for _, loaded := range ref.specs {
		paths = append(paths, loaded.bundlePath(), negotiate.APICatalog)
	}
	return paths
}

// doors returns the published specs, for llms.txt. One at the root takes the place of the site's own.
func (ref *reference) doors(s *site.Site) (doors []site.Door) {
	for _, loaded := range ref.specs {
		door := site.Door{Name: loaded.bundlePath(), URL: s.URL(loaded.bundlePath()), Description: loaded.Title + ", described in OpenAPI."}
		if i := slices.IndexFunc(s.Doors, func(own site.Door) bool { return own.URL == door.URL }); i >= 0 {
			s.Doors[i] = door
		} else {
			doors = append(doors, door)
		}
	}
	return doors
}

// files returns the published specs and what else the reference's pages need.
func (ref *reference) files(s *site.Site) []output.File {
	if len(ref.specs) == 0 {
		return nil
	}
	files := []output.File{{Path: negotiate.APICatalog, Write: func(w io.Writer) error { return ref.writeCatalog(w, s) }}}
	css, js := apiref.Assets()
	for _, asset := range []apiref.Asset{css, js} {
		files = append(files, output.File{Path: asset.Path, Write: func(w io.Writer) error {
			_, err := io.WriteString(w, asset.Content)
			return err
		}})
	}
	for _, loaded := range ref.specs {
		files = append(files, output.File{Path: loaded.bundlePath(), Write: loaded.Spec.Write})
	}
	return files
}

// writeCatalog lists the specs as RFC 9727 has it.
func (ref *reference) writeCatalog(w io.Writer, s *site.Site) error {
	type link struct {
		Href string `json:"href"`
		Type string `json:"type"`
	}
	type api struct {
		Anchor        string `json:"anchor"`
		Description   []link `json:"service-desc"`
		Documentation []link `json:"service-doc"`
	}
	var apis []api
	for _, loaded := range ref.specs {
		overview := s.Pages[slices.IndexFunc(s.Pages, func(p *site.Page) bool { return ref.pages[p.Name] == &loaded.Pages[0] })]
		anchor := cmp.Or(loaded.Server, s.URL(overview.Path))
		apis = append(apis, api{
			anchor, []link{{s.URL(loaded.bundlePath()), "application/json"}},
			[]link{{s.URL(overview.Path), "text/html"}, {s.URL(overview.MarkdownFile), "text/markdown"}},
		})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(map[string][]api{"linkset": apis})
}

// slots fills a page's slots in both forms.
func (ref *reference) slots(s *site.Site, page *site.Page, shown map[*site.Page]measure.Shown) (html, twin []string) {
	if page.Fallback != nil {
		page = page.Fallback
	}
	generated := ref.pages[page.Name]
	if generated == nil || page.File != "" {
		return nil, nil
	}
	css, js := apiref.Assets()
	for _, slot := range generated.Slots {
		if slot.Kind == apiref.Exchanges {
			slot = ref.withExchanges(slot, generated.Operation, s, shown)
		}
		html, twin = append(html, slot.Markup(s.Base+"/"+css.Path, s.Base+"/"+js.Path)), append(twin, slot.Twin)
	}
	return html, twin
}
