package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"sitegen/internal/testenv"
	"sitegen/internal/testenv/browser"
)

// shop is the service of testdata/openapi/departures.txtar. While it is faulty it departs from its spec in five ways.
func shop(faulty *atomic.Bool) http.Handler {
	type answer struct {
		status          int
		mediaType, body string
	}
	const json = "application/json; charset=utf-8"
	mux := http.NewServeMux()
	for pattern, answers := range map[string][]answer{
		"GET /v1/pets": {
			{200, json, `[{"name":"Rex","age":null},{"name":"Tom","age":3,"shelf":"a"}]`},
			{200, json, `[{"name":"` + strings.Repeat("longer than a record keeps", 3000) + `"},{"name":"Tom","age":"3"},{"name":"Bo","age":"4"}]`},
		},
		"GET /v1/pets/1":    {{200, json, `{"name":"Rex"}`}, {200, json, `{"age":2}`}},
		"POST /v1/pets":     {{201, json, `{"name":"Rex"}`}, {200, json, `{"name":"Rex"}`}},
		"GET /v1/report":    {{200, "text/csv", "a,b\n"}, {200, "text/html", "<p>a"}},
		"GET /v1/status":    {{200, json, `{"state":"up"}`}, {200, json, `{"state":"fine"}`}},
		"GET /v1/pets/mine": {{204, "", ""}},
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			a := answers[0]
			if faulty.Load() {
				a = answers[len(answers)-1]
			}
			w.Header().Set("Content-Type", a.mediaType)
			w.WriteHeader(a.status)
			fmt.Fprint(w, a.body)
		})
	}
	return mux
}

// In these scripts "shop faulty|sound" sets the state of a service, whose address replaces $SHOP in the site.
func TestOpenAPIScripts(t *testing.T) {
	var states sync.Map
	runScripts(t, "openapi", scriptCommands{"shop": func(ts *testscript.TestScript, _ bool, args []string) {
		faulty, started := states.LoadOrStore(ts, new(atomic.Bool))
		if faulty.(*atomic.Bool).Store(args[0] == "faulty"); started {
			return
		}
		server := httptest.NewServer(shop(faulty.(*atomic.Bool)))
		ts.Defer(server.Close)
		ts.Setenv("SHOP", server.URL)
		for _, name := range []string{"sitegen.toml", "content/index.md"} {
			ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.ReplaceAll(ts.ReadFile(name), "$SHOP", server.URL)), 0o666))
		}
	}})
}

func buildSpec(t *testing.T, spec string) (out string) {
	t.Helper()
	out = t.TempDir()
	if printed, err := exec.Command("sitegen", "build", spec, "--out", out, "--strict").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	return out
}

func TestSharedSpecs(t *testing.T) {
	for name, operations := range map[string]int{
		"museum-3.1.yaml": 8, "petstore-3.0.yaml": 19, "starter/openapi.yaml": 12, "openai-3.1.yaml": 288,
		"netlify-2.0.yaml": 174 - 8, // less those marked x-internal
	} {
		t.Run(name, func(t *testing.T) {
			out := buildSpec(t, testenv.Shared(t, "openapi/"+name)) // strictly, so with no broken link
			bundle, err := openapi3.NewLoader().LoadFromFile(filepath.Join(out, "openapi.json"))
			if err != nil {
				t.Fatal(err)
			}
			described := map[string]int{}
			twins, _ := filepath.Glob(filepath.Join(out, "*", "*.md"))
			description := regexp.MustCompile(`(?m)^description: "?(?:Deprecated\. )?([A-Z]+ /\S*?)(?:: |"|$)`)
			for _, twin := range twins {
				text, _ := os.ReadFile(twin)
				if match := description.FindSubmatch(text); match != nil {
					described[string(match[1])]++
				}
			}
			for path, item := range bundle.Paths.Map() {
				for method := range item.Operations() {
					if operations--; described[method+" "+path] != 1 {
						t.Errorf("%d pages for %s %s", described[method+" "+path], method, path)
					}
				}
			}
			if operations != 0 {
				t.Errorf("the bundle lacks %d operations", operations)
			}
		})
	}
}

