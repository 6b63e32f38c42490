package apiref

import (
	"slices"
	"strings"

	"sitegen/internal/apiref/call"
	"sitegen/internal/apiref/prose"
	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

const maxMadeExample = 6000 // a longer one says less than the list of fields

// examples writes the examples of a media type, or else one made from its schema.
func (w *writer) examples(media spec.Entry, view *schema.View, direction schema.Direction, remark string) {
	examples, invented := call.Examples(view, media.Value, direction)
	var samples []sample
	for _, e := range examples {
		text, language := call.Text(media.Key, view, e.Value)
		worthShowing := !invented || e.Value.Entries != nil && len(text) <= maxMadeExample
		if text != "" && worthShowing && !slices.ContainsFunc(samples, func(s sample) bool { return s.code == text }) {
			samples = append(samples, sample{e.Key, language, text})
		}
	}
	if samples != nil {
		w.block("Example" + when(len(samples) > 1, "s") + remark + when(invented, ", made from the schema") + ":")
		w.samples(samples)
	}
}

// exampleNotes lists what a parameter or a media type says of its examples, beyond their titles and values.
func (w *writer) exampleNotes(holder *spec.Node) string {
	var items []string
	for _, e := range holder.Get("examples").All() {
		title, summary, address := spec.ExampleTitle(e), e.Value.Str("summary"), e.Value.Str("externalValue")
		line := words(when(summary != title, mdtext.Escape(summary)), outsideLink(address, address))
		if description := w.describe(e.Value.Get("description"), 0); e.Key != "" && line+description != "" {
			items = append(items, prose.Indent(paragraphs(words("Example", code(title)+":", line), description), "- ", "  "))
		}
	}
	return strings.Join(items, "\n\n")
}
