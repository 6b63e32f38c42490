package measure

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"sitegen/measure/jsontext"
)

// A difference is one part of an answer that is not as it was. An absent part is "".
type difference struct {
	what, old, now string
	remedies       []string // the directives that would mask it
}

func (d difference) String() string {
	// Of two long texts, show the place where they part.
	same := 0
	for same < min(len(d.old), len(d.now)) && d.old[same] == d.now[same] {
		same++
	}
	brief := func(text string) string {
		if same > cellLength/2 && max(len(d.old), len(d.now)) > cellLength {
			text = "…" + strings.ToValidUTF8(text[same-20:], "")
		}
		return cmp.Or(shorten(text, cellLength), "(absent)")
	}
	return fmt.Sprintf("%s: %s → %s", shorten(d.what, cellLength), brief(d.old), brief(d.now))
}

// explaining are the headers that a table shows.
var explaining = []string{"allow", "location", "retry-after", "www-authenticate"}

// drift returns how two entries of a probe differ. Between deployments only what the table shows or
// the page expects is compared.
func drift(p *probe, old, now *entry) (all []difference) {
	add := func(what, was, is string, remedies ...string) {
		if was != is {
			all = append(all, difference{what, was, is, remedies})
		}
	}
	a, b := &old.Answer, &now.Answer
	add("status", strconv.Itoa(a.Status), strconv.Itoa(b.Status))
	add("redirects", strings.Join(a.Redirects, ", "), strings.Join(b.Redirects, ", "), "varies header location")
	lenient := old.Elsewhere || now.Elsewhere
	was, is := a.Header.Map(), b.Header.Map()
	for _, name := range sortedKeys(was, is) {
		x, had := was[name]
		y, has := is[name]
		switch {
		case x == y && had == has:
		case lenient && name == "content-type" && !p.names(name):
			add("header "+name, a.Header.MediaType(), b.Header.MediaType())
		case lenient && !slices.Contains(explaining, name) && !p.names(name):
		case name == "content-length" && (a.Body != "" || b.Body != "" || x == varies || y == varies): // the body speaks for itself
		case isTransient(name) || slices.Contains(p.varies.headers, name):
		case had && has && slices.Equal(inAnyOrder(a, name), inAnyOrder(b, name)):
		default:
			add("header "+name, present(x, had), present(y, has), "varies header "+name)
		}
	}
	add("body", a.Remark, b.Remark)
	all = append(all, bodyDrift(a, b)...)
	for _, name := range sortedKeys(old.Values, now.Values) {
		x, had := old.Values[name]
		if y, has := now.Values[name]; had && has && !slices.ContainsFunc(all, func(d difference) bool { return d.what == name }) {
			add(name, present(*cmp.Or(x, new("")), x != nil), present(*cmp.Or(y, new("")), y != nil), "varies "+name)
		}
	}
	if filters := p.command.Filters; filters != nil && filters[0].Path != "" {
		for i, d := range all {
			if old.Values[d.what] == nil {
				all[i].remedies = changeAll(d.remedies, func(remedy string) string { return beforeJQ(remedy, filters[0].Path) })
			}
		}
	}
	return all
}

// inAnyOrder returns a header's lines, sorted. Of a header that is a set it returns the members,
// which some frameworks list in another order each time they start.
func inAnyOrder(a *answer, name string) []string {
	values := a.Header.Values(name)
	if name == "allow" || name == "vary" || strings.HasPrefix(name, "access-control-") {
		values = a.Header.Members(name)
	}
	return slices.Sorted(slices.Values(values))
}

// beforeJQ turns a remedy for what jq has left into one for the whole body, which is what varies reads.
func beforeJQ(remedy, path string) string {
	if rest, isJSON := strings.CutPrefix(remedy, "varies json $"); isJSON {
		return "varies json " + path + rest
	} else if strings.HasPrefix(remedy, "varies body") {
		return "varies json " + path
	}
	return remedy
}

func present(value string, has bool) string {
	if has {
		return cmp.Or(value, "(empty)")
	}
	return ""
}

