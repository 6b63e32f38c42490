package negotiate

import (
	"strings"
	"testing"
)

var choices = []struct {
	accept, userAgent string
	want              Form
}{
	{"", "", HTML},
	{"*/*", "curl/8.0", HTML},
	{"text/*", "", HTML},
	{"text/html,application/xhtml+xml,application/xml;q=0.9,image/webp,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7", "", HTML},
	{"text/markdown", "", Markdown},
	{"TEXT/Markdown ; Q=0.5", "", Markdown},
	{"text/markdown; charset=utf-8; variant=GFM", "", Markdown},
	{"text/markdown, text/html, */*", "", Markdown},
	{"text/html, text/markdown", "", Markdown},
	{"application/json, text/markdown, text/plain", "", Markdown},
	{"text/markdown, text/plain;q=0.9, */*;q=0.8", "", Markdown},
	{"text/markdown;q=0.9, text/html", "", HTML},
	{"text/markdown;q=0.9, */*", "", HTML},
	{"text/markdown;q=0.001", "", Markdown},
	{"text/markdown;q=0, */*", "", HTML},
	{"text/html;q=0, */*", "", Markdown},
	{"text/*;q=0, */*", "", JSON},
	{"text/*;q=0.3, text/plain;q=0.7, */*;q=0.5", "", Text},
	{"application/*", "", JSON},
	{"application/*, text/*", "", JSON},
	{"application/json, text/plain, */*", "", JSON},
	{"text/plain, application/json", "", Text},
	{"application/json, text/html", "", JSON},
	{"text/html, application/json", "", HTML},
	{"*/*, application/json", "", JSON},
	{"text/html, image/gif, *; q=.2, */*; q=.2", "", HTML},
	{`text/html;note="a, text/markdown;\"";q=0.5, application/json;q=0.4`, "", HTML},
	{"text/markdown;q=high, application/json", "", JSON},
	{"text/markdown;q=NaN, application/json;q=0.1", "", JSON},
	{" , ,text/markdown,", "", Markdown},
	{"nonsense", "", HTML},
	{"image/png", "", None},
	{"text/markdownish", "", None},
	{"*/*;q=0", "", None},
	{"text/markdown;q=0.000", "", None},
	{"*/*", "Mozilla/5.0 (compatible; ClaudeBot/1.0)", Markdown},
	{"", "Claude-User/1.0", Markdown},
	{"text/html, */*", "ClaudeBot/1.0", HTML},
	{"text/markdown;q=0, */*", "ClaudeBot/1.0", HTML},
	{"application/json", "ClaudeBot/1.0", JSON},
	{"*/*", "Googlebot/2.1", HTML},
	{"*/*", "Mozilla/5.0; compatible; ChatGPT-User/1.0", Text},
	{"text/markdown", "ChatGPT-User/1.0", Text},
}

func TestChoose(t *testing.T) {
	for _, c := range choices {
		if got := Choose(c.accept, c.userAgent); got != c.want {
			t.Errorf("Choose(%q, %q) = %q, want %q", c.accept, c.userAgent, got, c.want)
		}
	}
}

func FuzzChoose(f *testing.F) {
	for _, c := range choices {
		f.Add(c.accept)
	}
	f.Fuzz(func(t *testing.T, accept string) {
		chosen, quality := Choose(accept, ""), 0.0
		if chosen != None {
			if quality = Quality(accept, chosen.MediaType()); !(quality > 0 && quality <= 1) {
				t.Fatalf("chose %s at quality %v", chosen, quality)
			}
		}
		for form := HTML; form <= Text; form++ {
			if Quality(accept, form.MediaType()) > quality {
				t.Fatalf("chose %q over the better %s", chosen, form)
			}
		}
	})
}

func TestEncoding(t *testing.T) {
	for header, want := range map[string]string{
		"": "", "identity": "", "deflate, zstd": "", "gzip;q=0": "", "gzip;q=0, *": "", "gzip;q=0.5, identity": "",
		"gzip": "gzip", "GZIP": "gzip", "*": "gzip", "br;q=0.5, gzip": "gzip", "br;q=0, gzip": "gzip",
		"gzip, deflate, br, zstd": "br",
	} {
		if got := Encoding(header, true); got != want {
			t.Errorf("Encoding(%q) = %q, want %q", header, got, want)
		}
	}
}

var pages = map[string]string{"": "home", "x/": "x", "v1.2/": "v1.2", "x.json/": "x.json", "a/index/": "a/index"}

func TestResolve(t *testing.T) {
	for want, addresses := range map[string]string{
		"x ":            "/x /x/ /x.html /x/index.html",
		"x markdown":    "/x.md /x.mdx /x.html.md /x.html.mdx /x/.md /x/index.md /x/index.html.md",
		"x json":        "/x/index.json",
		"x.json ":       "/x.json",
		"home ":         " / /index.html .html",
		"home markdown": "/index.md /.md .md /index.html.md",
		"home json":     "/index.json .json",
		"v1.2 markdown": "/v1.2.md",
		"a/index ":      "/a/index.html",
		" ":             "/y /X //x /x// /x.md/ /x.txt /a x ax /x/../x",
	} {
		for address := range strings.SplitSeq(addresses, " ") {
			if page, form, _ := Resolve(address, pages); page+" "+form.String() != want {
				t.Errorf("Resolve(%q) = %q %q, want %q", address, page, form, want)
			}
		}
	}
}
