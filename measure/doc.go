// Package measure turns the curl commands of a page into records, and records into tables.
package measure
