package templates

import (
	"cmp"
	"fmt"
	"html"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sitegen/internal/diag"
	"sitegen/internal/site"
	"sitegen/internal/source"
)

// A library is a script of another project, loaded only by the pages that need it.
type library struct{ url, integrity string }

func pinnedKaTeX() library {
	return library{
		"https://cdn.jsdelivr.net/npm/katex@0.19.6/dist/katex.min.js",
		"sha384-XiaKOUE+Icv8TQR/khDY2VqGlKBvSNShT4Fj7d5e+K0XvRjP1jhIpNN18oG+Vvd/",
	}
}

func pinnedMermaid() library {
	return library{
		"https://cdn.jsdelivr.net/npm/mermaid@13.0.0/dist/mermaid.min.js",
		"sha384-TxQHtmX41zT7+Usuq2Lc2q3Scx8O5jnvSSzQp9Gc4i6ikEsihcZ8gi3eLehP3b5F",
	}
}

// assets holds the addresses of the files that pages load.
type assets struct {
	styles                         []string
	script, dialog                 string
	logo, logoDark, favicon, image string
	math, diagrams                 string // script tags; "" if no page needs them
}

const defaultAccent = "#0f766e"

func (t *theme) publishAssets() {
	options := t.site.Config.Theme
	accent := cmp.Or(options.Accent, defaultAccent)
	t.assets = assets{
		styles:   []string{t.publish("theme.css", t.styleSheet(accent))},
		script:   t.publish("theme.js", t.pageScript()),
		dialog:   t.publishScript("dialog.js"),
		logo:     t.ownFile("logo", options.Logo),
		logoDark: t.ownFile("logo_dark", options.LogoDark),
		image:    t.ownFile("image", options.Image),
	}
	for _, name := range options.CSS {
		t.assets.styles = append(t.assets.styles, t.ownFile("css", name))
	}
	if t.assets.favicon = cmp.Or(t.ownFile("favicon", options.Favicon), t.staticFavicon(), t.assets.logo); t.assets.favicon == "" {
		t.assets.favicon = t.publish("icon.svg", monogram(t.site.Title, accent))
	}
	katex, mermaid := t.ownFile("katex", options.KaTeX), t.ownFile("mermaid", options.Mermaid)
	if slices.ContainsFunc(t.site.Pages, func(p *site.Page) bool { return p.Doc.Math }) {
		t.assets.math = t.libraryTags(pinnedKaTeX(), katex, "math.js")
	}
	if slices.ContainsFunc(t.site.Pages, func(p *site.Page) bool { return p.Doc.Diagrams }) {
		t.assets.diagrams = t.libraryTags(pinnedMermaid(), mermaid, "diagrams.js")
	}
	t.inputs.add(t.assets.image)
}

// publish adds a file under a name that changes with its content, and returns its address.
func (t *theme) publish(name string, data []byte) string {
	ext := path.Ext(name)
	hashed := fmt.Sprintf("_theme/%s.%s%s", strings.TrimSuffix(name, ext), hashOf(data)[:nameHash], ext)
	if !t.published[hashed] {
		t.published[hashed] = true
		t.addText(hashed, data)
	}
	return t.site.Href(hashed)
}

// styleSheet joins the style sheets, without the lines that are only a comment.
func (t *theme) styleSheet(accent string) []byte {
	css := fmt.Appendf(nil, ":root { --brand: %s; }\n", accent)
	for _, name := range builtIn("css/*.css") {
		text, _ := t.source(name)
		css = append(css, text...)
	}
	return regexp.MustCompile(`(?m)^ */\*[^*\n]*\*/\n`).ReplaceAll(css, nil)
}

// pageScript joins the modules that every page runs, so that they take one request.
// Each is a block of its own, in which what it imports from dom.js is in scope already.
func (t *theme) pageScript() []byte {
	imports := regexp.MustCompile(`(?m)^import \{[^}]*\} from "\.\./dom\.js";`)
	script, _ := t.source("js/dom.js")
	for _, name := range builtIn("js/page/*.js") {
		text, _ := t.source(name)
		script = fmt.Appendf(script, "\n{\n%s\n}", imports.ReplaceAll(text, nil))
	}
	return script
}

func (t *theme) publishScript(name string) string {
	text, _ := t.source("js/" + name)
	return t.publish(name, text)
}

// ownFile returns the address of the file that a key of [theme] names, and publishes it if need be.
// One that the site publishes anyway stays where it is, beside the files that it refers to.
func (t *theme) ownFile(key, name string) string {
	if name == "" || strings.HasPrefix(name, "https://") || strings.HasPrefix(name, "http://") {
		return name
	}
	clean := source.Clean(name)
	for _, asset := range t.site.Assets {
		if asset.File == clean || "/"+asset.Path == clean {
			return t.site.Href(asset.Path)
		}
	}
	data, err := t.tree.Read(clean, maxSize)
	if err != nil {
		t.problems.Add(diag.New(diag.Mistake, t.site.Config.Pos("theme."+key), "%s %q cannot be read: %v", key, name, err).
			WithHint("name the file from the folder of sitegen.toml"))
		return ""
	}
	return t.publish(strings.TrimLeft(path.Base(clean), "."), data)
}

func (t *theme) staticFavicon() string {
	for _, name := range []string{"favicon.svg", "favicon.png", "favicon.ico"} {
		if slices.ContainsFunc(t.site.Assets, func(asset site.Asset) bool { return asset.Path == name }) {
			return t.site.Href(name)
		}
	}
	return ""
}

// monogram draws an icon of the title's first letter, on the accent made dark enough to carry it.
func monogram(title, accent string) []byte {
	isMark := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit) }
	letter, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(strings.ToUpper(title), isMark) + "§")
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" `+
		`fill="%s" style="fill:oklch(from %[1]s min(l,0.6) c h)"/>`+
		`<text x="16" y="23" text-anchor="middle" font-family="system-ui,sans-serif" font-size="20" font-weight="700" fill="#fff">%s</text></svg>`,
		accent, html.EscapeString(string(letter)))
}

// libraryTags loads a library, from the owner's address if there is one, and then the script that runs it.
func (t *theme) libraryTags(pinned library, own, script string) string {
	source := fmt.Sprintf(`src="%s" integrity="%s" crossorigin="anonymous"`, pinned.url, pinned.integrity)
	if own != "" {
		source = fmt.Sprintf(`src="%s"`, html.EscapeString(own))
	}
	return fmt.Sprintf("<script defer %s></script>\n<script type=\"module\" src=\"%s\"></script>\n", source, html.EscapeString(t.publishScript(script)))
}
