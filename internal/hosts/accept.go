package hosts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sitegen/internal/negotiate"
)

// forms returns the forms in the server's order. A pattern knows one by its place here.
func forms() []negotiate.Form {
	return []negotiate.Form{negotiate.HTML, negotiate.Markdown, negotiate.JSON, negotiate.Text}
}

// acceptLookups is negotiate.Choose for hosts that have patterns and no arithmetic. It sets {choice}
// to a form's name, to "none", or to "open" where only wildcards speak and the client decides.
func acceptLookups() []lookup {
	var qualities, tops []lookup
	for i, form := range forms() {
		qualities, tops = append(qualities, qualityLookup(form)), append(tops, topLookup(i))
	}
	// Each letter of this stands for a group of one digit.
	digits := regexp.MustCompile(`[a-p]`).ReplaceAllString("abcd* efgh* ijkl* mnop*", `(?P<$0>\d)`)
	return slices.Concat(qualities, []lookup{{
		name: "columns", source: "{q_html} {q_markdown} {q_json} {q_text}", lazy: true,
		about: "The four qualities side by side, digit by digit, so that a pattern can compare them.",
		rules: []rule{like("^"+strings.ReplaceAll(digits, "*", `\d*`), "{a}{e}{i}{m}{b}{f}{j}{n}{c}{g}{k}{o}{d}{h}{l}{p}")},
	}}, tops, []lookup{{
		name: "ranked", source: "{top_html}{top_markdown}{top_json}{top_text} {accept}", lazy: true, rules: tieRules(), otherwise: "none",
		about: "Among the best: a named text/markdown, then the most precise range, then the first.",
	}, {
		name: "choice", source: "{accept},", otherwise: "{ranked}",
		about: "What clients usually send needs no ranking. (A header with no k does not name Markdown.)",
		rules: []rule{like(`^text/markdown,`, "markdown"), like(`^text/html,[^kK]*$`, "html"), like(`^(?:\*/\*|[^/]*),$`, "open")},
	}})
}

// qualityLookup finds a form's quality in the most precise range that covers it: 0.85 is 085000.
func qualityLookup(form negotiate.Form) lookup {
	const others = `(?:;\s*(?:[^q,;\s][^,;]*)?)*`
	kind, _, _ := strings.Cut(form.MediaType(), "/")
	l := lookup{name: "q_" + form.String(), source: "{accept}", lazy: true, otherwise: "0000", about: "The quality of " + form.MediaType() + "."}
	for _, mediaRange := range []string{form.MediaType(), kind + `/\*`, `\*/\*`} {
		start := `(?i)(?:^|,)\s*` + mediaRange + `\s*` + others
		l.rules = append(l.rules,
			like(start+`(?:;\s*q\s*=\s*[1-9][\d.]*\s*(?:[;,]|$)|,|$)`, "1000"),
			like(start+`;\s*q\s*=\s*(?:0?\.(?P<q>\d*)|0)\s*(?:[;,]|$)`, "0{q}000"))
	}
	return l
}

// topLookup gives 1 if the form at a place is acceptable and no other has a higher quality, or else 0.
func topLookup(place int) lookup {
	column := func(other int, own, others string) string {
		cells := []string{".", ".", ".", "."}
		cells[other], cells[place] = others, own
		return strings.Join(cells, "")
	}
	form := forms()[place]
	l := lookup{name: "top_" + form.String(), source: "{columns}", lazy: true, otherwise: "1", about: "Whether " + form.MediaType() + " is among the best."}
	l.rules = []rule{like("^(?:"+column(place, "0", "")+")*$", "0")}
	for other := range forms() {
		var equal, lower []string
		for digit := range 10 {
			equal = append(equal, column(other, fmt.Sprint(digit), fmt.Sprint(digit)))
			lower = append(lower, column(other, fmt.Sprint(digit), fmt.Sprintf("[%d-9]", digit+1)))
		}
		if other != place {
			l.rules = append(l.rules, like("^(?:"+strings.Join(equal, "|")+")*(?:"+strings.Join(lower[:9], "|")+")", "0"))
		}
	}
	return l
}

// tieRules choose from a text such as "1010 ACCEPT", whose digits say which forms are among the best.
func tieRules() []rule {
	named := func(form negotiate.Form) string { return `\s*` + form.MediaType() + `\s*(?:[;,]|$)` }
	best := func(places ...int) string {
		digits := []byte("....")
		for _, place := range places {
			digits[place] = '1'
		}
		return "(?i)^" + string(digits) + " "
	}
	const earlier = `(?:.*,)?`
	all := forms()
	rules := []rule{like(best(1)+earlier+named(negotiate.Markdown), "markdown")}
	// Each order in which three, then two, then one of the others can be named.
	for _, order := range [][]int{
		{0, 2, 3}, {0, 3, 2}, {2, 0, 3}, {2, 3, 0}, {3, 0, 2}, {3, 2, 0},
		{0, 2}, {0, 3}, {2, 0}, {2, 3}, {3, 0}, {3, 2}, {0}, {2}, {3},
	} {
		pattern := []string{best(order...)}
		for _, place := range order {
			pattern = append(pattern, named(all[place]))
		}
		rules = append(rules, like(strings.Join(pattern, earlier), all[order[0]].String()))
	}
	// Then application/* and text/* in their order, then */*.
	const application, text = earlier + `\s*application/\*`, earlier + `\s*text/\*`
	wild := func(pattern string) []rule {
		return []rule{like(best(0, 1)+pattern, "open"), like(best(0)+pattern, "html"), like(best(1)+pattern, "markdown")}
	}
	return slices.Concat(rules, []rule{like(best(2)+application+text, "json")},
		wild(text), []rule{like(best(3)+text, "text"), like(best(2)+application, "json")},
		wild(""), []rule{like(best(2), "json"), like(best(3), "text")})
}
