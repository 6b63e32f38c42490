package redact_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sitegen/measure/redact"
)

func TestText(t *testing.T) {
	set := redact.Set{}.With("$KEY", "sk/a+b=c 1234").With("$PIN", "4711").WithID("$ID", "7", "id")
	for text, want := range map[string]string{
		`sk\/a\u002Bb=c 1234`:                    "$KEY",
		"sk/a%2bb%3Dc+1234":                      "$KEY",
		"sk&#x2F;a&plus;b&#61;c 1234":            "$KEY",
		"pin=%204711, not 47110":                 "pin=%20$PIN, not 47110",
		`{"pin":4711,"x":-4711.5,"y":"a\"4711"}`: `{"pin":"$PIN","x":"$PIN","y":"a\"$PIN"}`,
		`{"user_id": 7,"n":7,"at":"/items/7/x"}`: `{"user_id": "$ID","n":7,"at":"/items/$ID/x"}`,
		"/items/77 HTTP/7.1":                     "/items/77 HTTP/7.1",
	} {
		if got := set.Text(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestNoEncodingGetsThrough(t *testing.T) {
	encodings := []func(string) string{
		func(s string) string { return s }, url.QueryEscape, url.PathEscape, html.EscapeString,
		func(s string) string { quoted, _ := json.Marshal(s); return string(quoted) },
	}
	wholes := []func([]byte) string{
		func(b []byte) string { return string(b) }, hex.EncodeToString, base64.StdEncoding.EncodeToString, base64.RawURLEncoding.EncodeToString,
	}
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-zA-Z0-9]{4}[ -~é]{4,30}[a-z]`).Draw(t, "secret")
		around := rapid.StringMatching(`[a-z:]{0,5}`)
		text := rapid.SampledFrom(wholes).Draw(t, "whole")([]byte(around.Draw(t, "before") + secret + around.Draw(t, "after")))
		encode := rapid.SampledFrom(encodings).Draw(t, "encode")
		if text = encode(text); rapid.Bool().Draw(t, "twice") {
			text = encode(text)
		}
		if got := (redact.Set{}).With("$S", secret).Text(text); !strings.Contains(got, "$S") {
			t.Fatalf("%q is left in %q", secret, got)
		}
	})
}
