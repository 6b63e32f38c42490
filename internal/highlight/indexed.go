package highlight

import (
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

// An indexed lexer is one of chroma's with the same rules and tokens. Chroma tries every rule of
// a state at every token; this tries only those that the next few characters allow.
type indexed struct {
	lexer  *chroma.RegexLexer
	inner  *chroma.LexerRegistry
	states map[string]*[2]choice // within a line, and at its start
}

type rule struct {
	chroma.Rule
	tree    func() *syntax.RegexNode
	pattern func() *regexp2.Regexp
}

// A choice is the rules that an opening allows, and the narrower choice after each next character.
type choice struct {
	rules []*rule
	next  *[utf8.RuneSelf]atomic.Pointer[choice] // nil where looking further does not pay
}

const maxOpening = 3

// index returns nil for a lexer that has Go code of its own, which may look at anything.
func index(lexer chroma.Lexer, inner func() *chroma.LexerRegistry) *indexed {
	regexLexer, ok := lexer.(*chroma.RegexLexer)
	if !ok {
		return nil
	}
	states, err := regexLexer.Rules()
	if err != nil {
		return nil
	}
	compiled, rules := chroma.CompiledRules{}, map[*chroma.CompiledRule]*rule{}
	for name, state := range states {
		compiled[name] = nil
		for _, r := range state {
			_, ownEmitter := r.Type.(chroma.EmitterFunc)
			if _, ownMutator := r.Mutator.(chroma.MutatorFunc); ownEmitter || ownMutator {
				return nil
			}
			compiled[name] = append(compiled[name], &chroma.CompiledRule{Rule: r})
		}
	}
	for expandInclude(compiled) {
	}
	x := &indexed{lexer: regexLexer, inner: inner(), states: map[string]*[2]choice{}}
	for name, state := range compiled {
		var all []*rule
		for _, r := range state {
			if rules[r] == nil {
				rules[r] = newRule(r.Rule, lexer.Config())
			}
			all = append(all, rules[r])
		}
		x.states[name] = &[2]choice{{all, new([utf8.RuneSelf]atomic.Pointer[choice])}, {all, new([utf8.RuneSelf]atomic.Pointer[choice])}}
	}
	return x
}

// expandInclude lets one rule that stands for other states rewrite the rules, and reports whether there was one.
func expandInclude(states chroma.CompiledRules) bool {
	for name, state := range states {
		for i, r := range state {
			if mutator, ok := r.Mutator.(chroma.LexerMutator); ok {
				for other := range states {
					states[other] = slices.Clip(states[other]) // the mutator appends to what it includes
				}
				states[name] = slices.Clip(slices.Clone(state))
				return mutator.MutateLexer(states, name, i) == nil
			}
		}
	}
	return false
}

func newRule(r chroma.Rule, config *chroma.Config) *rule {
	var options regexp2.RegexOptions
	for option, on := range map[regexp2.RegexOptions]bool{
		regexp2.Multiline: !config.NotMultiline, regexp2.IgnoreCase: config.CaseInsensitive, regexp2.Singleline: config.DotAll,
	} {
		if on {
			options |= option
		}
	}
	pattern := `\G(?:` + r.Pattern + ")"
	return &rule{
		Rule: r,
		tree: sync.OnceValue(func() *syntax.RegexNode {
			tree, _ := syntax.Parse(pattern, syntax.ParseOptions{RegexOptions: syntax.RegexOptions(options)}) // chroma has compiled it
			return tree.Root
		}),
		pattern: sync.OnceValue(func() *regexp2.Regexp {
			re := regexp2.MustCompile(pattern, options)
			re.MatchTimeout = patience
			return re
		}),
	}
}

// candidates returns, in order, the rules of a state that may match at text[pos].
func (x *indexed) candidates(state string, text []rune, pos int) []*rule {
	o := opening{startsLine: pos == 0 || text[pos-1] == '\n'}
	c := &x.states[state][0]
	if o.startsLine {
		c = &x.states[state][1]
	}
	for end := pos; c.next != nil && end < len(text) && text[end] < utf8.RuneSelf; end++ {
		slot := &c.next[text[end]]
		if slot.Load() == nil {
			o.text = text[pos : end+1]
			slot.Store(c.narrow(o))
		}
		c = slot.Load()
	}
	return c.rules
}

func (c *choice) narrow(o opening) *choice {
	narrower := &choice{}
	for _, r := range c.rules {
		if reached := o.reach(r.tree(), 1); reached != 0 {
			narrower.rules = append(narrower.rules, r)
			if len(narrower.rules) == 2 && len(o.text) < maxOpening && o.reach(narrower.rules[0].tree(), 1) == o.beyond() {
				narrower.next = new([utf8.RuneSelf]atomic.Pointer[choice])
			}
		}
	}
	return narrower
}

// tokenise follows chroma's own loop. It stops when emit returns false.
func (x *indexed) tokenise(code string, emit func(chroma.Token) bool) {
	l := &chroma.LexerState{Lexer: x.lexer, Registry: x.inner, Text: []rune(code), Stack: []string{"root"}}
	take := func(runes int) (text string) {
		size := 0
		for _, r := range l.Text[l.Pos : l.Pos+runes] {
			size += utf8.RuneLen(r)
		}
		text, code, l.Pos = code[:size], code[size:], l.Pos+runes
		return text
	}
	// A few lexers can go round for ever on rules that match nothing.
	for goOn, steps := true, 0; goOn && code != "" && steps < 20*(l.Pos+10); steps++ {
		if len(l.Stack) == 0 {
			emit(chroma.Token{Type: chroma.Error, Value: code})
			return
		}
		l.State = l.Stack[len(l.Stack)-1]
		r, length := x.match(l)
		switch {
		case r != nil:
			goOn = apply(l, r, take(length), emit)
		case code[0] == '\n' && l.State != "root":
			l.Stack = append(l.Stack[:0], "root")
		default:
			goOn = emit(chroma.Token{Type: chroma.Error, Value: take(1)})
		}
	}
}

// match returns the first rule that matches, and how many characters. It leaves the groups in l for a rule that uses them.
func (x *indexed) match(l *chroma.LexerState) (matched *rule, length int) {
	for _, r := range x.candidates(l.State, l.Text, l.Pos) {
		// A pattern that runs out of time has not matched.
		_ = r.pattern().FindRunesMatches(l.Text, l.Pos, func(match regexp2.MatchView) bool {
			if start, size, _ := match.GroupRange(0); start == l.Pos {
				matched, length, l.Groups = r, size, l.Groups[:0]
			}
			if _, plain := r.Type.(chroma.TokenType); matched != nil && !plain {
				for group := range match.GroupCount() {
					start, size, _ := match.GroupRange(group)
					l.Groups = append(l.Groups, string(l.Text[start:start+size]))
				}
			}
			return false
		})
		if matched != nil {
			break
		}
	}
	return matched, length
}

func apply(l *chroma.LexerState, r *rule, text string, emit func(chroma.Token) bool) bool {
	if r.Mutator != nil && r.Mutator.Mutate(l) != nil {
		return false
	}
	switch emitter := r.Type.(type) {
	case nil:
		return emit(chroma.Token{Type: chroma.Text})
	case chroma.TokenType:
		return emit(chroma.Token{Type: emitter, Value: text})
	default:
		return drain(emitter.Emit(l.Groups, l), emit)
	}
}

func drain(next chroma.Iterator, emit func(chroma.Token) bool) bool {
	for token := next(); token != chroma.EOF; token = next() {
		if !emit(token) {
			return false
		}
	}
	return true
}
