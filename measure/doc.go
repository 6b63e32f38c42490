// Package measure turns the curl commands of a page into records, and records into tables.
//
// [Run] takes each page through four steps, with plain values between them:
//
//   - plan: fences become probes, and every mistake is reported before anything is sent;
//   - send: a probe becomes a reply, under the targets and grants of the run;
//   - settle: a reply loses its secrets, what varies and what is not shown, and is held against
//     the page's record;
//   - show: entries of the record become tables, values and measurements.
//
// Nothing is shown or stored that has not been settled, and a probe that fails leaves its entry
// as it was. The package knows no site and no Markdown.
package measure
