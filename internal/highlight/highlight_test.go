package highlight

import (
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"sitegen/internal/testenv"
)

func TestWrite(t *testing.T) {
	for _, c := range []struct {
		lang, code string
		marks      map[int]string
		want       string
	}{
		{"Go", "return \"<é>\" // x\n", nil, `<span class=k>return</span> <span class=s>"&lt;é&gt;"</span> <span class=c>// x</span>` + "\n"},
		{"js", "/* a\nb */\n", map[int]string{2: "ins"}, "<span class=c>/* a\n</span><span class=\"line ins\"><span class=c>b */</span>\n</span>"},
		{"no-such", "a & b\n", map[int]string{1: "mark"}, "<span class=\"line mark\">a &amp; b\n</span>"},
		{"go", strings.Repeat("if ", maxLine), nil, strings.Repeat("if ", maxLine)},
	} {
		var out bytes.Buffer
		if New().Write(&out, c.lang, c.code, c.marks); out.String() != c.want {
			t.Errorf("%s %q:\n got %q\nwant %q", c.lang, c.code, out.String(), c.want)
		}
	}
}

func tokens(tokenise tokeniser, code string) (all []chroma.Token) {
	tokenise(code, func(token chroma.Token) bool {
		if token.Value != "" && token.Type != chroma.Ignore {
			all = append(all, token)
		}
		return true
	})
	return all
}

func expectChromasTokens(t *testing.T, lexer chroma.Lexer, x *indexed, code string) {
	t.Helper()
	if got, want := tokens(x.tokenise, code), tokens(unindexed(lexer), code); !slices.Equal(got, want) {
		t.Errorf("%s on %q:\n got %v\nwant %v", lexer.Config().Name, code, got, want)
	}
}

func TestEveryIndexedLexerAgreesWithChroma(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles every lexer")
	}
	const code = "#!/bin/x\nIF a_1 <= 0x1F THEN print(\"é\\n\", 'b') -- c\n  <p id=a>&lt;</p> /* d */ $v: [1.5e3, true]; // e\n@f def g {\n\tselect * from T\n}\n"
	count, inner := 0, New().inner
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		// Where the indexed lexer gives up, chroma's own never returns.
		if x := index(lexer, inner); x != nil && (&writer{out: new(bytes.Buffer)}).tokens(x.tokenise, code) {
			expectChromasTokens(t, lexer, x, code)
			count++
		}
	}
	if count < 200 {
		t.Errorf("only %d lexers are indexed", count)
	}
}

func TestIndexedLexersAgreeWithChromaOnRealCode(t *testing.T) {
	corpora, fence := os.DirFS(testenv.Shared(t, "corpora")), regexp.MustCompile("(?ms)^```(\\w+)[^\n]*\n(.*?)^```$")
	blocks := map[string][]string{}
	_ = fs.WalkDir(corpora, ".", func(name string, _ fs.DirEntry, _ error) error {
		if text, _ := fs.ReadFile(corpora, name); strings.Contains(name, ".md") {
			for _, match := range fence.FindAllStringSubmatch(string(text), -1) {
				blocks[lexerName(match[1])] = append(blocks[lexerName(match[1])], match[2])
			}
		}
		return nil
	})
	count, inner := 0, New().inner
	for name, codes := range blocks {
		lexer := lexers.Get(name)
		if x := index(lexer, inner); x != nil {
			for _, code := range codes {
				expectChromasTokens(t, lexer, x, code)
				count++
			}
		}
	}
	if count < 2000 {
		t.Errorf("only %d blocks were compared", count)
	}
}
