package curl

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
)

var (
	hasScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	escapes   = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
	// afterHost matches up to a variable that follows the host at once, as in $API$LOCATION.
	afterHost = regexp.MustCompile(`^((?:\w+://)?[^/?#]*?(?:[\w\]]|\w~\.~))(~\.~\w+~\.~)(?:[/?]|$)`)
)

// address returns where the command's first request goes, and the "user:password" in its address.
func (c *Command) address(values Values) (wire.URL, string, error) {
	address, err := expandAddress(c.URL, values)
	if err != nil {
		return wire.URL{}, "", err
	}
	if !hasScheme.MatchString(address) {
		address = "http://" + address
	}
	u, userinfo, err := wire.ParseURL(address)
	if err != nil {
		return u, "", err
	}
	path, query, hasQuery := strings.Cut(u.Target, "?")
	if c.upload != nil && strings.HasSuffix(path, "/") {
		path += strings.ReplaceAll(url.QueryEscape(c.uploadName), "+", "%20")
	}
	added := join(c.query, values)
	if c.get && c.data != nil {
		added = join(c.data, values)
	}
	if strings.ContainsFunc(added, func(r rune) bool { return r <= ' ' }) {
		return u, "", diag.Wrong("use --data-urlencode", "an address cannot hold a space or a control character")
	}
	if added != "" {
		if query != "" && !strings.HasSuffix(query, "&") {
			query += "&"
		}
		query, hasQuery = query+escapes.ReplaceAllStringFunc(added, strings.ToUpper), true
	}
	if u.Target = c.cleanPath(path); hasQuery {
		u.Target += "?" + query
	}
	if userinfo == nil {
		return u, "", nil
	}
	password, _ := userinfo.Password()
	return u, userinfo.Username() + ":" + password, nil
}

// expandAddress puts in the values. One that follows the host is a path, and cannot lead to another host.
func expandAddress(address string, values Values) (string, error) {
	match := afterHost.FindStringSubmatch(address)
	if match == nil {
		return values.Expand(address), nil
	}
	start, rest := values.Expand(match[1]), values.Expand(address[len(match[1]):])
	switch {
	case strings.ContainsAny(hasScheme.ReplaceAllString(start, ""), "/?") || strings.IndexAny(rest, "/?") == 0:
	case strings.HasPrefix(rest, match[2]):
		start += unwrittenSlash
	default:
		return "", diag.Wrong("if it is a whole address, use it alone", "%s follows the host, and does not start with /", Readable(match[2]))
	}
	return start + rest, nil
}

// cleanPath resolves dot segments, escapes what is not ASCII, and writes escapes in upper case.
func (c *Command) cleanPath(path string) string {
	var kept []string
	segments := strings.Split(path, "/")[1:]
	for i, segment := range segments {
		dots := strings.ReplaceAll(strings.ToLower(segment), "%2e", ".")
		if c.pathAsIs || dots != "." && dots != ".." {
			kept = append(kept, segment)
			continue
		}
		if dots == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return escapeHigh(escapes.ReplaceAllStringFunc("/"+strings.Join(kept, "/"), strings.ToUpper))
}

func escapeHigh(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if c > 0x7f || c == ' ' {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// resolve returns where a Location header leads from base.
func (c *Command) resolve(base wire.URL, location string) (wire.URL, error) {
	origin := base.Scheme + "://" + base.Host
	location, _, _ = strings.Cut(location, "#")
	switch {
	case hasScheme.MatchString(location):
	case strings.HasPrefix(location, "//"):
		location = base.Scheme + ":" + location
	case strings.HasPrefix(location, "/"):
		location = origin + location
	case location == "" || location[0] == '?':
		location = origin + cmp.Or(base.Path()+location, base.Target)
	default:
		location = origin + base.Path()[:strings.LastIndex(base.Path(), "/")+1] + location
	}
	location, query, hasQuery := strings.Cut(location, "?")
	u, _, err := wire.ParseURL(strings.ReplaceAll(location, " ", "%20"))
	if err != nil || strings.ContainsFunc(query, func(r rune) bool { return r < ' ' }) {
		return u, fmt.Errorf("the redirect cannot be followed: %w", cmp.Or(err, errors.New("its address holds a control character")))
	}
	if u.Target = c.cleanPath(u.Target); hasQuery {
		u.Target += "?" + escapeHigh(strings.ReplaceAll(query, " ", "+"))
	}
	return u, nil
}
