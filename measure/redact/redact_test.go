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
	set := redact.Set{}.With("$KEY", "sk/a+b=c 1234").With("$PIN", "4711").WithID("$ID", "7", "id", "items", "categories")
	for text, want := range map[string]string{
		`sk\/a\u002Bb=c 1234`:                                   "$KEY",
		"sk%252Fa%252Bb%253Dc%2B1234":                           "$KEY",
		"pin=&#52;&#55;&#49;&#49;":                              "pin=$PIN",
		"sk/a%2bb%3Dc+1234":                                     "$KEY",
		"sk&#x2F;a&plus;b&#61;c 1234":                           "$KEY",
		"pin=%204711, not 47110":                                "pin=%20$PIN, not 47110",
		`{"pin":4711,"x":-4711,"y":"a\"4711"}`:                  `{"pin":"$PIN","x":"$PIN","y":"a\"$PIN"}`,
		"0.4711 4711.5 v2.4711.1, and 4711.":                    "0.4711 4711.5 v2.4711.1, and $PIN.",
		`{"item_id": 7,"n":7,"at":"/items/7/x"}`:                `{"item_id": "$ID","n":7,"at":"/items/$ID/x"}`,
		`{"id":7,"categoryId":"7","user_id":7,"by":"/users/7"}`: `{"id":"$ID","categoryId":"$ID","user_id":7,"by":"/users/7"}`,
		"/items/77 HTTP/7.1":                                    "/items/77 HTTP/7.1",
	} {
		if got := set.Text(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestPartsOfASecret(t *testing.T) {
	set := redact.Set{}.WithSecret("$KEY", "sk_live_4eC39HqLyjWD/arjtT1+zdp7dc")
	for text, want := range map[string]string{
		"not sk_live_4eC39HqLyjWD...":                                      "not $KEY...",
		"keys start with sk_live_":                                         "keys start with sk_live_",
		"c2tfbGl2ZV80ZUMzOUhxTHlq\nV0QvYXJqdFQxK3pkcDdkYw==":               "$KEY\n$KEYw==",
		"c2tfbGl2ZV80ZUMzOUhxTHlqV0QlMkZhcmp0VDElMkJ6ZHA3ZGM=":             "$KEYM=",
		"YzJ0ZmJHbDJaVjgwWlVNek9VaHhUSGxxVjBRdllYSnFkRlF4SzNwa2NEZGtZdz09": "$KEY",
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
		for _, encode := range rapid.SliceOfN(rapid.SampledFrom(encodings), 1, 2).Draw(t, "encodings") {
			text = encode(text)
		}
		if got := (redact.Set{}).With("$S", secret).Text(text); !strings.Contains(got, "$S") {
			t.Fatalf("%q is left in %q", secret, got)
		}
	})
}
