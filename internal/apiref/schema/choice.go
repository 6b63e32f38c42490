package schema

import (
	"cmp"
	"slices"

	"sitegen/internal/apiref/spec"
)

// A Choice is a oneOf or an anyOf, or the subtypes of a schema with a discriminator.
type Choice struct {
	Any           bool // several variants may fit at once
	Discriminator string
	Variants      []Variant

	members map[*spec.Node]bool
}

// A Variant is one alternative of a choice.
type Variant struct {
	*View
	Tags []string // the values of the discriminator that select it
}

// Choices returns the schema's choices, but not one that it is itself a variant of.
func (v *View) Choices() (choices []Choice) {
	for _, part := range v.parts {
		lists := slices.DeleteFunc([]*spec.Node{part.Own("oneOf"), part.Own("anyOf")}, func(list *spec.Node) bool { return list == nil })
		if len(lists) == 0 && part == v.Core && part.Own("discriminator") != nil {
			lists = append(lists, nil)
		}
		for _, list := range lists {
			choice := v.reader.choice(part, list, cmp.Or(part.Own("discriminator"), v.Get("discriminator")))
			if choice.Variants != nil && !slices.ContainsFunc(v.parts, func(n *spec.Node) bool { return choice.members[n] }) {
				choices = append(choices, choice)
			}
		}
	}
	return choices
}

// choice returns the choice in a schema's list, or with none among its subtypes.
// It is kept, since a base may have as many uses as subtypes.
func (r *Reader) choice(holder, list, discriminator *spec.Node) Choice {
	key := [3]*spec.Node{holder, list, discriminator}
	if choice, ok := r.choices.Load(key); ok {
		return choice.(Choice)
	}
	members := alternatives(list)
	switch {
	case list == nil:
		members = r.subtypes(holder)
	case len(members) < 2:
		return Choice{}
	case discriminator == nil:
		discriminator = r.inherited(members)
	}
	choice := Choice{Any: list != nil && list != holder.Own("oneOf"), Discriminator: discriminator.Str("propertyName"), members: map[*spec.Node]bool{}}
	tags := map[*spec.Node][]string{}
	for _, e := range discriminator.Get("mapping").All() {
		tags[e.Value.Resolved()] = append(tags[e.Value.Resolved()], e.Key)
	}
	for _, member := range members {
		variant := Variant{r.View(member), tags[member.Resolved()]}
		if choice.Discriminator != "" && variant.Tags == nil {
			variant.Tags = variant.impliedTags(choice.Discriminator)
		}
		choice.Variants, choice.members[member.Resolved()] = append(choice.Variants, variant), true
	}
	r.choices.Store(key, choice)
	return choice
}

// inherited returns the discriminator that all the members of a choice have from their base, or nil.
func (r *Reader) inherited(members []*spec.Node) *spec.Node {
	discriminator := r.View(members[0]).Get("discriminator")
	if discriminator == nil || slices.ContainsFunc(members, func(n *spec.Node) bool { return r.View(n).Get("discriminator") != discriminator }) {
		return nil
	}
	return discriminator
}

// subtypes returns the schemas that a base's discriminator maps to, or else those that extend the base.
func (r *Reader) subtypes(base *spec.Node) (nodes []*spec.Node) {
	mapping, seen := base.Own("discriminator").Get("mapping").All(), map[*spec.Node]bool{nil: true, base: true}
	if len(mapping) == 0 {
		return r.heirs()[base]
	}
	for _, e := range mapping {
		if target := e.Value.Target; !seen[target] {
			seen[target], nodes = true, append(nodes, target)
		}
	}
	return nodes
}

// findHeirs returns, for each schema with a discriminator, the named schemas that have it in an allOf.
func (r *Reader) findHeirs() map[*spec.Node][]*spec.Node {
	heirs := map[*spec.Node][]*spec.Node{}
	for _, e := range r.spec.Schemas() {
		for _, part := range r.View(e.Value).parts {
			if part != e.Value && part.Own("discriminator") != nil && e.Value.Own("allOf") != nil {
				heirs[part] = append(heirs[part], e.Value)
			}
		}
	}
	return heirs
}

// tag returns the discriminator's property, and the value of it that selects this schema, if there is one.
func (v *View) tag() (key, value string) {
	discriminator := v.Get("discriminator")
	if key = discriminator.Str("propertyName"); key == "" {
		return "", ""
	}
	for _, e := range discriminator.Get("mapping").All() {
		if v.Name != "" && v.reader.spec.Name(e.Value.Resolved()) == v.Name {
			return key, e.Key
		}
	}
	return key, cmp.Or(v.impliedTags(key)...)
}

// impliedTags returns the values that the variant allows for a property, or else its name.
func (v *View) impliedTags(key string) (tags []string) {
	for _, source := range slices.Backward(v.sources) {
		if property := source.Own(key); property != nil {
			for _, value := range v.reader.View(property).Enum() {
				tags = append(tags, value.Text)
			}
			if tags == nil && v.Name != "" {
				tags = []string{v.Name}
			}
			break
		}
	}
	return tags
}
