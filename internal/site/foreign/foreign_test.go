package foreign

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

// readText reads text as a config of this name.
func readText(t *testing.T, name, text string) (*value, diag.List) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	tree, err := source.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	r := &reader{tree: tree}
	v := r.read(name)
	return v, r.problems
}

// show prints a value on one line, with "?" for what is computed.
func show(v *value) string {
	if v == nil || v.computed {
		return "?"
	}
	var parts []string
	for _, item := range v.items {
		parts = append(parts, strings.TrimPrefix(item.key+":"+show(item), ":"))
	}
	if parts == nil {
		return v.text
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestRead(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a.js", `module.exports = {a: 'it\'s', "b": ["x", 1.5, -2, true,], /* c: 1 */}`, `(a:it's b:(x 1.5 -2 true))`},
		{"a.js", "const n = `a\nb`\nexport default {n, url: 'https://x' // d: 1\n}", `(n:a b url:https://x)`},
		{"a.js", "export default {a: `x${y}`, b: 'x' + y, c: y ? 1 : 2, d: t('key'), e: process.env.E, f: 'kept'}", `(a:? b:? c:? d:? e:? f:kept)`},
		{"a.js", `const l = [1, 2]; export default [0, ...l, ...other, l.map(f), /[}"]/g, 3]`, `(0 1 2 ? ? ? 3)`},
		{"a.js", `const o = {a: {b: 1}}; export default wrap(define({...o, c: o.a.b, m() { return 1 }, z: 2}))`, `(a:(b:1) c:1 m:? z:2)`},
		{"a.ts", `const s: Record<string, X[]> = {a: 1} as const; export default async () => { if (x) { return 0 }; return s }`, `(a:1)`},
		{"a.ts", `export default defineConfig(({mode}) => ({a: f()})); function f(): X[] { return ['é'] }`, `(a:(é))`},
		{"a.js", `const a = b, b = a; export default a`, `?`},
		{"a.js", `const c = {a: () => c.z, b: () => c.z, z: 1}; export default c`, `(a:? b:? z:1)`},
		{"a.json", "\uFEFF{\r\n\t\"a\": \"\\ud83d\\ude00 \\/ \\\\n\", \"b\": null}", `(a:😀 / \n b:)`},
		{"a.yml", "x: &x {a: 3.10}\ny: {<<: *x, b: !ENV B, c: !ENV [C, d], e: !!python/name:f.g ''}", `(x:(a:3.10) y:(a:3.10 b:? c:d e:))`},
		{"a.yml", "", ""},
		{"a.toml", "[b]\nc = [1, 'd']", `(b:(c:(1 d)))`},
	} {
		if v, problems := readText(t, test.name, test.text); show(v) != test.want || problems != nil {
			t.Errorf("%s\ngot  %s %v\nwant %s", test.text, show(v), problems, test.want)
		}
	}
}

func TestReferencesCannotExpandWithoutEnd(t *testing.T) {
	yaml, script := "a0: &a0 x\n", "const a0 = 1\n"
	for i := range 40 {
		yaml += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		script += fmt.Sprintf("const a%d = [a%d, a%[2]d]\n", i+1, i)
	}
	for name, text := range map[string]string{"a.yml": yaml, "a.js": script + "export default a40"} {
		if _, problems := readText(t, name, text); len(problems) != 1 || !strings.Contains(problems[0].Msg, "limit") {
			t.Errorf("%s: got %v, want the limit named", name, problems)
		}
	}
}

func TestPatterns(t *testing.T) {
	var patterns Patterns
	patterns.add("# comment\ndrafts/\n/top.md\n*.tmp.md\n!keep.tmp.md\na/**/z.md\nv[0-9].md")
	for name, want := range map[string]bool{
		"drafts/a.md": true, "x/drafts/a.md": true, "drafts": false, "my-drafts/a.md": false, "top.md": true, "x/top.md": false,
		"x/a.tmp.md": true, "keep.tmp.md": false, "a/z.md": true, "a/b/c/z.md": true, "v1.md": true, "vx.md": false,
	} {
		if patterns.Match(name) != want {
			t.Errorf("Match(%q) is not %t", name, want)
		}
	}
}

func FuzzScript(f *testing.F) {
	f.Add("import a, {b as c} from './a'; const d = [...e, {f: `g${h}`}]; export default i(async () => { return d.j })")
	f.Add(`module.exports = {a: require('./a.js'), b: /[/]/, c: '\u12'}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, _ := readText(t, "a.js", text)
		lines := strings.Count(text, "\n") + strings.Count(text, "\r") + 1
		if outside := v.find(func(v *value) bool { return v.pos.Line > lines }); outside != nil {
			t.Errorf("a value is on line %d of %d", outside.pos.Line, lines)
		}
	})
}

func FuzzSummary(f *testing.F) {
	f.Add("# Summary\n[a](a.md)\n# Part\n- [b](<b c.md> \"t\")\n\t1. [d]()\n---\n<!-- e -->")
	f.Fuzz(func(t *testing.T, text string) {
		if entries, isContents := parseSummary("SUMMARY.md", text); isContents && len(entries) == 0 {
			t.Error("a table of contents has no entry")
		}
	})
}
