package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// The known mistakes in update rules.
const (
	flippedSign mistake = "a sign is flipped."
	sumNotMean  mistake = "a sum stands where a mean should."
	rateIgnored mistake = "the rate is a fixed number, so a schedule cannot change it. The rate of this step is s.Rate."
	stateLost   mistake = "state is lost between steps: it starts from zero each time."

	noLookAhead   mistake = "the gradient is taken at θ instead of θ + αv."
	lookAhead     mistake = "the gradient is taken ahead of θ, which is Nesterov's variant."
	fullLookAhead mistake = "the look-ahead goes the whole of v, which is too far."
	torchMomentum mistake = "this is PyTorch's momentum, which keeps the rate out of the velocity. It differs from the lecture's once the rate changes."
	dampened      mistake = "the gradient is scaled by (1 − α), as in an average. A velocity is not an average."
	staleVelocity mistake = "θ moves by the velocity from before this step's update."

	deltaInside  mistake = "δ is inside the square root."
	noDelta      mistake = "δ is missing, so a zero gradient gives 0/0."
	noRoot       mistake = "the square root is missing."
	staleSquares mistake = "the step uses r from before this step's gradient was added."
	noShare      mistake = "the factor (1 − ρ) is missing from the average of squared gradients."
	swappedShare mistake = "the weights of the old average and the new squared gradient are swapped."

	noCorrection   mistake = "there is no bias correction."
	halfCorrection mistake = "only the average of the gradients has its bias corrected."
	rootCorrection mistake = "only the average of the squared gradients has its bias corrected."
	earlyCount     mistake = "the bias correction is one step off: it counts the first step as 0."
	lateCount      mistake = "the bias correction is one step off: it counts the first step as 2."
	fixedCount     mistake = "the bias correction ignores the step count."
	keptCorrection mistake = "the corrected averages are stored, so that each step corrects them again."
	deltaEarly     mistake = "δ is added before the bias correction."

	notAggregated mistake = "the step follows the newest gradient alone."
	neverDropped  mistake = "old gradients never leave the sum."
	meanOfSeen    mistake = "the first pass divides by the number of gradients seen so far. Those not yet seen count as zeros."
)

// anatomy says which parts a built-in rule has.
type anatomy struct{ velocity, ahead, squares, forgets, corrected, table bool }

func anatomyOf(rule optlab.RuleInfo) (a anatomy, known bool) {
	a, known = map[string]anatomy{
		"SGD":             {},
		"IAG":             {table: true},
		"SAG":             {table: true},
		"Momentum":        {velocity: true},
		"Nesterov":        {velocity: true, ahead: true},
		"AdaGrad":         {squares: true},
		"RMSProp":         {squares: true, forgets: true},
		"RMSPropMomentum": {squares: true, forgets: true, velocity: true},
		"RMSPropNesterov": {squares: true, forgets: true, velocity: true, ahead: true},
		"Adam":            {squares: true, forgets: true, corrected: true},
	}[rule.Name]
	return a, known && !rule.Custom && !rule.Modified
}

// mistakesOf lists the mistakes that can be made in writing a rule.
func mistakesOf(rule optlab.RuleInfo) (list []mistake) {
	a, known := anatomyOf(rule)
	add := func(applies bool, mistakes ...mistake) {
		if known && applies {
			list = append(list, mistakes...)
		}
	}
	add(a.velocity || a.squares || a.table, stateLost)
	add(true, flippedSign, sumNotMean, rateIgnored)
	add(a.table, notAggregated, neverDropped, meanOfSeen)
	add(a.ahead, noLookAhead, fullLookAhead)
	add(a.velocity && !a.ahead, lookAhead)
	add(a.velocity, torchMomentum, dampened, staleVelocity)
	add(a.squares, deltaInside, noDelta, noRoot, staleSquares)
	add(a.forgets, noShare, swappedShare)
	add(a.corrected, noCorrection, halfCorrection, rootCorrection, earlyCount, lateCount, fixedCount, keptCorrection, deltaEarly)
	return list
}

// A flawed rule is a built-in one, written with some mistakes.
type flawed struct {
	anatomy
	rule     optlab.RuleInfo
	mistakes []mistake
	terms    int
}

