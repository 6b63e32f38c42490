package markdown

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
	"github.com/zeebo/xxh3"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

// Options say where includes come from and which tool the pages were written for.
type Options struct {
	Tree     *source.Tree // may be nil: then no include is found
	Content  string       // the folder of the pages, relative to the site's
	Snippets []string     // further folders that an include from the root may start from
	Flavor   Flavor
	Now      time.Time // for Hugo's pages that are not yet, or no longer, to be published
}

// A Parser turns pages into documents. It is safe for concurrent use.
type Parser struct {
	options  Options
	reader   parser.Parser
	renderer html.Renderer
	spare    sync.Pool // of *scratch
}

// scratch is the memory that rendering needs and the document does not keep.
type scratch struct {
	bytes.Buffer // the HTML, and then the twin
	edits        []edit
	plain        []byte // the text of the current section
}

// NewParser returns a parser for one site.
func NewParser(options Options) *Parser {
	return &Parser{options: options, reader: newReader(options.Flavor), renderer: newRenderer(), spare: sync.Pool{New: func() any { return new(scratch) }}}
}

// newReader lists the syntax. Low numbers go first; goldmark's own run from 100 to 1000.
func newReader(flavor Flavor) parser.Parser {
	options := []parser.Option{
		parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser(), extension.NewDefinitionListParser()),
		parser.WithBlockParsers(
			blockSyntax{triggers: ">-+*0123456789:!?=<[/", open: (*page).refuseDeepNesting}.at(10),
			blockSyntax{triggers: ":", open: (*page).openColons}.at(20),
			blockSyntax{triggers: "=", open: (*page).openTabLine}.at(25),
			blockSyntax{triggers: "!?=", open: (*page).openIndented}.at(30),
			blockSyntax{triggers: "[", open: (*page).openAlert}.at(40),
			blockSyntax{triggers: "[", open: (*page).openContentsMark}.at(45),
			blockSyntax{triggers: "<", open: (*page).openComponent}.at(50),
			blockSyntax{triggers: "<{", open: (*page).openComment}.at(55),
			blockSyntax{triggers: "ie{", open: (*page).openScript}.at(60),
			blockSyntax{triggers: `$\`, open: (*page).openMath}.at(70),
			util.Prioritized[parser.BlockParser](htmlBlocks{parser.NewHTMLBlockParser()}, 890),
			blockSyntax{open: (*page).openMDXIndent}.at(450),
			util.Prioritized[parser.BlockParser](freshParagraphs{parser.NewParagraphParser()}, 990),
		),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](tableGuard{}, 190)),
		parser.WithInlineParsers(
			inlineSyntax{'{', (*page).parseValue}.at(10),
			inlineSyntax{'{', (*page).parseField}.at(15),
			inlineSyntax{'{', (*page).parseExpression}.at(20),
			inlineSyntax{'{', (*page).parseAttributes}.at(30),
			inlineSyntax{'[', (*page).matchFootnote}.at(35),
			inlineSyntax{':', (*page).parseEmoji}.at(40),
			inlineSyntax{'+', (*page).parseKeys}.at(50),
			inlineSyntax{'$', (*page).parseMath}.at(60),
			inlineSyntax{'<', (*page).parseJSX}.at(450),
		),
	}
	if flavor == MkDocs {
		options = append(options, pymdownSyntax()...)
	}
	return parser.New(options...)
}

// newRenderer lists the nodes that sitegen writes itself. Each function writes the node's HTML
// and notes what must change in its bytes for the twin.
func newRenderer() html.Renderer {
	return html.New(
		html.WithUnsafe(),
		html.WithExtensions(extension.NewGFMHTMLRenderer(), extension.NewFootnoteHTMLRenderer(), extension.NewDefinitionListHTMLRenderer()),
		html.WithNodeRenderers(map[ast.NodeKind]html.NodeRenderer{
			ast.KindHeading:   instead((*page).heading),
			ast.KindCodeBlock: instead((*page).codeBlock),
			ast.KindHTMLBlock: instead((*page).htmlBlock),
			ast.KindRawHTML:   instead((*page).rawHTML),
			ast.KindLink:      instead((*page).link),
			ast.KindImage:     instead((*page).image),
			kindBlock:         instead((*page).block),
			kindTitle:         instead((*page).blockTitle),
			kindMixedHTML:     instead((*page).mixedHTML),
			kindLeaf:          instead((*page).leaf),
			kindSnippet:       instead((*page).snippet),
		}),
		html.WithNodeRendererDecorators(map[ast.NodeKind]html.NodeRendererDecorator{
			ast.KindParagraph:              around((*page).paragraph),
			ast.KindBlockquote:             around((*page).blockquote),
			ast.KindAutoLink:               around((*page).autoLink),
			east.KindFootnoteReference:     around((*page).footnoteReference),
			east.KindTable:                 around((*page).table),
			east.KindTableCell:             around((*page).textBlock),
			east.KindDefinitionTerm:        around((*page).textBlock),
			east.KindDefinitionDescription: around((*page).definition),
		}),
	)
}

// A page is the state of one Parse. It is also the writer that the renderer writes HTML to.
type page struct {
	*scratch
	*Parser
	in       Input
	doc      *Document
	problems diag.List

	// Found before parsing.
	src       []byte // the body with its includes
	origins   origins
	mdx       bool              // whether indenting is free and HTML holds Markdown
	imports   map[string]string // the file that each imported name stands for
	overLimit bool              // whether the includes passed a limit

	// Found while parsing.
	closers     map[string]bool // the names of the closing tags outside code
	html        htmlState
	markEnd     snippet           // what closes the open ==mark==
	words       map[string]int    // how often each is in the page, once an abbreviation asks
	noteLabels  map[string][]byte // of the footnotes, by their lower case, once one is referred to
	endedOn     int               // the end of the line on which a block was last found to have ended
	comments    commentFinder
	givenIDs    map[string]bool // that a heading asks for and has not yet taken
	tooDeep     int             // where nesting passed the limit, plus one
	filledCells int             // of the tables so far, at least
	cuts        []edit          // of the line starts within dialect blocks

	// Found while rendering.
	ids         map[string]int
	implied     map[string]bool // the anchors that a block cannot take from its title
	titled      bool            // whether the title's heading has been looked for
	firstWords  string          // the description, if no paragraph gives a better one
	definitions map[int]int     // a link's number by the offset of its destination
	footnotes   map[string]bool // the labels that are referred to
	dropped     span            // the last that dropInline was given
	openTags    []openTag
}

// Flush and Error let the renderer write to the page without a buffer of its own.
func (p *page) Flush() error { return nil }
func (p *page) Error() error { return nil }

// Parse reads one page. It returns a document even where it reports problems.
func (ps *Parser) Parse(in Input) (*Document, diag.List) {
	p := &page{Parser: ps, in: in, doc: &Document{}, ids: map[string]int{}, givenIDs: map[string]bool{}, definitions: map[int]int{}, footnotes: map[string]bool{}}
	p.mdx = !in.Generated && (strings.EqualFold(path.Ext(in.File), ".mdx") || ps.options.Flavor == Docusaurus || ps.options.Flavor == Mintlify)
	body, line, meta := p.frontMatter(withoutNUL(in.Text))
	if p.doc.Meta.Draft {
		return p.doc, p.problems
	}
	p.expand(append(hero(meta), operation(meta)...), body, line)
	p.doc.Hash = strconv.FormatUint(xxh3.HashSeed(p.src, xxh3.Hash(in.Text)^xxh3.HashString(in.File+string(ps.options.Flavor))), 36)

	p.scratch = ps.spare.Get().(*scratch)
	defer ps.spare.Put(p.scratch)
	p.Reset()
	p.edits, p.plain = p.edits[:0], p.plain[:0]

	context := parser.NewContext()
	context.Set(pageKey, p)
	root := ps.reader.Parse(p.src, parser.WithContext(context))
	if p.checkNesting(root) {
		p.render(root)
	}
	return p.doc, p.problems
}

func (p *page) render(root ast.Node) {
	p.doc.Sections = []Section{{}}
	_ = p.renderer.Render(p, p.src, root) // a page is a writer that cannot fail
	p.addFootnoteText(root)
	p.endSection()
	p.doc.Description = cmp.Or(p.doc.Description, p.firstWords)
	slices.Sort(p.doc.Anchors)
	p.doc.html = p.String()
	p.finishDefinitions(root)
	p.doc.twin = p.splice()
	if p.doc.TitleHTML == "" {
		p.doc.TitleHTML = escapeHTML(p.doc.Title)
	}
}

// withoutNUL replaces NUL as CommonMark asks, which frees that byte to mark holes.
func withoutNUL(text []byte) []byte {
	if bytes.IndexByte(text, 0) < 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte{0}, []byte("\uFFFD"))
}

func (p *page) write(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

// pos returns the file and line that an offset in src came from.
func (p *page) pos(offset int) diag.Pos {
	if p.in.Generated {
		return p.in.Origin
	}
	return p.origins.pos(p.src, offset)
}

// unknown reports syntax that sitegen has no construct for.
func (p *page) unknown(at diag.Pos, what string) {
	p.problems.Add(diag.New(diag.Flaw, at, "unknown %s", what).WithHint(unknownHint))
}

const unknownHint = "only the text inside it is kept, here and wherever else it is used"

// OncePerName sorts the problems of many pages and keeps the first of each unknown component.
func OncePerName(problems diag.List) diag.List {
	var kept diag.List
	seen := map[string]bool{}
	for _, problem := range problems.Sorted() {
		if problem.Hint != unknownHint || !seen[problem.Msg] {
			kept.Add(problem)
			seen[problem.Msg] = true
		}
	}
	return kept
}

// instead adapts a function that renders a node whole, children included.
func instead[N ast.Node](render func(p *page, node N, children func())) html.NodeRenderer {
	return html.NodeRendererFunc(func(w io.Writer, src []byte, node ast.Node, entering bool, rc renderer.Context) (ast.WalkStatus, error) {
		if entering {
			render(w.(*page), node.(N), func() {
				for child := node.FirstChild(); child != nil; child = child.NextSibling() {
					_ = rc.Render(w, src, child)
				}
			})
		}
		return ast.WalkSkipChildren, nil
	})
}

// around adapts a function that is called as a node is entered and left, and may call goldmark's own.
func around(render func(p *page, node ast.Node, entering bool, usual func())) html.NodeRendererDecorator {
	return func(next html.NodeRenderer) html.NodeRenderer {
		return html.NodeRendererFunc(func(w io.Writer, src []byte, node ast.Node, entering bool, rc renderer.Context) (ast.WalkStatus, error) {
			render(w.(*page), node, entering, func() { _, _ = next.Render(w, src, node, entering, rc) })
			return ast.WalkContinue, nil
		})
	}
}
