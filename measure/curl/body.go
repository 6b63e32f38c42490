package curl

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"strings"

	"sitegen/internal/diag"
)

// A piece is part of a body or a query.
type piece struct {
	prefix string // as it is: the separator, and the name of an encoded value
	text   string
	file   bool // text holds no symbols, whatever it looks like
	encode bool
}

func (p piece) expand(values Values) string {
	text := p.text
	if !p.file {
		text = values.Expand(text)
	}
	if p.encode {
		text = url.QueryEscape(text)
	}
	return values.Expand(p.prefix) + text
}

func join(pieces []piece, values Values) string {
	var out strings.Builder
	for _, p := range pieces {
		out.WriteString(p.expand(values))
	}
	return out.String()
}

func (r *reader) addPiece(p piece, separator string) {
	if len(r.data) > 1 || join(r.data, nil) != "" {
		p.prefix = separator + p.prefix
	}
	r.data = append(r.data, p)
}

func (r *reader) addData(value, separator string) (err error) {
	p := piece{text: value}
	if name, fromFile := strings.CutPrefix(value, "@"); fromFile {
		p, err = r.file(name)
	}
	r.addPiece(p, separator)
	return err
}

// addText is -d, which drops the line ends of a file.
func (r *reader) addText(value string) error {
	err := r.addData(value, "&")
	if last := &r.data[len(r.data)-1]; strings.HasPrefix(value, "@") {
		last.text = strings.NewReplacer("\r", "", "\n", "", "\x00", "").Replace(last.text)
	}
	return err
}

// encoded reads the forms of --data-urlencode: v, =v, n=v, @f and n@f.
func (r *reader) encoded(value string) (p piece, err error) {
	name, text, found := strings.Cut(value, "=")
	if p.text = text; !found {
		if name, text, found = strings.Cut(value, "@"); found {
			p, err = r.file(text)
		} else {
			name, p.text = "", value
		}
	}
	if p.encode = true; name != "" {
		p.prefix = name + "="
	}
	return p, err
}

func (r *reader) addQuery(value string) (err error) {
	text, asItIs := strings.CutPrefix(value, "+")
	p := piece{text: text}
	if !asItIs {
		p, err = r.encoded(value)
	}
	if r.query != nil {
		p.prefix = "&" + p.prefix
	}
	r.query = append(r.query, p)
	return err
}

func (r *reader) setUpload(name string) error {
	if name == "-" || name == "." {
		return diag.Wrong("use -X PUT --data-binary @-", "curl's -T %s is not supported", name)
	}
	file, err := r.file(name)
	r.upload, r.uploadName = &file, path.Base(name)
	return err
}

// A formPart is one -F.
type formPart struct {
	name, fileName, contentType string
	content                     piece
}

func (r *reader) addFormString(field string) error {
	name, text, found := strings.Cut(field, "=")
	if !found {
		return diag.Wrong("", "a form field is written name=value")
	}
	r.form = append(r.form, formPart{name: name, content: piece{text: text}})
	return nil
}

func (r *reader) addForm(field string) (err error) {
	if err := r.addFormString(field); err != nil {
		return err
	}
	part := &r.form[len(r.form)-1]
	rest, kind := part.content.text, ""
	if strings.HasPrefix(rest, "@") || strings.HasPrefix(rest, "<") || strings.HasPrefix(rest, "(") {
		kind, rest = rest[:1], rest[1:]
	}
	quoted := strings.HasPrefix(rest, `"`)
	part.content.text, rest = formWord(rest)
	switch name := part.content.text; {
	case kind == "(" || kind == "@" && !quoted && strings.Contains(name, ","):
		return diag.Wrong("", "nested parts in -F are not supported")
	case kind == "@":
		part.fileName = path.Base(name)
		part.content, err = r.file(name)
	case kind == "<":
		part.content, err = r.file(name)
	}
	pathName := part.fileName
	for rest != "" {
		key, value, _ := strings.Cut(strings.TrimLeft(rest[1:], " "), "=")
		switch value, rest = formWord(value); {
		case key == "type":
			part.contentType = value
		case key == "filename":
			part.fileName = value
		case key == "charset" && part.contentType != "":
			part.contentType += field[strings.LastIndex(field, ";") : len(field)-len(rest)]
		default:
			return diag.Wrong("use --form-string for a value that holds a semicolon", "only ;type= and ;filename= are understood in -F")
		}
	}
	part.contentType = cmp.Or(part.contentType, guessType(part.fileName), guessType(pathName))
	if kind == "@" {
		part.contentType = cmp.Or(part.contentType, "application/octet-stream")
	}
	return err
}

// formWord takes a value, in double quotes or not, and returns the rest from its semicolon on.
func formWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	for i := 1; i < len(text) && text[0] == '"'; i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			after := text[i:]
			return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(text[1:i]), after[strings.Index(after+";", ";"):]
		}
	}
	end := strings.Index(text+";", ";")
	return strings.TrimRight(text[:end], " \t"), text[end:]
}

// guessType knows the endings that curl does, and no others.
func guessType(name string) string {
	return map[string]string{
		".gif": "image/gif", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".svg": "image/svg+xml",
		".txt": "text/plain", ".htm": "text/html", ".html": "text/html", ".pdf": "application/pdf", ".xml": "application/xml",
	}[strings.ToLower(path.Ext(name))]
}

// multipart returns a form's body. Its boundary comes from its content, so a probe sends the same bytes each time.
func multipart(parts []formPart, values Values) (body, boundary string) {
	escape := strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A").Replace
	var texts []string
	for _, part := range parts {
		head := "Content-Disposition: form-data"
		if part.name != "" {
			head += `; name="` + escape(values.Expand(part.name)) + `"`
		}
		if part.fileName != "" {
			head += `; filename="` + escape(values.Expand(part.fileName)) + `"`
		}
		if part.contentType != "" {
			head += "\r\nContent-Type: " + values.Expand(part.contentType)
		}
		texts = append(texts, "\r\n"+head+"\r\n\r\n"+part.content.expand(values)+"\r\n--")
	}
	sum := sha256.Sum256(fmt.Append(nil, parts))
	boundary = fmt.Sprintf("%s%x", strings.Repeat("-", 24), sum[:11])
	return "--" + boundary + strings.Join(texts, boundary) + boundary + "--\r\n", boundary
}
