package curl_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"sitegen/internal/diag"
	"sitegen/measure/curl"
)

func TestTypedCredentialsAreNotShown(t *testing.T) {
	for typed, want := range map[string]string{
		`curl a -H 'Authorization: Bearer abc'  -s`:   `curl a -H 'Authorization: Bearer (secret)'  -s`,
		`curl a -H "Authorization: Bearer $T"`:        `curl a -H "Authorization: Bearer $T"`,
		`curl a -u 'me:<password>' -H 'api-key: bad'`: `curl a -u 'me:<password>' -H 'api-key: bad'`,
		"$ curl a \\\n>  -s":                          "curl a \\\n -s",
		`curl a -sume:abc`:                            `curl a '-sume:(secret)'`,
		`curl a -u sk_abc: --oauth2-bearer abc`:       `curl a -u '(secret):' --oauth2-bearer '(secret)'`,
		`curl a -u "$A:$B" -b "a=abc; b=$B"`:          `curl a -u "$A:$B" -b "a=(secret); b=$B"`,
		`curl http://me:abc@a/b@c -H X-Api-Key:abc`:   `curl 'http://me:(secret)@a/b@c' -H 'X-Api-Key:(secret)'`,
		"$ curl a \\\n  -H $'cookie: a=abc' # note\n": "curl a \\\n  -H 'cookie: a=(secret)'",
	} {
		if command, err := parseCommand(typed); err != nil || command.Shown != want {
			t.Errorf("%s: got %+v, %v", typed, command, err)
		}
	}
}

func TestValueStaysAValue(t *testing.T) {
	command, err := parseCommand(`curl http://a/ -d "$V"`)
	if err != nil {
		t.Fatal(err)
	}
	if hop, err := command.Request(curl.Values{"V": "@secret.txt"}); err != nil || string(hop.Body) != "@secret.txt" {
		t.Errorf("got %+v, %v", hop, err)
	}
	for _, text := range []string{`curl http://a/ -H "x: $V"`, `curl "http://a/$V"`, `curl http://a/ -X "$V"`, `curl -G http://a/ -d "$V"`} {
		command, _ := parseCommand(text)
		if _, err := command.Request(curl.Values{"V": "a\r\n\r\nDELETE / HTTP/1.1"}); err == nil {
			t.Errorf("%s takes a line break", text)
		}
	}
}

func FuzzParseCommand(f *testing.F) {
	commands, _ := os.ReadFile("testdata/commands.sh")
	for command := range strings.SplitSeq(string(commands), "\n\n") {
		f.Add(command)
	}
	f.Add("T=$(curl a | jq -r '.a[0].\"b\"' | head -1)")
	f.Fuzz(func(t *testing.T, text string) {
		command, err := parseCommand(text)
		if err != nil {
			return
		}
		if hop, err := command.Request(nil); err == nil && strings.ContainsAny(hop.Method+hop.URL.Target+strings.Join(hop.Header, ""), "\r\n") {
			t.Errorf("a line break gets into the head: %+v", hop)
		}
	})
}

// parseCommand reads one curl command that names no file.
func parseCommand(text string) (*curl.Command, error) {
	script, problems := curl.Parse(diag.Pos{}, text)
	if len(problems) > 0 {
		return nil, problems[0]
	}
	if len(script.Statements) != 1 {
		return nil, errors.New("the text is not one command")
	}
	return script.Statements[0].Command(curl.Scope{})
}
