package search

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"Hello, world!":           "hello world",
		"--dry-run":               "dryrun dry run",
		"MAX_SIZE __init__":       "maxsize max size init",
		"getUserMedia HTTPServer": "getusermedia get user media httpserver http server",
		"URLs utf8Decode":         "urls utf8decode utf8 decode",
		"app.quit() 3.10.":        "app quit 310 3 10",
		"Café cafe\u0301 Straße":  "cafe cafe strasse",
		"ΟΔΌΣ οδός Привет":        "οδοσ οδοσ привет",
		"ＡＰＩ ﬁle İstanbul":        "api file istanbul",
		"用Go写文档。猫":                "用 go 写文 文档 档 猫",
		"か\u3099き 한국어":            "がき き 한국 국어 어",
		"हिन्दी":                  "हिन्दी",
		"--- 🎉 \xff":              "",
		strings.Repeat("x", 101):  "",
	} {
		var terms []string
		for _, word := range words(norm.NFC.String(text)) {
			terms = appendTerms(terms, word)
		}
		if got := strings.Join(terms, " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
