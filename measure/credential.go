package measure

import (
	"net/url"
	"slices"
	"strings"

	"sitegen/measure/curl"
)

const (
	word = `(?:[A-Z]?[a-z]{1,12}(?:[A-Z][a-z]{2,12}){0,3}|[A-Z]{1,12}|v?\d{1,4}[a-z]?)`

	tokenName = `(?:(?:access|refresh|(?:\b|_)id|auth|session|security|api|bearer)[_-]?token|(?:api|secret(?:[_-]?access)?|private)[_-]?key|secret|password)`
	// Quotes have backslashes before them where the JSON is inside a string.
	tokenInJSON = `(?:` + tokenName + `|"token|"jwt)\\*"\s*:\s*\\*"(?:Bearer )?((?:-----BEGIN[A-Z ]+)?(?:-END[A-Z ]+|[!#-[\]-~]|\\+[/nru]){16,})`
	tokenInForm = `(?:^|[?&#;]|\\u0026)(?:[\w-]*` + tokenName + `|token)=((?:[\w.~+/=%-]|\\+/){16,})`
)

var (
	// inWords matches a setting, a version, a path or an error's code, and no random string.
	inWords = lazy(`^[\W_]*` + word + `(?:[\W_]+` + word + `)*[\W_]*$`)
	// codeOrPath matches words that are joined as those of a passphrase or of a key's prefix are not.
	codeOrPath    = lazy(`[./]|_.*_`)
	sessionCookie = lazy(`(?i)^[^=]*(id|sess|token|auth|key|secret|jwt|srf|login)[^=]*=|; *httponly`)
	issuedToken   = lazy(`(?i)` + tokenInJSON + `|` + tokenInForm)
)

// looksLikeToken is false of a word such as "invalid" or "dark", which an answer may well use for something else.
func looksLikeToken(value string) bool {
	return len(value) >= 16 || len(value) >= 6 && strings.ContainsAny(value, "0123456789")
}

// cookieToken returns a cookie's name, and its value unless that is a setting such as a region.
func cookieToken(cookie string) (name, token string) {
	pair, _, _ := strings.Cut(cookie, ";")
	at := strings.Index(pair, "=") + 1
	name, token = pair[:at], strings.Trim(pair[at:], `" `)
	if unescaped, err := url.PathUnescape(token); err == nil {
		token = unescaped
	}
	if inWords().MatchString(token) && !sessionCookie().MatchString(cookie) {
		return name, ""
	}
	return name, token
}

// maskCookie hides the value of a Set-Cookie. An empty one stays, since it says that the cookie is cleared.
func maskCookie(cookie string) string {
	end := strings.Index(cookie+";", ";")
	start := strings.Index(cookie[:end], "=") + 1
	if start == end {
		return cookie
	}
	return cookie[:start] + curl.Masked + cookie[end:]
}

// maskIssued hides each long value under a name that says it is a credential, such as a service hands out.
func maskIssued(text string) string {
	// The pattern is slow, and most texts hold none of its words.
	lower := strings.ToLower(text)
	if !slices.ContainsFunc([]string{"token", "secret", "key", "password", "jwt"}, func(word string) bool { return strings.Contains(lower, word) }) {
		return text
	}
	var out strings.Builder
	from := 0
	for _, match := range issuedToken().FindAllStringSubmatchIndex(text, -1) {
		start := max(match[2], match[4])
		if value := text[start:match[1]]; !codeOrPath().MatchString(value) || !inWords().MatchString(value) {
			out.WriteString(text[from:start] + curl.Masked)
			from = match[1]
		}
	}
	return out.String() + text[from:]
}
