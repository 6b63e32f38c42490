package highlight

import "github.com/dlclark/regexp2/v2/syntax"

// An opening is the first few characters at a place in the code.
type opening struct {
	text       []rune
	startsLine bool
}

// places is a set of offsets into an opening. The last offset stands for any from there on.
type places uint

// reach returns where a pattern could end if it starts at one of from. It errs only by saying
// too much, so a pattern that reaches nowhere cannot match.
func (o opening) reach(node *syntax.RegexNode, from places) places {
	if from&^o.beyond() == 0 {
		return from
	}
	switch node.T {
	case syntax.NtOne, syntax.NtNotone, syntax.NtSet:
		return o.step(from, func(r rune) bool { return accepts(node, r) })
	case syntax.NtMulti:
		for _, want := range node.Str {
			from = o.step(from, func(r rune) bool { return r == want || node.Options&syntax.IgnoreCase != 0 })
		}
		return from
	case syntax.NtOneloop, syntax.NtOnelazy, syntax.NtOneloopatomic, syntax.NtNotoneloop, syntax.NtNotonelazy,
		syntax.NtNotoneloopatomic, syntax.NtSetloop, syntax.NtSetlazy, syntax.NtSetloopatomic:
		return o.repeat(node, from, func(at places) places { return o.step(at, func(r rune) bool { return accepts(node, r) }) })
	case syntax.NtLoop, syntax.NtLazyloop:
		return o.repeat(node, from, func(at places) places { return o.reach(node.Children[0], at) })
	case syntax.NtConcatenate, syntax.NtCapture, syntax.NtGroup, syntax.NtAtomic:
		for _, child := range node.Children {
			from = o.reach(child, from)
		}
		return from
	case syntax.NtAlternate:
		var to places
		for _, child := range node.Children {
			to |= o.reach(child, from)
		}
		return to
	case syntax.NtPosLook:
		if node.Options&syntax.RightToLeft == 0 && o.reach(node.Children[0], from) == 0 {
			return 0
		}
		return from
	case syntax.NtBol, syntax.NtBeginning:
		if !o.startsLine {
			return from &^ 1
		}
		return from
	case syntax.NtNegLook, syntax.NtEol, syntax.NtBoundary, syntax.NtNonboundary, syntax.NtStart, syntax.NtEndZ,
		syntax.NtEnd, syntax.NtEmpty, syntax.NtUpdateBumpalong:
		return from
	}
	return o.beyond()<<1 - 1
}

func (o opening) beyond() places { return 1 << len(o.text) }

func (o opening) step(from places, accept func(rune) bool) places {
	to := from & o.beyond()
	for i, r := range o.text {
		if from&(1<<i) != 0 && accept(r) {
			to |= 1 << (i + 1)
		}
	}
	return to
}

func (o opening) repeat(node *syntax.RegexNode, from places, once func(places) places) places {
	for range min(node.M, len(o.text)) {
		from = once(from)
	}
	for range min(node.N-node.M, len(o.text)) {
		from |= once(from)
	}
	return from
}

func accepts(node *syntax.RegexNode, r rune) bool {
	switch {
	case node.Options&syntax.IgnoreCase != 0:
		return true
	case node.Set != nil:
		return node.Set.CharIn(r)
	}
	return (r == node.Ch) == node.IsOneFamily()
}
