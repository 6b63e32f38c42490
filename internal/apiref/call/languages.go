package call

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/apiref/spec"
)

// Curl returns the call as a curl command.
func (c *Call) Curl() string {
	first := "curl "
	hasBody := c.Body.JSON != nil || c.Body.Text != "" || c.Body.File != "" || c.Body.Form != nil
	if c.Method == "HEAD" && !hasBody {
		first += "-I "
	} else if c.Method != "GET" || hasBody {
		first += "-X " + shellWord(c.Method) + " "
	}
	lines := []string{first + withVariables(c.URL, shellText)}
	if c.Basic {
		lines = append(lines, `-u "$`+User+":$"+Password+`"`)
	}
	for _, h := range c.Headers {
		if h.Value == "" { // with a colon, curl would leave it out
			lines = append(lines, "-H "+shellWord(h.Name+";"))
		} else {
			lines = append(lines, "-H "+withVariables(h.Name+": "+h.Value, shellText))
		}
	}
	switch {
	case c.Body.JSON != nil:
		lines = append(lines, "-d "+shellWord(indented(c.Body.JSON, "  ")))
	case c.Body.Text != "":
		lines = append(lines, "--data-raw "+shellWord(c.Body.Text))
	case c.Body.File != "":
		lines = append(lines, "--data-binary @"+c.Body.File)
	}
	for _, field := range c.Body.Form {
		switch {
		case !c.Body.Multipart:
			lines = append(lines, "--data-urlencode "+shellWord(strings.NewReplacer("%5B", "[", "%5D", "]").Replace(escape(field.Name))+"="+field.Value))
		case field.File:
			lines = append(lines, "-F "+shellWord(strings.TrimSuffix(field.Name+"=@"+field.Value+";type="+field.Type, ";type=")))
		case field.Type != "":
			lines = append(lines, "-F "+shellWord(field.Name+"="+formWord(field.Value)+";type="+field.Type))
		default:
			lines = append(lines, "--form-string "+shellWord(field.Name+"="+field.Value))
		}
	}
	return strings.Join(lines, " \\\n  ")
}

