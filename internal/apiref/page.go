package apiref

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sitegen/internal/apiref/prose"
	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/diag"
	"sitegen/internal/mdtext"
)

// A writer writes one page, block by block.
type writer struct {
	*generator
	page   Page
	up     string // from the page's folder to the reference's
	out    bytes.Buffer
	called *spec.Node           // the request body that the example request sends
	shown  map[expansion]string // the schemas whose fields are on the page, each with the name that they are under
}

type expansion struct {
	core      *spec.Node
	direction schema.Direction
}

// frontMatter is what a page says about itself.
type frontMatter struct {
	title, description string
	method             string // for the navigation
	order              int    // from 1
	hidden             bool
}

func (g *generator) newPage(name string, subject *spec.Node, meta frontMatter) *writer {
	w := &writer{generator: g, page: Page{Name: name, Origin: g.spec.Root.Pos}, shown: map[expansion]string{}}
	if subject != nil {
		w.page.Origin = subject.Pos
	}
	if path.Dir(name) != "." {
		w.up = "../"
	}
	w.out.WriteString("---\n")
	for _, field := range [][2]string{{"title", meta.title}, {"description", meta.description}, {"method", meta.method}} {
		if field[1] != "" {
			w.out.WriteString(field[0] + ": " + strconv.Quote(oneLine(field[1])) + "\n")
		}
	}
	if meta.order > 0 {
		w.out.WriteString("order: " + strconv.Itoa(meta.order) + "\n")
	}
	if meta.hidden {
		w.out.WriteString("hidden: true\n")
	}
	w.out.WriteString("---\n")
	return w
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (w *writer) done() Page {
	w.page.Text = bytes.Clone(w.out.Bytes())
	return w.page
}

// block adds blocks of Markdown, and skips the empty.
func (w *writer) block(blocks ...string) {
	for _, text := range blocks {
		if text != "" {
			w.out.WriteByte('\n')
			w.out.WriteString(strings.TrimSuffix(text, "\n"))
			w.out.WriteByte('\n')
		}
	}
}

// slot returns the fence of a new slot. Slots must be written in the order in which they are made.
func (w *writer) slot(s Slot) string {
	w.page.Slots = append(w.page.Slots, s)
	return "```slot\n```"
}

// link returns a link to a page of the reference.
func (w *writer) link(text, name string) string {
	return mdtext.Link(text, w.up+name)
}

// outsideLink returns a link to an address from the spec, or only its text if that is no address.
func outsideLink(text, address string) string {
	if prose.Outside(address) == "" {
		return mdtext.Escape(text)
	}
	return mdtext.Link(text, address)
}

func (w *writer) externalDocs(holder *spec.Node) {
	if address := holder.Get("externalDocs").Str("url"); prose.Outside(address) != "" {
		text := cmp.Or(strings.TrimSuffix(w.prose.Summary(holder.Get("externalDocs").Str("description")), "."), address)
		w.block("See also: " + mdtext.Link(text, address) + ".")
	}
}

type descriptionKey struct {
	node  *spec.Node
	level int
	up    string
}

// describe returns a description as Markdown, with its headings from a level on, or in bold with level 0.
func (w *writer) describe(description *spec.Node, level int) string {
	if description.String() == "" {
		return ""
	}
	key := descriptionKey{description, level, w.up}
	if text, ok := w.cleaned.Load(key); ok {
		return text.(string)
	}
	text := w.prose.Clean(description.Text, level, func(dest string) string {
		var to string
		if fragment, ok := strings.CutPrefix(dest, "#"); ok {
			to = w.anchored(fragment)
			if to == "" && level > 0 && hasHeading(description.Text, fragment) {
				return dest
			}
		} else {
			to = w.Link(dest, description.Pos)
		}
		if to == "" {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.unlinked.Add(diag.Problem{Pos: description.Pos, Msg: dest})
		}
		if to == "" || to[0] == '/' {
			return to
		}
		return w.up + to
	})
	w.cleaned.Store(key, text)
	return text
}

// item returns an item of a list: a line and a description, on that line if it is a few plain words.
func (w *writer) item(indent, line string, description *spec.Node) string {
	text := w.describe(description, 0)
	if first, _ := utf8.DecodeRuneInString(text); text == "" || unicode.IsLetter(first) && !strings.Contains(text, "\n") {
		return indent + "- " + words(line, text)
	}
	return prose.Indent(paragraphs(line, text), indent+"- ", indent+"  ") + "\n"
}

// hasHeading reports whether a description has a plain heading with that anchor.
func hasHeading(description, anchor string) bool {
	for line := range strings.Lines(description) {
		if strings.HasPrefix(line, "#") && strings.ToLower(strings.Join(strings.Fields(strings.TrimLeft(line, "#")), "-")) == anchor {
			return true
		}
	}
	return false
}

// A sample is a piece of code with its label.
type sample struct{ label, language, code string }

// samples writes code as tabs, or as one block.
func (w *writer) samples(list []sample) {
	if len(list) == 1 {
		w.block(mdtext.Fence(list[0].language, list[0].code))
		return
	}
	w.block("::: code-group")
	for _, s := range list {
		label := strings.Map(func(r rune) rune {
			if strings.ContainsRune(`[]{}\&=`, r) {
				return ' '
			}
			return r
		}, s.label)
		w.block(mdtext.Fence(cmp.Or(s.language, "text")+" ["+oneLine(label)+"]", s.code))
	}
	w.block(":::")
}

// table writes rows of inline Markdown, without the columns that are empty.
func (w *writer) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	lines := make([]string, len(rows)+2)
	for column, title := range header {
		used := false
		for _, row := range rows {
			used = used || row[column] != ""
		}
		if !used {
			continue
		}
		lines[0], lines[1] = lines[0]+"| "+title+" ", lines[1]+"| --- "
		for i, row := range rows {
			lines[i+2] += "| " + row[column] + " "
		}
	}
	w.block(strings.Join(lines, "|\n") + "|")
}

// code returns a name as code, even an empty one.
func code(name string) string { return cmp.Or(mdtext.Code(name), "`\"\"`") }

func codeList(texts []string, separator string) string {
	codes := make([]string, len(texts))
	for i, text := range texts {
		codes[i] = code(text)
	}
	return strings.Join(codes, separator)
}

func nonEmpty(parts ...string) []string {
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// words joins the parts that are not empty.
func words(parts ...string) string { return strings.Join(nonEmpty(parts...), " ") }

// paragraphs joins the blocks that are not empty.
func paragraphs(blocks ...string) string { return strings.Join(nonEmpty(blocks...), "\n\n") }

// when returns text if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
