package schema

import (
	"math/big"
	"strconv"
)

// makeNumber returns a number within a schema's limits. Floats would miss them: 3 × 0.1 is not 0.3.
func makeNumber(v *View) string {
	low, high := v.Range("imum")
	from, to, step := exact(low.Text), exact(high.Text), exact(v.Get("multipleOf").String())
	if step == nil || step.Sign() <= 0 {
		step = big.NewRat(1, 1)
	}
	// Each is the multiple of step nearest to x on that side.
	below := func(x *big.Rat) *big.Rat {
		steps := new(big.Rat).Quo(x, step)
		return steps.Mul(step, steps.SetInt(new(big.Int).Div(steps.Num(), steps.Denom())))
	}
	above := func(x *big.Rat) *big.Rat { return new(big.Rat).Neg(below(new(big.Rat).Neg(x))) }

	candidates := []*big.Rat{above(big.NewRat(1, 1))}
	if to != nil && to.Cmp(candidates[0]) <= 0 {
		candidates = append(candidates, below(to), new(big.Rat).Sub(below(to), step))
	}
	if from != nil {
		candidates = append(candidates, above(from), new(big.Rat).Add(above(from), step))
	}
	if from != nil && to != nil {
		candidates = append(candidates, new(big.Rat).Mul(new(big.Rat).Add(from, to), big.NewRat(1, 2)))
	}
	for _, x := range candidates {
		highEnough := from == nil || x.Cmp(from) > 0 || x.Cmp(from) == 0 && !low.Exclusive
		lowEnough := to == nil || x.Cmp(to) < 0 || x.Cmp(to) == 0 && !high.Exclusive
		if highEnough && lowEnough {
			digits, _ := x.FloatPrec()
			return x.FloatString(digits)
		}
	}
	return "0"
}

// exact reads a number, and returns nil for none or for one beyond the range of floats.
func exact(text string) *big.Rat {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil
	}
	if value == 0 {
		return new(big.Rat)
	}
	x, _ := new(big.Rat).SetString(text)
	return x
}