// echo answers with what it was sent, and lets any page ask.
func echo(w http.ResponseWriter, r *http.Request) {
	for _, name := range []string{"Origin", "Methods", "Headers"} {
		w.Header().Set("Access-Control-Allow-"+name, "*")
	}
	w.Header().Add("Access-Control-Allow-Headers", "authorization")
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	if parts, err := r.Clone(r.Context()).MultipartReader(); err == nil && r.Method == http.MethodPut {
		part, _ := parts.NextPart()
		mediaType, r.Body = "part in "+part.Header.Get("Content-Type"), part
		_ = r.ParseForm()
	} else {
		_ = r.ParseMultipartForm(1 << 20)
	}
	body, _ := io.ReadAll(r.Body)
	if mediaType == "application/json" {
		body = regexp.MustCompile(`\s`).ReplaceAll(body, nil)
	}
	if r.MultipartForm != nil {
		file, _, _ := r.FormFile("file")
		body, _ = io.ReadAll(file)
	}
	sent := fmt.Sprint([]any{r.Method, r.URL.EscapedPath(), r.Form, r.Header["Authorization"], r.Header["X-Note"], r.Header["Cookie"], mediaType, string(body)})
	fmt.Fprint(w, strings.TrimSpace(strings.Trim(sent, "[]")))
}

// buildCalls builds a spec with every kind of request, whose server is an echo.
func buildCalls(t *testing.T) (out string) {
	server, dir := httptest.NewServer(http.HandlerFunc(echo)), t.TempDir()
	t.Cleanup(server.Close)
	spec, _ := os.ReadFile(filepath.Join(testenv.Root(), "internal/apiref/testdata/calls.yaml"))
	saveFile(t, dir, "calls.yaml", strings.ReplaceAll(string(spec), "http://127.0.0.1:{port}", server.URL))
	return buildSpec(t, filepath.Join(dir, "calls.yaml"))
}

func TestExampleRequestsRun(t *testing.T) {
	out := buildCalls(t)
	saveFile(t, out, "file.bin", "bytes")
	for _, runner := range [][]string{{"sh", "sh", "-c"}, {"js", "node", "--input-type=module", "-e"}, {"python", "python3", "-c"}} {
		t.Run(runner[0], func(t *testing.T) {
			// The peers come first on PATH, and their Python has requests.
			testenv.Peer(t, map[string]string{"sh": "curl", "js": "node", "python": "python3"}[runner[0]])
			for page, want := range map[string]string{
				"items/styles":  "GET /v1/items/a%20b%2Fc%27s/x,y map[csv:[a,b] filter[size]:[é&] key:[k] list:[1 2]] [Bearer t] [$HOME `x` \"!\"] [session=s11]",
				"marks/marks":   "GET /v1/marks/.a/;matrix=12345678901234567890;matrix=2/k=v,n=1 map[deep[a][b]:[c]] [] [] []",
				"json/json":     `POST /v1/json map[] [Basic dTpw] [] [] application/json {"text":"it's\n\"$x\"\\","on":true,"none":null,"list":[1.5,{}]}`,
				"form/form":     "PUT /v1/form map[a b:[@c&d=e] key:[k] list:[1 2]] [Bearer t] [] [] application/x-www-form-urlencoded",
				"upload/upload": "POST /v1/upload map[key:[k] note:[@x;type=y]] [Bearer t] [] [] multipart/form-data bytes",
				"upload/typed":  `PUT /v1/upload map[key:[k]] [Bearer t] [] [] part in application/json {"a":"b;\"c"}`,
				"bytes/bytes":   "PUT /v1/bytes map[key:[k]] [Bearer t] [] [] image/png bytes",
				"bytes/text":    "PATCH /v1/bytes map[key:[k]] [Bearer t] [] [] text/plain @é\nb",
			} {
				twin, _ := os.ReadFile(filepath.Join(out, page+".md"))
				code := regexp.MustCompile("(?s)```" + runner[0] + "\n(.*?)\n```").FindSubmatch(twin)[1]
				run := exec.Command(runner[1], append(runner[2:], string(code))...)
				run.Dir, run.Env = out, append(os.Environ(), "API_KEY=k", "ACCESS_TOKEN=t", "API_USER=u", "API_PASSWORD=p", "no_proxy=*")
				if got, err := run.Output(); strings.TrimSpace(strings.TrimPrefix(string(got), "200")) != want {
					t.Errorf("%s\n got %s (%v)\nwant %s", code, got, err, want)
				}
			}
		})
	}
}

