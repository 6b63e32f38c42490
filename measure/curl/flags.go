package curl

import (
	"cmp"
	"crypto/x509"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
)

// shortFlags gives the long name of each letter.
var shortFlags = map[rune]string{
	'#': "progress-bar", 'A': "user-agent", 'D': "dump-header", 'F': "form", 'G': "get", 'H': "header", 'I': "head",
	'L': "location", 'N': "no-buffer", 'S': "show-error", 'T': "upload-file", 'X': "request", 'b': "cookie", 'c': "cookie-jar", 'd': "data",
	'e': "referer", 'f': "fail", 'g': "globoff", 'i': "include", 'k': "insecure", 'm': "max-time", 'o': "output",
	'q': "disable", 'r': "range", 's': "silent", 'u': "user", 'v': "verbose", 'w': "write-out",

	'0': "http1.0", 'E': "cert", 'K': "config", 'O': "remote-name", 'n': "netrc", 'x': "proxy",
}

// refusedFlags says what to do in place of a flag that is known and not taken.
var refusedFlags = map[string]string{
	"proxy": "set https_proxy where sitegen runs", "resolve": "use --target", "connect-to": "use --target", "unix-socket": "use --target",
	"config": "write its flags out", "netrc": "use -u with a $SECRET", "remote-name": "a probe writes no file",
	"cert": "a probe presents no client certificate", "http1.0": "a probe speaks HTTP/1.1 or HTTP/2",
	"location-trusted": "use -L; credentials never follow a redirect to another origin",
	"retry":            "remove it: safe requests are retried anyway", "connect-timeout": "use --max-time",
}

// switches are the flags without a value. Those with no function only change what curl prints, or ask for what is so anyway.
var switches = map[string]func(*reader){
	"silent": nil, "show-error": nil, "verbose": nil, "no-buffer": nil, "progress-bar": nil, "no-progress-meter": nil,
	"disable": nil, "basic": nil, "no-keepalive": nil, "tlsv1.2": nil,

	"include":               func(r *reader) { r.Include = true },
	"show-headers":          func(r *reader) { r.Include = true },
	"head":                  func(r *reader) { r.Include, r.head = true, true },
	"get":                   func(r *reader) { r.get = true },
	"location":              func(r *reader) { r.Follow = true },
	"post301":               func(r *reader) { r.keepPost = append(r.keepPost, 301) },
	"post302":               func(r *reader) { r.keepPost = append(r.keepPost, 302) },
	"post303":               func(r *reader) { r.keepPost = append(r.keepPost, 303) },
	"fail":                  func(r *reader) { r.Fail = true },
	"fail-with-body":        func(r *reader) { r.Fail = true },
	"compressed":            func(r *reader) { r.compressed = true },
	"insecure":              func(r *reader) { r.insecure = true },
	"globoff":               func(r *reader) { r.globOff = true },
	"path-as-is":            func(r *reader) { r.pathAsIs = true },
	"http1.1":               func(r *reader) { r.protocol = wire.HTTP1 },
	"http2":                 func(r *reader) { r.protocol = wire.HTTP2 },
	"http2-prior-knowledge": func(r *reader) { r.protocol = wire.HTTP2Only },
}

var valueFlags = map[string]func(r *reader, value string) error{
	"url":            (*reader).setURL,
	"header":         (*reader).addHeader,
	"cookie":         (*reader).addCookie,
	"cookie-jar":     always(func(r *reader, v string) { r.KeepsCookies, r.SavesJar = true, jarName(v) }),
	"user":           (*reader).setUser,
	"max-time":       (*reader).setMaxTime,
	"cacert":         (*reader).setRoots,
	"write-out":      (*reader).setWriteOut,
	"upload-file":    (*reader).setUpload,
	"url-query":      (*reader).addQuery,
	"form":           (*reader).addForm,
	"form-string":    (*reader).addFormString,
	"data":           (*reader).addText,
	"data-ascii":     (*reader).addText,
	"data-binary":    func(r *reader, v string) error { return r.addData(v, "&") },
	"data-raw":       always(func(r *reader, v string) { r.addPiece(piece{text: v}, "&") }),
	"data-urlencode": func(r *reader, v string) error { p, err := r.encoded(v); r.addPiece(p, "&"); return err },
	"json":           func(r *reader, v string) error { r.json = true; return r.addData(v, "") },
	"request":        always(func(r *reader, v string) { r.method = v }),
	"user-agent":     always(func(r *reader, v string) { r.agent = &v }),
	"oauth2-bearer":  always(func(r *reader, v string) { r.bearer = v; r.mask(r.hide(v), v) }),
	"max-redirs":     (*reader).setMaxRedirects,
	"referer":        (*reader).setReferer,
	"range":          (*reader).setRange,
	"output":         (*reader).setOutput,
	"dump-header":    (*reader).setDumpHeader,
}

// always is a flag that takes any value.
func always(set func(*reader, string)) func(*reader, string) error {
	return func(r *reader, value string) error { set(r, value); return nil }
}

