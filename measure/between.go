package measure

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"sitegen/internal/diag"
)

// compareProbes makes the checks that need other probes' answers: mirrors, allow works and prose.
func (s *sheet) compareProbes() {
	for _, p := range s.probes {
		t := s.trials[p]
		if t == nil || t.entry == nil {
			continue
		}
		var messages []string
		if get := s.trials[p.mirrored]; get != nil && get.entry != nil {
			messages = s.unmirrored(p, t, get)
		}
		if p.allowWorks {
			messages = append(messages, s.untrueAllow(p, &t.head)...)
		}
		for _, message := range messages {
			t.problems.Add(diag.New(diag.Failure, p.Pos, "%s: %s", p.title(), message))
		}
	}
	for _, v := range s.values {
		if t := s.trials[v.probe]; t != nil && t.entry != nil && v.kind != "since" && v.kind != "history" && t.entry.value(v.probe, v.field) == nil {
			t.problems.Add(v.absent())
		}
	}
}

func (v reference) absent() diag.Problem {
	return diag.New(diag.Failure, v.Pos, "the answer to %s has no %s", v.probe.title(), v.field)
}

// unmirrored returns how an answer to HEAD departs from that to its GET.
func (s *sheet) unmirrored(p *probe, head, get *trial) (messages []string) {
	differs := func(what, inHead, inGet string) {
		if inHead != inGet {
			messages = append(messages, fmt.Sprintf("does not mirror %s: %s is %s, and %s for GET",
				p.mirrors, what, shorten(cmp.Or(inHead, "absent"), cellLength), shorten(cmp.Or(inGet, "absent"), cellLength)))
		}
	}
	if head.head.Remark == strayBody {
		messages = append(messages, "does not mirror "+p.mirrors+": "+strayBody)
	}
	differs("the status", strconv.Itoa(head.head.Status), strconv.Itoa(get.head.Status))
	steady := func(a answer) map[string]string {
		header := mask(a.Header, varies, slices.Concat(p.varies.headers, p.mirrored.varies.headers)...)
		return changeHeader(header, func(name, value string) string {
			// An ETag varies between runs, but not between two requests for one body.
			if name == "etag" && !p.mirrored.varies.touchBody() {
				return value
			}
			return s.quiet(name, value)
		}).Map()
	}
	inHead, inGet := steady(head.head), steady(get.head)
	if _, announced := inGet["content-length"]; !announced && inHead["content-length"] != "" { // the GET came in chunks
		if inGet["content-length"] = varies; get.length >= 0 {
			inGet["content-length"] = strconv.Itoa(get.length)
		}
	}
	// Whatever the length of a body that varies, it is not 0.
	if length := inHead["content-length"]; length != "" && length != "0" && (p.mirrored.varies.touchBody() || inGet["content-length"] == varies) {
		inGet["content-length"] = inHead["content-length"]
	}
	for _, name := range sortedKeys(inHead, inGet) {
		if !isTransient(name) {
			differs(name, inHead[name], inGet[name])
		}
	}
	return messages
}

func sortedKeys[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// untrueAllow holds an answer's Allow against the other probes of the same address.
func (s *sheet) untrueAllow(p *probe, a *answer) (messages []string) {
	if !a.Header.Has("allow") {
		return []string{"the answer has no allow header"}
	}
	refuses := func(status int) bool {
		return status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented
	}
	listed := a.Header.Members("allow")
	if refuses(a.Status) && slices.Contains(listed, p.request.Method) {
		messages = append(messages, fmt.Sprintf("allow lists %s, which is the method that it refuses", p.request.Method))
		listed = slices.DeleteFunc(listed, func(method string) bool { return method == p.request.Method })
	}
	for _, method := range listed {
		message := fmt.Sprintf("allow lists %.40s, which no probe on this page tries at this address", method)
		for _, other := range s.probes {
			if other.request.Method != method || !sameResource(other.request.URL, p.request.URL) {
				continue
			}
			status := 0
			if t := s.trials[other]; t != nil {
				status = t.head.Status
			} else if e := s.current(other); e != nil {
				status = e.Answer.Status
			}
			if message = fmt.Sprintf("allow lists %s, which is refused with %d on line %d", method, status, other.Line); !refuses(status) {
				message = ""
				break
			}
		}
		if message != "" {
			messages = append(messages, message)
		}
	}
	return messages
}
