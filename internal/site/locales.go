package site

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"sitegen/internal/markdown"
	"sitegen/internal/site/foreign"
)

// languageNames lists the languages that a folder's name is taken for, each as it names itself.
const languageNames = `
ar العربية,bg Български,bn বাংলা,ca Català,cs Čeština,da Dansk,de Deutsch,el Ελληνικά,en English,es Español,et Eesti,fa فارسی,
fi Suomi,fr Français,he עברית,hi हिन्दी,hr Hrvatski,hu Magyar,id Bahasa Indonesia,it Italiano,ja 日本語,ko 한국어,lt Lietuvių,
lv Latviešu,ms Bahasa Melayu,nb Norsk bokmål,nl Nederlands,no Norsk,pl Polski,pt Português,pt-br Português do Brasil,ro Română,
ru Русский,sk Slovenčina,sl Slovenščina,sr Српски,sv Svenska,th ไทย,tr Türkçe,uk Українська,ur اردو,vi Tiếng Việt,zh 中文,
zh-cn 简体中文,zh-hans 简体中文,zh-hant 繁體中文,zh-tw 繁體中文,`

// languageName returns what a language calls itself, or "" for a tag that is not listed.
func languageName(tag string) string {
	for entry := range strings.SplitSeq(languageNames, ",") {
		if code, name, _ := strings.Cut(strings.TrimSpace(entry), " "); strings.EqualFold(code, tag) {
			return name
		}
	}
	if base, region, ok := strings.Cut(tag, "-"); ok && languageName(base) != "" {
		if _, err := language.Parse(tag); err == nil && len(region) <= len("Hant") {
			return languageName(base) + " (" + strings.ToUpper(region) + ")"
		}
	}
	return ""
}

func baseLanguage(tag string) string {
	base, _, _ := strings.Cut(tag, "-")
	return base
}

