package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitegen/internal/config"
	"sitegen/internal/source"
	"sitegen/internal/testenv"
)

// An example is a code block of the manual.
type example struct{ lang, text string }

// manualPages returns the manual's pages and the README, by name.
func manualPages(t *testing.T) map[string]string {
	pages := map[string]string{}
	for name, text := range readOutput(t, filepath.Join(testenv.Root(), "content")) {
		if path.Ext(name) == ".md" {
			pages[name] = text
		}
	}
	readme, err := os.ReadFile(filepath.Join(testenv.Root(), "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	pages["README.md"] = string(readme)
	return pages
}

var fenceStart = regexp.MustCompile("(?m)^(```+)(\\w*).*\n")

func examples(page string) (all []example) {
	for at := fenceStart.FindStringSubmatchIndex(page); at != nil; at = fenceStart.FindStringSubmatchIndex(page) {
		text, rest, _ := strings.Cut(page[at[1]:], "\n"+page[at[2]:at[3]]+"\n")
		all, page = append(all, example{page[at[4]:at[5]], text + "\n"}), rest
	}
	return all
}

var commandLine = regexp.MustCompile(`(?m)(?:^ *(?:- )?(?:run: )?|\./cmd/)sitegen ([^#<|>\n]+)`)

func (e example) commands() (all [][]string) {
	for _, match := range commandLine.FindAllStringSubmatch(e.text, -1) {
		all = append(all, strings.Fields(match[1]))
	}
	return all
}

func TestManualExamplesAreAccepted(t *testing.T) {
	t.Parallel()
	commands, configs := 0, 0
	for name, page := range manualPages(t) {
		for _, e := range examples(page) {
			switch e.lang {
			case "sh", "yaml":
				for _, args := range e.commands() {
					commands++
					if err := acceptCommand(args); err != nil {
						t.Errorf("%s: sitegen %s: %v", name, strings.Join(args, " "), err)
					}
				}
			case "toml":
				configs++
				dir := t.TempDir()
				saveFile(t, dir, config.FileName, e.text)
				tree, err := source.Open(dir)
				if err != nil {
					t.Fatal(err)
				}
				if _, problems := config.Load(tree, config.Flags{}); problems != nil {
					t.Errorf("%s: %v", name, problems)
				}
			}
		}
	}
	if commands < 20 || configs < 10 {
		t.Errorf("only %d commands and %d configs were found", commands, configs)
	}
}

func acceptCommand(args []string) error {
	command, args, err := rootCommand().Find(args)
	if err != nil {
		return err
	}
	if err := command.ParseFlags(args); err != nil {
		return err
	}
	return command.ValidateArgs(command.Flags().Args())
}

func TestManualNamesEveryFlagAndKey(t *testing.T) {
	t.Parallel()
	pages := manualPages(t)
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(pages["reference/commands.md"], "`--"+flag.Name+"`") {
				t.Errorf("the reference lacks %s --%s", command.CommandPath(), flag.Name)
			}
		})
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(rootCommand())
	for field := range reflect.TypeFor[config.Config]().Fields() {
		key := field.Tag.Get("toml")
		if key != "" && !regexp.MustCompile("`\\[*"+key+"[].`]").MatchString(pages["reference/config.md"]) {
			t.Errorf("the reference lacks the key %s", key)
		}
	}
}

// TestStartPage does what the manual's first page says, with a service in place of the reader's.
func TestStartPage(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer service.Close()
	dir := t.TempDir()
	for _, e := range examples(manualPages(t)["start.md"]) {
		if e.lang == "markdown" {
			saveFile(t, dir, "acme/content/health.md", strings.ReplaceAll(e.text, "http://127.0.0.1:3000", service.URL))
		}
		for _, args := range e.commands() {
			if args[0] != "serve" {
				mustRun(t, dir, "sitegen", args...)
			} else if err := serveAndStop(dir, args[1:]); err != nil {
				t.Fatal(err)
			}
		}
	}
	if twin := readOutput(t, filepath.Join(dir, "acme", "public"))["health.md"]; !strings.Contains(twin, "It answers 200.") {
		t.Errorf("the built page is not measured:\n%s", twin)
	}
}

func serveAndStop(dir string, args []string) error {
	server, err := startServe(dir, args...)
	if err != nil {
		return err
	}
	return server.stop()
}
