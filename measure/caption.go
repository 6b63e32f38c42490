package measure

import (
	"cmp"
	"slices"
)

// caption joins the captions of the fence's probes, and reports whether any probe lacks a record.
// A fence that shows nothing has one only if it gives the prose a stale value.
func (v view) caption() (all Caption, incomplete bool) {
	if v.fence.view == "none" {
		return Caption{Stale: slices.ContainsFunc(v.displays, func(d *display) bool { return d.Stale && d.wanted != nil })}, false
	}
	for _, d := range v.displays {
		c := d.Transcript.Caption
		all = Caption{
			Origins: append(all.Origins, c.Origins...), Local: all.Local || c.Local, Elsewhere: all.Elsewhere || c.Elsewhere,
			Stale: all.Stale || c.Stale, Changed: max(all.Changed, c.Changed), Checked: cmp.Or(all.Checked, c.Checked),
		}
		incomplete = incomplete || d.entry == nil
	}
	all.Origins = slices.Compact(slices.Sorted(slices.Values(all.Origins)))
	return all, incomplete
}

func (c Caption) spans(incomplete bool) (spans []span) {
	say := func(text string, more ...span) { spans = append(append(spans, span{plain, text}), more...) }
	if c.Changed != "" {
		say("Measured")
		lead := " against "
		if c.Elsewhere {
			lead = " against another deployment than "
		}
		for _, origin := range c.Origins {
			say(lead, span{code, origin})
			lead = " and "
		}
		if c.Local && c.Origins != nil {
			say(" and")
		}
		if c.Local {
			say(" on a local build")
		}
		say("; last changed ", span{day, c.Changed})
		if c.Checked != "" && !c.Stale {
			say("; checked on ", span{day, c.Checked})
		}
		say(".")
	}
	if c.Stale {
		say(" Stale: the service did not answer this time, so an earlier answer is shown.")
	}
	if incomplete {
		say(" Not measured yet: run ", span{code, "sitegen measure"}, span{plain, "."})
	}
	return spans
}