// addLocales takes the languages from the config, else from another tool's, else from the folders.
func (a *assembler) addLocales() {
	cfg := a.site.Config
	var locales []foreign.Locale
	if cfg.Locales != nil {
		for _, folder := range cfg.LocaleFolders() {
			locales = append(locales, foreign.Locale{Folder: folder, Locale: cfg.Locales[folder]})
		}
	} else if locales = a.foreignLocales(); len(locales) == 0 {
		locales = a.detectLocales()
	}
	first := -1
	for _, lang := range []string{cfg.Lang, baseLanguage(cfg.Lang)} {
		if first < 0 {
			first = slices.IndexFunc(locales, func(l foreign.Locale) bool { return strings.EqualFold(cmp.Or(l.Lang, l.Folder), lang) })
		}
	}
	main := foreign.Locale{}
	if first >= 0 {
		main, locales = locales[first], slices.Delete(slices.Clone(locales), first, first+1)
	}
	main.Lang = cfg.Lang
	hasHome := func(folder string) bool {
		return slices.ContainsFunc(a.Sources, func(s Source) bool { return oldName(s.Name) == folder })
	}
	if first < 0 && len(locales) > 0 && hasHome(cfg.Lang) && !hasHome("") {
		main.Folder = cfg.Lang
	}
	for i, l := range append([]foreign.Locale{main}, locales...) {
		lang := strings.ReplaceAll(cmp.Or(l.Lang, l.Folder), "_", "-")
		tag, err := language.Raw.Parse(lang)
		if err == nil {
			lang = tag.String()
		}
		script, _ := tag.Script()
		rtl := slices.Contains([]string{"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}, script.String())
		locale := &Locale{
			Lang: lang, Label: cmp.Or(l.Label, languageName(lang), lang), RTL: l.Dir == "rtl" || l.Dir == "" && rtl,
			Words: l.Words, folder: l.Folder, written: l.Nav,
		}
		if i > 0 {
			locale.Prefix = l.Folder + "/"
		}
		a.site.Locales = append(a.site.Locales, locale)
	}
}

// foreignLocales returns the languages of another tool's config, without those whose pages are on another site.
func (a *assembler) foreignLocales() []foreign.Locale {
	return slices.DeleteFunc(slices.Clone(a.Layout.project.Locales), func(l foreign.Locale) bool {
		return cmp.Or(l.Lang, l.Folder) != a.site.Config.Lang && !slices.ContainsFunc(a.Sources, func(source Source) bool {
			lang, _ := a.splitLanguage(stem(source.Name), func(part string) bool { return strings.EqualFold(part, l.Folder) })
			return lang != ""
		})
	})
}

// detectLocales finds the folders that are named for a language and repeat the default language's pages.
func (a *assembler) detectLocales() (locales []foreign.Locale) {
	all, byFolder := map[string]bool{}, map[string][]string{}
	for _, source := range a.Sources {
		if name := stem(source.Name); !source.Doc.Meta.Draft {
			folder, rest := a.splitLanguage(name, func(part string) bool { return len(part) >= 2 && len(part) <= len("zh-Hant") })
			all[name], byFolder[folder] = true, append(byFolder[folder], rest)
		}
	}
	own := baseLanguage(a.site.Config.Lang)
	if slices.ContainsFunc([]string{"js", "ts", "py", "go", "java"}, func(code string) bool { return byFolder[code] != nil }) {
		delete(byFolder, "cs") // it is C#
	}
	if slices.ContainsFunc(byFolder[own], func(name string) bool { return all[name] }) {
		return nil // the default language is both at the top and in a folder
	}
	for _, name := range byFolder[own] {
		all[name] = true
	}
	enough := 2 // an index alone is in every folder
	if a.Layout.Flavor == markdown.Starlight || a.Layout.Flavor == markdown.VitePress || byFolder[own] != nil {
		enough = 1
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		repeated := 0
		for _, name := range byFolder[folder] {
			if all[name] {
				repeated++
			}
		}
		if repeated >= enough && 3*repeated >= 2*len(byFolder[folder]) && languageName(strings.ReplaceAll(folder, "_", "-")) != "" {
			locales = append(locales, foreign.Locale{Folder: folder})
		}
	}
	if len(locales) == 1 && locales[0].Folder == own {
		return nil
	}
	return locales
}

// splitLanguage parts "fr/guide/setup", or "guide/setup.fr" where the tool reads that, into "fr" and "guide/setup".
func (a *assembler) splitLanguage(name string, isLanguage func(string) bool) (lang, rest string) {
	if flavor, ext := a.Layout.Flavor, path.Ext(name); (flavor == markdown.Hugo || flavor == markdown.MkDocs) && ext != "" && isLanguage(ext[1:]) {
		return ext[1:], strings.TrimSuffix(name, ext)
	}
	if folder, rest, ok := strings.Cut(name, "/"); ok && isLanguage(folder) {
		return folder, rest
	}
	return "", name
}

// localeOf returns the locale of a source, and its name there.
func (a *assembler) localeOf(name string) (*Locale, string) {
	locales, found := a.site.Locales, 0
	_, rest := a.splitLanguage(name, func(part string) bool {
		i := slices.IndexFunc(locales, func(l *Locale) bool { return l.folder != "" && strings.EqualFold(l.folder, part) })
		found = max(i, 0)
		return i >= 0
	})
	return locales[found], rest
}

// translation returns what stands for a page in a locale: the page of the same name, or else of the same address.
func (a *assembler) translation(page *Page, locale *Locale) *Page {
	address := strings.TrimSuffix(locale.Prefix+strings.TrimPrefix(page.Path, page.Locale.Prefix), "/")
	for _, other := range []*Page{a.byKey[locale.Prefix+page.stem], a.byPath[address]} {
		if other != nil && other.Locale == locale {
			return other
		}
	}
	return nil
}

// addFallbacks shows each page that a locale lacks in the default language.
func (a *assembler) addFallbacks() {
	for _, locale := range a.site.Locales[1:] {
		for _, page := range a.site.Locales[0].Pages {
			if a.translation(page, locale) == nil {
				fallback := *page
				fallback.Locale, fallback.Fallback = locale, page
				fallback.Name, fallback.Path = locale.Prefix+page.stem+path.Ext(page.Name), locale.Prefix+page.Path
				a.add(&fallback)
			}
		}
	}
}

func (a *assembler) pairTranslations() {
	if len(a.site.Locales) == 1 {
		return
	}
	for _, page := range a.site.Pages {
		for _, locale := range a.site.Locales {
			if other := a.translation(page, locale); other == page || other != nil && !other.Unlisted() {
				page.Translations = append(page.Translations, other)
			}
		}
	}
}
