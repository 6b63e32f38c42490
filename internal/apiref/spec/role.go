package spec

import "strings"

// A role is what a node is to OpenAPI. It follows from the keys that lead to the node.
type role uint8

const (
	other role = iota
	document
	components
	pathItem
	operation
	media
	discriminator
	mapped  // a value of a discriminator's mapping, which is a reference without $ref
	literal // an example, default or the like: data, in which no key means anything
	extension

	// The roles that components has a section for.
	schema
	parameter
	response
	requestBody
	header
	example
	link
	callback
	securityScheme

	many role = 1 << 7 // a map or list of the role that it is added to
)

// section returns the part of components where nodes of a role go, or "".
func (r role) section() string {
	if r < schema || r > securityScheme {
		return ""
	}
	return [...]string{"schemas", "parameters", "responses", "requestBodies", "headers", "examples", "links", "callbacks", "securitySchemes"}[r-schema]
}

// isMethod reports whether a key of a path item holds an operation.
func isMethod(key string) bool {
	switch key {
	case "get", "put", "post", "delete", "options", "head", "patch", "trace", "query":
		return true
	}
	return false
}

// child returns the role of an entry of a node in role r.
func (r role) child(e Entry) role {
	isExtension := strings.HasPrefix(e.Key, "x-")
	switch {
	case r == literal, r == extension:
		return r
	case isExtension && (r == many|pathItem || r == many|response):
		return extension
	case r&many != 0:
		return r &^ many
	case r == document && e.Key == "x-webhooks":
		return many | pathItem
	case isExtension:
		return extension
	case r == schema:
		return schemaChild(e)
	case r == response && e.Key == "examples", r == link && (e.Key == "parameters" || e.Key == "requestBody"): // the first is Swagger's
		return literal
	case r == callback:
		return pathItem
	case r == pathItem && isMethod(e.Key):
		return operation
	}
	for section := schema; section <= securityScheme; section++ {
		if e.Key == section.section() {
			return many | section
		}
	}
	switch e.Key {
	case "components":
		return components
	case "paths", "webhooks", "pathItems":
		return many | pathItem
	case "additionalOperations":
		return many | operation
	case "definitions":
		return many | schema
	case "schema", "itemSchema", "items":
		return schema
	case "requestBody":
		return requestBody
	case "content":
		return many | media
	case "mapping":
		return many | mapped
	case "example", "value", "dataValue", "default", "enum":
		return literal
	case "encoding", "variables":
		return many // of nothing in particular, but their keys are names
	}
	return other
}

func schemaChild(e Entry) role {
	switch e.Key {
	case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions", "allOf", "anyOf", "oneOf", "prefixItems":
		return many | schema
	case "items", "additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties",
		"propertyNames", "contains", "contentSchema", "not", "if", "then", "else":
		if e.Value.Kind == Array {
			return many | schema
		}
		return schema
	case "discriminator":
		return discriminator
	case "example", "examples", "default", "enum", "const":
		return literal
	}
	return other
}