func mistaken(rule optlab.RuleInfo, mistakes ...mistake) optlab.Optimizer {
	a, _ := anatomyOf(rule)
	return optlab.CustomRule("mistaken", rule.Rate, flawed{anatomy: a, rule: rule, mistakes: mistakes})
}

func (f flawed) Start(info optlab.Info) (optlab.Update, error) {
	f.terms = info.Terms
	return f.update, nil
}

func (f flawed) has(m mistake) bool { return slices.Contains(f.mistakes, m) }

// pick returns what the mistake makes of a number, if the rule has that mistake.
func (f flawed) pick(m mistake, mistaken, proper float64) float64 {
	if f.has(m) {
		return mistaken
	}
	return proper
}

func (f flawed) state(s *optlab.Step, name string) optlab.Vector {
	if f.has(stateLost) {
		return make(optlab.Vector, len(s.Theta))
	}
	return s.Vec(name)
}

func (f flawed) update(s *optlab.Step) {
	rate := f.pick(flippedSign, -1, 1) * f.pick(rateIgnored, f.rule.Rate, s.Rate)
	inside, outside := f.pick(torchMomentum, 1, rate), f.pick(torchMomentum, rate, 1)
	alpha, v := f.rule.Constants["alpha"], f.state(s, "v") // without a velocity, α is 0
	reach := 0.0
	if f.ahead && !f.has(noLookAhead) || f.has(lookAhead) {
		reach = f.pick(fullLookAhead, 1, alpha) * outside
	}
	g := s.GradAhead(reach, v)
	if f.table {
		g = f.aggregate(s, g)
	} else {
		g.Scale(f.pick(sumNotMean, float64(len(s.Batch)), 1))
	}
	if f.squares {
		f.adapt(s, g)
	}
	for i, old := range v {
		v[i] = alpha*old - inside*f.pick(dampened, 1-alpha, 1)*g[i]
		s.Theta[i] += outside * f.pick(staleVelocity, old, v[i])
	}
}

// aggregate returns the mean of each term's latest gradient.
func (f flawed) aggregate(s *optlab.Step, g optlab.Vector) optlab.Vector {
	if f.has(notAggregated) {
		return g
	}
	sum, stored := f.state(s, "sum"), f.state(s, fmt.Sprint(s.Batch[0]))
	sum.Add(f.pick(neverDropped, 0, -1), stored)
	sum.Add(1, g)
	copy(stored, g)
	count := f.pick(meanOfSeen, float64(min(s.K+1, f.terms)), float64(f.terms))
	g.Mix(0, 1/f.pick(sumNotMean, 1, count), sum)
	return g
}

// adapt turns g into the direction of an adaptive rule.
func (f flawed) adapt(s *optlab.Step, g optlab.Vector) {
	constants := f.rule.Constants
	beta1, keep, share := constants["beta1"], 1.0, 1.0 // without a first average, β₁ is 0
	if f.forgets {
		rho := constants["rho"] + constants["beta2"] // a rule has one or the other
		keep, share = f.pick(swappedShare, 1-rho, rho), f.pick(noShare, 1, f.pick(swappedShare, rho, 1-rho))
	}
	c1, c2 := 1.0, 1.0
	if f.corrected && !f.has(noCorrection) {
		t := f.pick(fixedCount, 1, float64(s.K+1)) + f.pick(earlyCount, -1, 0) + f.pick(lateCount, 1, 0)
		c1, c2 = f.pick(rootCorrection, 1, 1-math.Pow(beta1, t)), f.pick(halfCorrection, 1, 1-math.Pow(constants["beta2"], t))
	}
	delta := f.pick(noDelta, 0, constants["delta"]) / f.pick(deltaEarly, math.Sqrt(c2), 1)
	m, r := f.state(s, "m"), f.state(s, "r")
	for i, old := range r {
		m[i], r[i] = beta1*m[i]+(1-beta1)*g[i], keep*old+share*g[i]*g[i]
		mHat, rHat := m[i]/c1, f.pick(staleSquares, old, r[i])/c2
		if f.has(keptCorrection) {
			m[i], r[i] = mHat, rHat
		}
		g[i] = mHat / f.pick(deltaInside, math.Sqrt(rHat+delta), f.pick(noRoot, rHat, math.Sqrt(rHat))+delta)
	}
}