// readFlags follows curl's grammar, in which a value is whatever comes next and -d=a sends "=a".
func (r *reader) readFlags(args []*arg) error {
	for i := 0; i < len(args); i++ {
		r.current = args[i]
		names, value, attached, err := splitFlag(r.current.text)
		if err != nil {
			return err
		}
		for _, name := range names {
			set, takesValue := valueFlags[name]
			if !takesValue {
				if turnOn := switches[name]; turnOn != nil {
					turnOn(r)
				}
				continue
			}
			if !attached {
				if i++; i == len(args) {
					return diag.Wrong("", "--%s needs a value", name)
				}
				r.current, value = args[i], args[i].text
			}
			if err := set(r, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// splitFlag returns the long names in a word, and the last one's value if the word holds it.
func splitFlag(word string) (names []string, value string, attached bool, err error) {
	if long, ok := strings.CutPrefix(word, "--"); ok {
		long, value, attached = strings.Cut(long, "=")
		if _, isSwitch := switches[long]; valueFlags[long] == nil && (!isSwitch || attached) {
			return nil, "", false, unknownFlag("--"+long, long)
		}
		return []string{long}, value, attached, nil
	}
	if len(word) < 2 || word[0] != '-' {
		return []string{"url"}, word, true, nil
	}
	for i, letter := range word[1:] {
		name := shortFlags[letter]
		if names = append(names, name); valueFlags[name] != nil {
			return names, word[i+2:], i+2 < len(word), nil
		}
		if _, isSwitch := switches[name]; !isSwitch {
			return nil, "", false, unknownFlag("-"+string(letter), name)
		}
	}
	return names, "", false, nil
}

func unknownFlag(typed, name string) error {
	hint := refusedFlags[name]
	if near := diag.Nearest(name, slices.AppendSeq(slices.Collect(maps.Keys(switches)), maps.Keys(valueFlags))); near != "" {
		hint = cmp.Or(hint, "did you mean --"+near+"?")
	}
	return diag.Wrong(hint, "curl's %s is not supported", typed)
}

func (r *reader) addHeader(line string) error {
	name, fromFile := strings.CutPrefix(line, "@")
	if !fromFile {
		r.headers = append(r.headers, line)
		r.mask(r.hideHeader(line), line)
		return nil
	}
	file, err := r.file(name)
	for line := range strings.FieldsFuncSeq(file.text, func(c rune) bool { return c == '\r' || c == '\n' }) {
		r.headers = append(r.headers, line)
		if masked := r.hideHeader(line); masked != line && name == "-" {
			return diag.Wrong("pass it with -H, where it is masked", "a credential typed in a here-document would be published")
		}
	}
	return err
}

func (r *reader) addCookie(list string) error {
	if !strings.Contains(list, "=") && Symbols(list) == nil {
		r.KeepsCookies, r.ReadsJar = true, jarName(list)
		return nil
	}
	r.cookies = append(r.cookies, list)
	r.mask(maskCookies(list), list)
	return nil
}

func (r *reader) setUser(user string) error {
	if !strings.Contains(user, ":") && Symbols(user) == nil {
		return diag.Wrong("write -u 'user:password', or -u 'key:' for none", "curl would stop to ask for a password")
	}
	r.user = user
	r.mask(r.hideUser(user), user)
	return nil
}

func (r *reader) setMaxTime(text string) (err error) {
	if r.MaxTime, err = time.ParseDuration(text + "s"); err != nil || r.MaxTime < 0 || strings.Trim(text, "0123456789.") != "" {
		return diag.Wrong("", "--max-time takes a number of seconds, not %q", text)
	}
	return nil
}

func (r *reader) setMaxRedirects(text string) error {
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 || count > 1000 {
		return diag.Wrong("", "--max-redirs takes a number from 0 to 1000, not %q", text)
	}
	r.MaxRedirects = count
	return nil
}

func (r *reader) setRoots(name string) error {
	file, err := r.file(name)
	if r.roots = x509.NewCertPool(); err == nil && !r.roots.AppendCertsFromPEM([]byte(file.text)) {
		return diag.Wrong("", "%s holds no PEM certificate", name)
	}
	if err == nil {
		r.inputs = r.inputs[:len(r.inputs)-1] // a renewed certificate does not change the probe
	}
	return err
}

func (r *reader) setWriteOut(format string) error {
	if strings.HasPrefix(format, "@") || strings.Contains(format, "%output{") {
		return diag.Wrong("", "-w can neither read nor write a file")
	}
	r.WriteOut = format
	return nil
}

func (r *reader) setReferer(address string) error {
	if strings.Contains(address, ";auto") {
		return diag.Wrong("", "curl's -e ';auto' is not supported")
	}
	r.referer = &address
	return nil
}

func (r *reader) setRange(bytes string) error {
	if r.byteRange = bytes; !strings.Contains(bytes, "-") && Symbols(bytes) == nil {
		r.byteRange += "-"
	}
	return nil
}

func (r *reader) setOutput(name string) error {
	if name != "/dev/null" && name != "-" {
		return diag.Wrong("use -o /dev/null, or leave it out", "a probe writes no file")
	}
	r.Discard = name != "-"
	return nil
}

func (r *reader) setDumpHeader(name string) error {
	if name != "/dev/null" && name != "-" {
		return diag.Wrong("use -D - or -i", "a probe writes no file")
	}
	r.Include = r.Include || name == "-"
	return nil
}
