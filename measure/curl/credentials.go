package curl

import (
	"regexp"
	"strings"

	"sitegen/internal/wire"
)

// Masked stands for a credential.
const Masked = "(secret)"

var (
	userinfo         = regexp.MustCompile(`^((?:\w+://)?(?:[^/?#@:]*:)?)([^/?#]*)@`)
	credentialHeader = regexp.MustCompile(`^((proxy-)?authorization|cookie|(x-)?([a-z]+-)?(api-?key|(auth|access|refresh|session|subject|vault|csrf|xsrf|private|security)-?token))$`)
	// noCredential is what an author types to show a refusal, or where a reader's own value goes.
	noCredential = regexp.MustCompile(`^(<[A-Za-z_ -]+>|YOUR(_[A-Z]+)+|(invalid|expired|wrong|bad)([_-](token|key))?)$`)
)

// IsCredential reports whether a request header of that lower-case name is never shown.
func IsCredential(name string) bool { return credentialHeader.MatchString(name) }

// masked returns what is shown of a credential: itself only if it is a variable or plainly none.
func masked(value string) string {
	if strings.Trim(symbol.ReplaceAllString(value, ""), " :") == "" || noCredential.MatchString(value) {
		return value
	}
	return Masked
}

// hide is masked, and notes the credential.
func (r *reader) hide(value string) string {
	if masked(value) == value {
		return value
	}
	r.Credentials = append(r.Credentials, value)
	return Masked
}

// mask shows the current word with shown in place of the value that it ends in.
func (r *reader) mask(shown, value string) {
	if flag, found := strings.CutSuffix(r.current.text, value); found && shown != value {
		r.current.shown = quote(flag + shown)
	}
}

// hideUser masks the password of "user:password", or else the user, which is then a key.
func (r *reader) hideUser(value string) string {
	user, password, _ := strings.Cut(value, ":")
	if password == "" {
		return r.hide(user) + value[len(user):]
	}
	return user + ":" + r.hide(password)
}

func maskCookies(list string) string {
	cookies := strings.Split(list, ";")
	for i, cookie := range cookies {
		name := cookie[:strings.Index(cookie, "=")+1]
		cookies[i] = name + masked(cookie[len(name):])
	}
	return strings.Join(cookies, ";")
}

func (r *reader) hideHeader(line string) string {
	name, value := wire.Split(line)
	if !IsCredential(name) || value == "" {
		return line
	}
	start := line[:strings.LastIndex(line, value)]
	if name == "cookie" {
		return start + maskCookies(value)
	}
	if scheme, token, found := strings.Cut(value, " "); found && strings.HasSuffix(name, "authorization") {
		return start + scheme + " " + r.hide(token)
	}
	return start + r.hide(value)
}

// MaskHeader returns a request's header line as it may be shown: a symbol stays, and a typed credential goes.
func MaskHeader(line string) string { return new(reader).hideHeader(line) }
