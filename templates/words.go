package templates

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"sitegen/internal/diag"
	"sitegen/internal/site"
)

// CalloutTitles returns the title of each kind of callout, for those that the author gave none.
func CalloutTitles(locale *site.Locale) map[string]string {
	all, titles := words(locale), map[string]string{}
	for _, kind := range []string{"note", "tip", "important", "warning", "caution"} {
		titles[kind] = all[kind]
	}
	return titles
}

// words returns the theme's words: the owner's, else the language's, else the English ones.
func words(locale *site.Locale) map[string]string {
	language, _, _ := strings.Cut(strings.ToLower(locale.Lang), "-")
	words := builtInWords(language)
	if words == nil {
		words = builtInWords("en")
	}
	maps.Copy(words, locale.Words)
	return words
}

// builtInWords returns every word in a language, or nil if the theme does not speak it.
func builtInWords(language string) (words map[string]string) {
	if text, err := embedded.ReadFile("words/" + language + ".toml"); err == nil {
		_ = toml.Unmarshal(text, &words)
	}
	return words
}

// checkWords reports the words of the config that replace none.
func (t *theme) checkWords() {
	for folder, locale := range t.site.Config.Locales {
		known := slices.Sorted(maps.Keys(builtInWords("en")))
		for name := range locale.Words {
			if !slices.Contains(known, name) {
				pos := t.site.Config.Pos("locales." + folder + ".words." + name)
				t.problems.Add(diag.New(diag.Mistake, pos, "the theme has no word %q", name).WithHint(diag.Suggest(name, "words", known)))
			}
		}
	}
}
