package mdtext

import (
	"bytes"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"
)

func TestTextStaysText(t *testing.T) {
	reader := parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser()))
	writer := renderer.New(renderer.WithUnsafe(), renderer.WithExtensions(extension.NewGFMHTMLRenderer()))
	expect := func(markdown, before, text, after string) {
		t.Helper()
		var out bytes.Buffer
		_ = writer.Render(&out, []byte(markdown), reader.Parse([]byte(markdown)))
		_, inner, _ := strings.Cut(out.String(), before)
		if inner, _, _ = strings.Cut(inner, after); strings.Contains(inner, "<") || html.UnescapeString(inner) != text {
			t.Fatalf("%q reads as %q, want %q", markdown, out.String(), text)
		}
	}
	pieces := strings.Split("a,b, ,\n,1,.,),-,+,#,*,_,`,```,~,[,],(,<,>,|,\\,&,amp;,!,=,:,é", ",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		parts := make([]string, 1+random.IntN(6))
		for i := range parts {
			parts[i] = pieces[random.IntN(len(pieces))]
		}
		text := strings.Join(parts, "")
		line := strings.Join(strings.Fields(text), " ")
		expect(Escape(text), "<p>", line, "</p>")
		expect("# "+Escape(text), "<h1>", line, "</h1>")
		expect("| h |\n|-|\n| "+Escape(text)+" |", "<td>", line, "</td>")
		expect(Link(text, text), `">`, line, "</a>")
		expect(Code(text), "<code>", line, "</code>")
		expect(Fence("", text), "<code>", strings.TrimSuffix(text, "\n")+"\n", "</code>")
	}
}

func TestDestinationHoldsNoEntity(t *testing.T) {
	if got, want := Destination("/a&copy;b;c?d&e=1;f&#38;"), "/a&copy%3Bb;c?d&e=1;f&#38%3B"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
