package markdown

import (
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/mdtext"
)

// readMeta gives the settings their meaning, under each dialect's names.
func (p *page) readMeta(s settings) {
	meta := &p.doc.Meta
	p.doc.Title, p.doc.Description = s.get("title", "hero.name").String(), s.get("description", "summary").String()
	meta.DraftsBelow = p.isOn(s.get("cascade.draft")) || isNever(s.get("cascade.build.render", "cascade._build.render"))
	meta.Draft = p.isOn(s.get("draft", "cascade.draft")) || isNever(s.get("published")) || isNever(s.get("build.render", "_build.render"))
	if p.options.Flavor == Hugo {
		from, until := p.date(s.get("publishdate", "pubdate")), p.date(s.get("expirydate", "unpublishdate"))
		meta.Draft = meta.Draft || from.After(p.options.Now) || !until.IsZero() && until.Before(p.options.Now)
	}
	meta.Unlisted = p.isOn(s.get("unlisted"))
	meta.Hidden = meta.Unlisted || p.isOn(s.get("hidden", "sidebar.hidden", "nav_exclude", "toc_hide"))
	meta.ID, meta.Slug = s.get("id").String(), s.get("slug").String()
	meta.NavTitle = s.get("sidebar_label", "sidebartitle", "sidebar.label", "linktitle").String()
	meta.Aliases = slices.Concat(s["aliases"].values, s["redirect_from"].values)
	meta.Home = s.get("layout").String() == "home" || s.get("template").String() == "splash"
	meta.Updated = p.date(s.get("last_updated", "lastmod", "lastupdated", "last_update.date", "updated", "date"))
	if order := s.get("order", "sidebar_position", "sidebar.order", "weight", "nav_order"); order.values != nil {
		if n, err := strconv.ParseFloat(order.String(), 64); err == nil && !math.IsNaN(n) {
			if n != 0 || order.name != "weight" || p.options.Flavor != Hugo { // to Hugo that is no weight
				meta.Order = &n
			}
		} else {
			p.badSetting(diag.Flaw, order, "is not a number", "")
		}
	}
	if len(s) > 0 {
		meta.Fields, meta.Lists, meta.Lines = map[string][]string{}, map[string]bool{}, map[string]int{}
	}
	for key, entry := range s {
		if !strings.Contains(key, ".") {
			meta.Lines[key] = entry.line
			if entry.values != nil {
				meta.Fields[key], meta.Lists[key] = entry.values, entry.list
			}
		}
	}
}

func (p *page) badSetting(kind diag.Kind, s setting, fault, hint string) {
	p.problems.Add(diag.New(kind, diag.Pos{File: p.in.File, Line: s.line}, "%s: %q %s", s.name, s.String(), fault).WithHint(hint))
}

// isNever reads a setting that has other values than a switch's, such as a date.
func isNever(s setting) bool {
	return slices.Contains([]string{"false", "no", "never"}, strings.ToLower(s.String()))
}

// isOn reads a switch. A word that is neither is a mistake, since a guess could publish a draft.
func (p *page) isOn(s setting) bool {
	switch strings.ToLower(s.String()) {
	case "true", "yes", "y", "on", "1":
		return true
	case "false", "no", "n", "off", "0", "":
	default:
		p.badSetting(diag.Mistake, s, "is neither true nor false", "")
	}
	return false
}

var (
	yearLast = regexp.MustCompile(`^(\d\d?)([/.-])(\d\d?)[/.-](\d{4})$`)
	ordinal  = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
)

func (p *page) date(s setting) time.Time {
	text := ordinal.ReplaceAllString(s.String(), "$1")
	if text == "" || text == "true" || text == "false" {
		return time.Time{}
	}
	if match := yearLast.FindStringSubmatch(text); match != nil {
		day, _ := strconv.Atoi(match[1])
		month, _ := strconv.Atoi(match[3])
		if month > 12 {
			day, month = month, day
		} else if day <= 12 && day != month && match[2] != "." {
			p.badSetting(diag.Flaw, s, "could be day first or month first", "write it as YYYY-MM-DD")
			return time.Time{}
		}
		text = fmt.Sprintf("%s-%d-%d", match[4], month, day)
	}
	for _, day := range []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006", "2-Jan-2006", "Mon 2 Jan 2006"} {
		for _, clock := range []string{"", "T15:04:05Z07:00", "T15:04:05Z0700", "T15:04:05", "T15:04", " 15:04:05Z07:00", " 15:04:05 Z07:00", " 15:04:05 Z0700", " 15:04:05 MST", " 15:04:05", " 15:04"} {
			if date, err := time.Parse(day+clock, strings.ReplaceAll(text, ",", "")); err == nil {
				return date
			}
		}
	}
	p.badSetting(diag.Flaw, s, "is not a date", "write it as YYYY-MM-DD")
	return time.Time{}
}

// operation writes as Markdown the request that a Mintlify page is about, which it names only in front matter.
func operation(s settings) []byte {
	if request := requestLine.FindString(s.get("openapi", "api").String()); request != "" {
		return withoutNUL([]byte(mdtext.Fence("http", request) + "\n"))
	}
	return nil
}

var requestLine = regexp.MustCompile(`\b(?i:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) (?:/|https?://)\S*$`)

// hero writes as Markdown the top of a landing page, which Starlight and VitePress keep in front matter.
func hero(s settings) []byte {
	var lines, actions, features []string
	for _, key := range []string{"hero.name", "hero.title", "hero.text", "hero.tagline"} {
		if text := s[key].String(); text != "" && text != s.get("title", "hero.name").String() {
			lines = append(lines, text)
		}
	}
	for i := 0; s.get(fmt.Sprintf("hero.actions.%d.text", i)).values != nil; i++ {
		key := fmt.Sprintf("hero.actions.%d.", i)
		actions = append(actions, mdtext.Link(s[key+"text"].String(), s[key+"link"].String()))
	}
	for i := 0; s.get(fmt.Sprintf("features.%d.title", i)).values != nil; i++ {
		key := fmt.Sprintf("features.%d.", i)
		features = append(features, fmt.Sprintf("<Card title=\"%s\" href=\"%s\">\n%s\n</Card>\n",
			html.EscapeString(s[key+"title"].String()), html.EscapeString(s[key+"link"].String()), s[key+"details"]))
	}
	text := ""
	if lines != nil || actions != nil {
		text = "::: hero\n" + strings.Join(append(lines, strings.Join(actions, " ")), "\n\n") + "\n:::\n\n"
	}
	if features != nil {
		text += "<CardGrid>\n" + strings.Join(features, "") + "</CardGrid>\n\n"
	}
	return withoutNUL([]byte(text))
}