// formWord quotes a value for -F where curl would read a part of it as syntax.
func formWord(text string) string {
	if !strings.Contains(text, ";") && text == strings.Trim(text, `@<(" `+"\t\r\n") {
		return text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

func shellWord(text string) string {
	if text != "" && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(strings.ReplaceAll(text, mark, ""), "'", `'\''`) + "'"
}

// withVariables quotes text in a language. Of the pieces that write gets, every second is a variable's name.
func withVariables(text string, write func(pieces []string) string) string {
	return write(strings.Split(text, mark))
}

func shellText(pieces []string) string {
	if len(pieces) == 1 {
		return shellWord(pieces[0])
	}
	for i, piece := range pieces {
		if i%2 == 1 {
			pieces[i] = "$" + piece
		} else if strings.ContainsAny(piece, "\"\\$`!") {
			pieces[i] = `"` + shellWord(piece) + `"`
		}
	}
	return `"` + strings.Join(pieces, "") + `"`
}

// sum returns a writer of texts as the sum of strings and of the variables that read names.
func sum(read func(name string) string) func([]string) string {
	return func(pieces []string) string {
		var terms []string
		for i, piece := range pieces {
			if i%2 == 1 {
				terms = append(terms, read(piece))
			} else if piece != "" {
				terms = append(terms, quote(piece))
			}
		}
		return cmp.Or(strings.Join(terms, " + "), `""`)
	}
}

func quote(text string) string { return spec.Text(text).JSON() }

func indented(value *spec.Node, indent string) string {
	return strings.ReplaceAll(value.Indented(), "\n", "\n"+indent)
}

// group returns items between brackets, one a line.
func group(open string, items []string, indent, closing string) string {
	var out strings.Builder
	for _, item := range items {
		out.WriteString("\n" + indent + strings.ReplaceAll(item, "\n", "\n"+indent) + ",")
	}
	if items != nil {
		out.WriteByte('\n')
	}
	return open + out.String() + closing
}

// JavaScript returns the call as a Node.js module that uses fetch.
func (c *Call) JavaScript() string {
	text := sum(func(name string) string { return "process.env." + name })
	var before string
	var options, headers, fields []string
	if c.Method != "GET" {
		options = append(options, "method: "+quote(c.Method))
	}
	if c.Basic {
		headers = append(headers, `"Authorization": "Basic " + btoa(process.env.`+User+` + ":" + process.env.`+Password+")")
	}
	for _, h := range c.Headers {
		headers = append(headers, quote(h.Name)+": "+withVariables(h.Value, text))
	}
	if headers != nil {
		options = append(options, group("headers: {", headers, "  ", "}"))
	}
	for _, field := range c.Body.Form {
		value, typed := quote(field.Value), ""
		if field.Type != "" {
			typed = ", { type: " + quote(field.Type) + " }"
		}
		if field.File {
			value = "await openAsBlob(" + value + typed + "), " + value
		} else if typed != "" {
			value = "new Blob([" + value + "]" + typed + `), ""`
		}
		fields = append(fields, quote(field.Name)+", "+value)
	}
	if c.Body.File != "" || slices.ContainsFunc(c.Body.Form, func(p Pair) bool { return p.File }) {
		before = "import { openAsBlob } from \"node:fs\";\n\n"
	}
	switch {
	case c.Body.JSON != nil && !fitsJavaScript(c.Body.JSON):
		options = append(options, "body: "+quote(c.Body.JSON.JSON()))
	case c.Body.JSON != nil:
		options = append(options, "body: JSON.stringify("+c.Body.JSON.Indented()+")")
	case c.Body.Text != "":
		options = append(options, "body: "+quote(c.Body.Text))
	case c.Body.File != "":
		options = append(options, "body: await openAsBlob("+quote(c.Body.File)+")")
	case fields != nil:
		class := "URLSearchParams"
		if c.Body.Multipart {
			class = "FormData"
		}
		before += "const body = new " + class + "();\nbody.append(" + strings.Join(fields, ");\nbody.append(") + ");\n\n"
		options = append(options, "body")
	}
	arguments := withVariables(c.URL, text)
	if options != nil {
		arguments += group(", {", options, "  ", "}")
	}
	return before + "const response = await fetch(" + arguments + ");\nconsole.log(response.status, await response.text());"
}

// fitsJavaScript reports whether a value stays the same as a literal: no integer is rounded, and no key is special.
func fitsJavaScript(n *spec.Node) bool {
	if n.Kind == spec.Number && !strings.ContainsAny(n.Text, ".eE") {
		_, err := strconv.ParseInt(n.Text, 10, 54)
		return err == nil
	}
	return !slices.ContainsFunc(n.Entries, func(e spec.Entry) bool { return e.Key == "__proto__" || !fitsJavaScript(e.Value) })
}

// Python returns the call as a script that uses requests.
func (c *Call) Python() string {
	const indent = "    "
	text := sum(func(name string) string { return "os.environ[" + strconv.Quote(name) + "]" })
	function, arguments := strings.ToLower(c.Method), []string{withVariables(c.URL, text)}
	if !slices.Contains([]string{"get", "post", "put", "patch", "delete", "head", "options"}, function) {
		function, arguments = "request", []string{quote(c.Method), arguments[0]}
	}
	if c.Basic {
		arguments = append(arguments, `auth=(os.environ["`+User+`"], os.environ["`+Password+`"])`)
	}
	var headers, fields []string
	for _, h := range c.Headers {
		headers = append(headers, quote(h.Name)+": "+withVariables(h.Value, text))
	}
	if headers != nil {
		arguments = append(arguments, group("headers={", headers, indent, "}"))
	}
	for _, field := range c.Body.Form {
		value := quote(field.Value)
		switch {
		case field.File && field.Type != "":
			value = "(" + value + ", open(" + value + `, "rb"), ` + quote(field.Type) + ")"
		case field.File:
			value = "open(" + value + `, "rb")`
		case field.Type != "":
			value = "(None, " + value + ", " + quote(field.Type) + ")"
		case c.Body.Multipart:
			value = "(None, " + value + ")"
		}
		fields = append(fields, "("+quote(field.Name)+", "+value+")")
	}
	switch {
	case c.Body.JSON != nil:
		arguments = append(arguments, "json="+pythonValue(c.Body.JSON))
	case c.Body.Text != "":
		arguments = append(arguments, "data="+quote(c.Body.Text)+".encode()")
	case c.Body.File != "":
		arguments = append(arguments, "data=open("+quote(c.Body.File)+`, "rb")`)
	case fields != nil && c.Body.Multipart:
		arguments = append(arguments, group("files=[", fields, indent, "]"))
	case fields != nil:
		arguments = append(arguments, group("data=[", fields, indent, "]"))
	}
	request := group("response = requests."+function+"(", arguments, indent, ")")
	if strings.Contains(request, "os.environ[") {
		return "import os\nimport requests\n\n" + request + "\nprint(response.status_code, response.text)"
	}
	return "import requests\n\n" + request + "\nprint(response.status_code, response.text)"
}

func pythonValue(n *spec.Node) string {
	var items []string
	for _, e := range n.Entries {
		if n.Kind == spec.Object {
			items = append(items, quote(e.Key)+": "+pythonValue(e.Value))
		} else {
			items = append(items, pythonValue(e.Value))
		}
	}
	switch n.Kind {
	case spec.Object:
		return group("{", items, "    ", "}")
	case spec.Array:
		return group("[", items, "    ", "]")
	case spec.Null:
		return "None"
	case spec.Bool:
		return strings.ToUpper(n.Text[:1]) + n.Text[1:]
	}
	return n.JSON()
}