// tryIt fills in an operation's form by its labels, sends it, and returns what it shows.
func tryIt(tab context.Context, t *testing.T, address, typed string) string {
	t.Helper()
	if err := chromedp.Do(tab, chromedp.Navigate(address)); err != nil {
		t.Fatal(err)
	}
	shown, err := chromedp.Run(tab, chromedp.Evaluate[string](`(async () => {
		const until = async (met) => { while (!met()) await new Promise((wake) => setTimeout(wake, 20)); return met(); };
		if (performance.getEntriesByType("resource").some((file) => file.name.includes("tryit"))) return "the script came unasked";
		document.querySelector(".api-try summary").click();
		const form = await until(() => document.querySelector(".api-try form")), output = form.querySelector("output");
		for (const [name, value] of Object.entries(`+typed+`)) {
			const control = [...form.querySelectorAll("label")].find((label) => label.firstChild.data == name).control;
			const files = new DataTransfer();
			files.items.add(new File([value], "a.bin"));
			control.type == "file" ? (control.files = files.files) : (control.value = value);
		}
		form.querySelector("button").click();
		await until(() => output.ariaBusy == "false");
		const kept = JSON.stringify([localStorage, sessionStorage, document.cookie, location.href]);
		return kept.includes("s3cret") ? "the key was stored" : output.textContent;
	})()`, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return shown
}

func TestTryIt(t *testing.T) {
	tab := browser.Start(t)
	docs := httptest.NewServer(http.FileServer(http.Dir(buildCalls(t))))
	defer docs.Close()
	for _, c := range [][3]string{
		{"items/styles", `{key: "s3cret", Authorization: "s3cret", optional: "b"}`,
			"GET /v1/items/a%20b%2Fc's/x,y map[csv:[a,b] filter[size]:[é&] key:[s3cret] list:[1 2] optional:[b]] [Bearer s3cret] [$HOME `x` \"!\"]"},
		{"json/json", `{Authorization: "u:p", Body: '{"a":"<b>"}'}`, `POST /v1/json map[] [Basic dTpw] [] [] application/json {"a":"<b>"}`},
		{"marks/marks", `{}`, "GET /v1/marks/.a/;matrix=12345678901234567890;matrix=2/k=v,n=1 map[deep[a][b]:[c]] [] [] []"},
		{"form/form", `{}`, "PUT /v1/form map[a b:[@c&d=e] list:[1 2]] [] [] [] application/x-www-form-urlencoded"},
		{"upload/upload", `{file: "bytes"}`, "POST /v1/upload map[note:[@x;type=y]] [] [] [] multipart/form-data bytes"},
		{"upload/typed", `{meta: "{}"}`, "PUT /v1/upload map[] [] [] [] part in application/json {}"},
		{"bytes/bytes", `{Body: "bytes"}`, "PUT /v1/bytes map[] [] [] [] image/png bytes"},
	} {
		if shown := tryIt(tab, t, docs.URL+"/"+c[0]+"/", c[1]); !strings.Contains(shown, c[2]) {
			t.Errorf("%s with %s shows\n%s\nwant %s", c[0], c[1], shown, c[2])
		}
	}
}

func TestTryItAgainstTheShop(t *testing.T) {
	tab, dir := browser.Start(t), t.TempDir()
	script, err := txtar.ParseFile("testdata/openapi/departures.txtar")
	if err != nil {
		t.Fatal(err)
	}
	saveFile(t, dir, "openapi.yaml", string(script.Files[len(script.Files)-1].Data))
	page := serveForTest(t, dir, "openapi.yaml").url + "/pets/get-pet/"
	var allowed atomic.Bool
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if allowed.Load() {
			w.Header().Set("Access-Control-Allow-Origin", "*")
		}
		shop(new(atomic.Bool)).ServeHTTP(w, r)
	}))
	defer service.Close()
	for _, want := range []string{"(CORS)", "{\n  \"name\": \"Rex\"\n}"} {
		if shown := tryIt(tab, t, page, `{Server: "`+service.URL+`/v1", id: "1"}`); !strings.Contains(shown, want) {
			t.Errorf("the form shows\n%s\nwant %s", shown, want)
		}
		allowed.Store(true)
	}
}

func TestWatchFollowsASpecsFiles(t *testing.T) {
	dir := t.TempDir()
	saveFile(t, dir, "openapi.yaml", "{openapi: 3.1.0, info: {title: A, version: '1', description: {$ref: about.md}}}")
	saveFile(t, dir, "about.md", "First edition.")
	served := serveForTest(t, dir, "openapi.yaml", "--watch")
	for _, edition := range []string{"Second edition.", "Latest edition."} {
		saveFile(t, dir, "about.md", edition)
		for deadline, twin := time.Now().Add(30*time.Second), []byte(nil); !strings.Contains(string(twin), edition); time.Sleep(20 * time.Millisecond) {
			response, err := http.Get(served.url + "/index.md")
			if err != nil || time.Now().After(deadline) {
				t.Fatalf("%v, with %s", err, twin)
			}
			twin, _ = io.ReadAll(response.Body)
			response.Body.Close()
		}
	}
}
