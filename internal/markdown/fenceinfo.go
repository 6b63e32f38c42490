package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// fenceInfo is what the dialects say after a fence's backticks.
type fenceInfo struct {
	lang, title string
	rest        string // what follows the language, or "measure"
	hides       string // what the lines that mdBook hides start with
	measure     bool
	tab         bool
	irregular   bool // the first word is more than the language
	ranges      []markedLines
}

// markedLines are lines such as "1,3-5" and the class that they get.
type markedLines struct{ class, lines string }

var (
	infoLanguage = regexp.MustCompile(`^(?:\{\s*\.)?([^\s{}\[,:="']*)(=?)`)
	infoWord     = regexp.MustCompile(`([\w@-]+)=(?:"([^"]*)"|'([^']*)'|\{([^}]*)\}+|(\S*))|\{([\d\s,-]+)\}|\[((?:\[[^\]]*\]|[^\]])*)\]|("[^"]*"|'[^']*'|/[^/]*/(?:\s|$)|[^\s{}]+)`)
	lineRange    = regexp.MustCompile(`(\d+)(?:-(\d+))?`)
)

// parseInfo reads an info string. With bareTitle, words that mean nothing else are the title (Mintlify).
func parseInfo(text string, bareTitle bool) fenceInfo {
	if !strings.ContainsAny(text, " \t{[,:=") {
		return fenceInfo{lang: strings.Clone(text), measure: strings.EqualFold(text, "measure")}
	}
	text = strings.Clone(text)
	var info fenceInfo
	if match := infoLanguage.FindStringSubmatch(text); match[2] == "" {
		info.lang, info.rest = match[1], strings.TrimSpace(text[len(match[0]):])
	} else {
		info.rest = text
	}
	info.irregular = strings.Fields(text + " -")[0] != info.lang
	isShell := slices.Contains([]string{"sh", "bash", "shell", "zsh", "console", "curl"}, strings.ToLower(info.lang))
	if words := strings.Fields(info.rest); isShell && len(words) > 0 && strings.EqualFold(words[0], "measure") {
		return fenceInfo{lang: info.lang, measure: true, rest: strings.TrimSpace(info.rest[len("measure"):])}
	}
	if _, prefix, found := strings.Cut(info.rest, "hidelines="); found {
		info.hides = prefix[:strings.IndexAny(prefix+",", ", ")]
	}
	var bare []string
	for _, word := range infoWord.FindAllStringSubmatch(info.rest, -1) {
		value := word[2] + word[3] + word[4] + word[5]
		switch key := word[1]; {
		case key == "title" || key == "filename" || key == "label":
			info.title = value
		case key == "hl_lines" || key == "highlight" || key == "mark" && word[4] != "":
			info.ranges = append(info.ranges, markedLines{"mark", value})
		case (key == "ins" || key == "del") && word[4] != "":
			info.ranges = append(info.ranges, markedLines{key, value})
		case key == "tab" || word[8] == "tab":
			info.tab, info.title = true, cmp.Or(info.title, word[2]+word[3]+word[5])
		case word[6] != "":
			info.ranges = append(info.ranges, markedLines{"mark", word[6]})
		case word[7] != "":
			info.title = word[7]
		case word[8] != "" && !slices.Contains([]string{"lines", "wrap", "expandable", "twoslash", "showLineNumbers"}, word[8]):
			bare = append(bare, word[8])
		}
	}
	if info.title == "" && bareTitle && !info.irregular {
		info.title = strings.Trim(strings.Join(bare, " "), `"`)
	}
	return info
}

// marks returns the class of each marked line of a block that has count lines.
func (info fenceInfo) marks(count int) map[int]string {
	if info.ranges == nil {
		return nil
	}
	marks := map[int]string{}
	for _, marked := range info.ranges {
		for _, match := range lineRange.FindAllStringSubmatch(marked.lines, 100) {
			first, _ := strconv.Atoi(match[1])
			last, _ := strconv.Atoi(match[2])
			for line := first; line <= min(max(first, last), count); line++ {
				marks[line] = marked.class
			}
		}
	}
	return marks
}