// names reports whether a header is in the probe's columns, prose or expectations.
func (p *probe) names(header string) bool {
	named := func(f field) bool { return f.kind == "header" && f.name == header }
	return slices.ContainsFunc(p.wanted, named) || slices.ContainsFunc(p.expects, func(e expectation) bool { return named(e.field) })
}

func bodyDrift(a, b *answer) []difference {
	if a.Body == b.Body {
		return nil
	}
	if !a.isStream() || !b.isStream() {
		return textDrift(string(a.Body), string(b.Body))
	}
	// With the data left out, two streams differ only in their events' names, ids and comments.
	frame := func(stream body) string { return changeData(string(stream), func(string) string { return "" }) }
	all := lineDrift(frame(a.Body), frame(b.Body))
	was, is := a.events(), b.events()
	for i := range min(len(was), len(is)) {
		all = append(all, textDrift(was[i].data, is[i].data)...)
	}
	if all == nil && len(was) != len(is) {
		return lineDrift(string(a.Body), string(b.Body))
	}
	return all
}

func textDrift(old, now string) []difference {
	x, wasJSON := jsontext.Decode(old)
	if y, isJSON := jsontext.Decode(now); wasJSON && isJSON {
		return jsonDrift(nil, "", "$", x, y)
	}
	return lineDrift(old, now)
}

var (
	plainKey = lazy(`^[A-Za-z_]\w*$`)
	index    = lazy(`\[\d+\]`)
)

// missing stands for a key or an item that one side lacks.
type missing struct{}

// jsonDrift compares values, so the order of keys and the space between them are no drift.
func jsonDrift(all []difference, parent, step string, old, now any) []difference {
	path := parent + step
	oldObject, wasObject := old.(map[string]any)
	nowObject, isObject := now.(map[string]any)
	oldList, wasList := old.([]any)
	nowList, isList := now.([]any)
	switch {
	case wasObject && isObject:
		for _, key := range sortedKeys(oldObject, nowObject) {
			step := "." + key
			if !plainKey().MatchString(key) {
				step = "[" + jsontext.Encode(key) + "]"
			}
			all = jsonDrift(all, path, step, member(oldObject, key), member(nowObject, key))
		}
	case wasList && isList:
		for i := range max(len(oldList), len(nowList)) {
			all = jsonDrift(all, path, "["+strconv.Itoa(i)+"]", item(oldList, i), item(nowList, i))
		}
	case !sameValue(spell(old), spell(now)):
		remedy := path
		if old == (missing{}) || now == (missing{}) {
			remedy = parent
		}
		all = append(all, difference{"json " + path, spell(old), spell(now), []string{"varies json " + index().ReplaceAllString(remedy, "[*]")}})
	}
	return all
}

func member(object map[string]any, key string) any {
	if value, has := object[key]; has {
		return value
	}
	return missing{}
}

func item(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return missing{}
}

func spell(value any) string {
	if value == (missing{}) {
		return ""
	}
	return jsontext.Encode(value)
}

// sameValue reports whether two texts are the same, or one number in two spellings.
func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	x, _, errX := big.ParseFloat(a, 10, 256, big.ToNearestEven)
	y, _, errY := big.ParseFloat(b, 10, 256, big.ToNearestEven)
	return errX == nil && errY == nil && x.Cmp(y) == 0
}

// lineDrift compares texts line by line, once the lines that they start and end with alike are set aside.
func lineDrift(old, now string) (all []difference) {
	was, is, first := strings.Split(old, "\n"), strings.Split(now, "\n"), 1
	for len(was) > 0 && len(is) > 0 && was[0] == is[0] {
		was, is, first = was[1:], is[1:], first+1
	}
	for len(was) > 0 && len(is) > 0 && was[len(was)-1] == is[len(is)-1] {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	if len(was) != len(is) {
		lines := func(all []string) string { return present(strings.Join(all, " ⏎ "), len(all) > 0) }
		return []difference{{what: fmt.Sprint("body, line ", first), old: lines(was), now: lines(is)}}
	}
	for i := range was {
		if was[i] != is[i] {
			all = append(all, difference{fmt.Sprint("body, line ", first+i), present(was[i], true), present(is[i], true), nil})
			if len(all) <= maxDetails {
				all[len(all)-1].remedies = remediesFor(was[i], is[i])
			}
		}
	}
	return all
}
