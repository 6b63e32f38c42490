package jsontext_test

import (
	"encoding/json"
	"testing"

	"github.com/theory/jsonpath"

	"sitegen/measure/jsontext"
)

func TestReplaceKeepsTheOtherBytes(t *testing.T) {
	const text = `{ "z": 9007199254740993, "a/b": {"id": [1, 2]},
 "list": [{"id":"x"}, {"id": null, "n": 1.50}] }`
	for path, want := range map[string]string{
		"$..id":                   `{ "z": 9007199254740993, "a/b": {"id": "?"},` + "\n" + ` "list": [{"id":"?"}, {"id": "?", "n": 1.50}] }`,
		"$['a/b'].id[-1]":         `{ "z": 9007199254740993, "a/b": {"id": [1, "?"]},` + "\n" + ` "list": [{"id":"x"}, {"id": null, "n": 1.50}] }`,
		"$.list[?@.n > 1]":        `{ "z": 9007199254740993, "a/b": {"id": [1, 2]},` + "\n" + ` "list": [{"id":"x"}, "?"] }`,
		"$":                       `"?"`,
		"$.list[0].id.not.inside": text,
	} {
		if got := jsontext.Replace(text, "?", jsonpath.MustParse(path)); got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func FuzzReplace(f *testing.F) {
	f.Add(`{"id":1,"id":{"id":[{"":{"id":2}}]},"~":"\u0000"}`)
	path := jsonpath.MustParse("$..id")
	f.Fuzz(func(t *testing.T, text string) {
		replaced := jsontext.Replace(text, "?", path)
		if json.Valid([]byte(replaced)) != json.Valid([]byte(text)) {
			t.Errorf("%q became %q", text, replaced)
		}
		for _, value := range jsontext.Select(replaced, path) {
			if value != `"?"` {
				t.Errorf("%s is left in %q", value, replaced)
			}
		}
	})
}
