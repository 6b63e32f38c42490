package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// OpenAPI times the reference of the largest spec beside Redocly's, and of a spec ten times the size of another.
func (b *bench) OpenAPI() {
	sitegen, spec := b.sitegen(), b.shared("openapi/openai-3.1.yaml")
	build := func(spec string) func() {
		return func() { b.run(sitegen, "build", spec, "--out", b.dir()) }
	}
	// Redocly 1 renders the operations into its page. Redocly 2 writes a sidebar and data, and leaves them to the browser.
	for _, version := range []string{"1.34.20", "2.83.0"} {
		redocly := b.redocly(version)
		best := fastest(3, build(spec), func() {
			b.run("env", "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true", redocly, "build-docs", spec, "--output", b.dir()+"/index.html")
		})
		b.row("reference of OpenAI's spec, 3 MB", milliseconds(best[0]), "Redocly "+version+" "+milliseconds(best[1]), ratio(best[1], best[0]), "≥ 5")
	}
	best := fastest(3, build(b.tangledSpec(200)), build(b.tangledSpec(2000)))
	b.row("reference of 2,000 operations and schemas", milliseconds(best[1]), "200 of each "+milliseconds(best[0]), ratio(best[1], best[0]), "about 10")
}

// redocly returns the path of Redocly's command, which it installs among the tools the first time.
func (b *bench) redocly(version string) string {
	dir := filepath.Join(os.Getenv("SITEGEN_TOOLS"), "redocly", version)
	path := filepath.Join(dir, "node_modules/.bin/redocly")
	if _, err := os.Stat(path); err != nil {
		b.run("npm", "install", "--prefix", dir, "--no-audit", "--no-fund", "--ignore-scripts", "@redocly/cli@"+version)
	}
	return path
}

// tangledSpec writes a spec of n operations and n schemas. Every schema leads to all the others,
// which is where readers of OpenAPI stop being linear.
func (b *bench) tangledSpec(n int) string {
	type object = map[string]any
	ref := func(i int) object { return object{"$ref": fmt.Sprintf("#/components/schemas/Thing%d", i%n)} }
	paths, schemas := object{}, object{}
	for i := range n {
		schemas[fmt.Sprintf("Thing%d", i)] = object{"required": []string{"id"}, "properties": object{
			"id": object{"type": "integer", "description": "The thing's *own* number."}, "next": ref(i + 1), "parent": ref(i / 2), "peer": ref(i * 7),
		}}
		body := object{"description": "A thing.", "content": object{"application/json": object{"schema": ref(i)}}}
		paths[fmt.Sprintf("/things%d", i)] = object{"put": object{
			"tags": []string{fmt.Sprintf("Group %d", i/20)}, "requestBody": body, "responses": object{"200": body},
		}}
	}
	path := filepath.Join(b.dir(), "openapi.json")
	check(os.WriteFile(path, must(json.Marshal(object{
		"openapi": "3.1.0", "info": object{"title": "Things", "version": "1"}, "paths": paths, "components": object{"schemas": schemas},
	})), 0o666))
	return path
}
