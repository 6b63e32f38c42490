package negotiate

import "strings"

// An Alias is an ending that makes "/guide/setup" an address of that page.
type Alias struct {
	Suffix string
	Form   Form // None where Accept chooses
}

// Aliases returns the endings in the order to try them. A published file outranks them all.
func Aliases() []Alias {
	return []Alias{
		{"/", None}, {"", None}, {".html", None}, {"/index.html", None},
		{".md", Markdown}, {".mdx", Markdown}, {".html.md", Markdown}, {".html.mdx", Markdown}, {"/.md", Markdown},
		{"/index.md", Markdown}, {"/index.mdx", Markdown}, {"/index.html.md", Markdown}, {"/index.html.mdx", Markdown},
		{".json", JSON}, {"/index.json", JSON},
	}
}

// Resolve finds the page that an address names, and the form if the address fixes one.
//
// The address is unescaped, and is what follows the site's sub-path: "/guide/setup.md", or ".md"
// for "/docs.md" under "/docs". The pages are keyed by their paths, such as "" and "guide/setup/".
func Resolve[P any](address string, pages map[string]P) (page P, form Form, ok bool) {
	for _, alias := range Aliases() {
		stem, found := strings.CutSuffix(address, alias.Suffix)
		if !found || stem != "" && stem[0] != '/' {
			continue
		}
		if page, ok = pages[(stem + "/")[1:]]; ok {
			return page, alias.Form, true
		}
	}
	return page, None, false
}

// Asked returns the form that an address would fix, if it named a page.
func Asked(address string) Form {
	for _, alias := range Aliases() {
		if alias.Form != None && strings.HasSuffix(address, alias.Suffix) {
			return alias.Form
		}
	}
	return None
}
