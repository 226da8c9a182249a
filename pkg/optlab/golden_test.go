package optlab

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The cases of rules.json that optlab has no counterpart of.
var rulesLeftOut = map[string][]string{
	"a rule that optlab does not offer": {
		"radam/torch/default", "radam/torch/tuned", "adamax/torch/default", "adamax/torch/tuned",
		"amsgrad/torch/default", "amsgrad/torch/tuned", "nadam/torch/default", "nadam/torch/tuned",
		"adadelta/torch/default", "adadelta/torch/tuned", "lion/optax/default", "lion/optax/tuned",
		"rprop/torch/default", "rprop/torch/tuned",
	},
	"PyTorch's momentum under a changing rate": {
		"momentum_torch/torch/decay", "nesterov_torch/torch/decay", "rmsprop_momentum_torch/torch/decay",
	},
	"PyTorch's 1e-6 in the clipped norm": {"sgd_clip_torch/torch/clip_norm"},
	"δ inside the square root": {
		"adagrad/optax/default", "rmsprop/optax/default", "rmsprop/optax/tuned", "rmsprop_momentum/optax/decay",
		"rmsprop_nesterov/optax/decay", "rmsprop_nesterov/lecture/decay",
	},
}

var schedulesLeftOut = map[string][]string{
	"a schedule that optlab does not offer": {
		"milestones/torch", "one_cycle/torch", "one_cycle/optax", "warm_restarts_x1/torch", "warm_restarts_x2/torch",
	},
}

func skipIfLeftOut(t *testing.T, leftOut map[string][]string, name string) {
	for reason, names := range leftOut {
		if slices.Contains(names, name) {
			t.Skip(reason)
		}
	}
}

// listed is a Sampler that gives these batches, all of one size.
type listed [][]int

func (l listed) Start(Info, *rand.Rand) (int, func() []int, error) {
	return len(l[0]), func() []int { return slices.Concat(l...) }, nil
}

type hyper map[string]any

func (h hyper) get(name string) float64 {
	value, _ := h[name].(float64)
	return value
}

func goldenOptimizer(t *testing.T, rule string, h hyper) Optimizer {
	alpha, rho, delta := h.get("alpha"), h.get("rho"), h.get("delta")
	o, ok := map[string]Optimizer{
		"sgd":              SGD(1),
		"momentum":         Momentum(1, alpha),
		"nesterov":         Nesterov(1, alpha),
		"adagrad":          AdaGrad(1).Delta(delta).InitialR(h.get("r0")),
		"rmsprop":          RMSProp(1, rho).Delta(delta),
		"rmsprop_momentum": RMSPropMomentum(1, rho, alpha).Delta(delta),
		"rmsprop_nesterov": RMSPropNesterov(1, rho, alpha).Delta(delta),
		"adam":             Adam(1).Betas(h.get("beta1"), h.get("beta2")).Delta(delta),
		"adamw":            AdamW(1, h.get("weight_decay")).Betas(h.get("beta1"), h.get("beta2")).Delta(delta),
	}[rule]
	if !ok {
		t.Fatalf("the rule %q is neither tested nor listed as left out", rule)
	}
	if limit := h.get("clip_norm"); limit > 0 {
		o = o.Clip(limit)
	}
	if limit := h.get("clip_value"); limit > 0 {
		o = o.ClipValue(limit)
	}
	if rule != "adamw" {
		o = o.WeightDecay(h.get("weight_decay"))
	}
	return o
}

func TestRulesMatchPyTorchAndOptax(t *testing.T) {
	var golden struct {
		Problem struct {
			X        [][]float64
			Y, Start []float64
			L2       float64
			Batches  listed
		}
		Cases []struct {
			Name, Rule, Records string
			Hyper               hyper
			StepSizes           []float64 `json:"step_sizes"`
			Trajectory          [][]float64
		}
	}
	readGolden(t, "rules.json", &golden)
	p := golden.Problem
	problem := LogisticRegression(FromRows(p.X, p.Y)).Intercept().L2(p.L2).From(p.Start...)
	for _, c := range golden.Cases {
		t.Run(c.Name, func(t *testing.T) {
			skipIfLeftOut(t, rulesLeftOut, c.Name)
			o := goldenOptimizer(t, c.Rule, c.Hyper).Decay(ScheduleFunc("given", func(k int) float64 { return c.StepSizes[k] }))
			path := only(t, Train(problem, o).Batches(p.Batches).Steps(len(c.Trajectory)).Record(Iterates)).Path
			for k, want := range c.Trajectory {
				got := Vector(slices.Clone(path[k+1]))
				if alpha := c.Hyper.get("alpha"); c.Records == "lookahead" {
					got.Mix(1+alpha, -alpha, path[k])
				}
				allNear(t, "θ", got, want, 1e-10)
			}
		})
	}
}

func TestSchedulesMatchPyTorchAndOptax(t *testing.T) {
	var golden struct {
		Cases []struct {
			Name   string
			Args   hyper
			LR     float64
			Values []float64
		}
	}
	readGolden(t, "schedules.json", &golden)
	for _, c := range golden.Cases {
		t.Run(c.Name, func(t *testing.T) {
			skipIfLeftOut(t, schedulesLeftOut, c.Name)
			arg, count := c.Args.get, func(name string) int { return int(c.Args.get(name)) }
			schedule, ok := map[string]Schedule{
				"linear/torch":      LinearDecay(count("total_iters"), arg("end_factor")),
				"linear/optax":      LinearDecay(count("transition_steps"), arg("end_value")/c.LR),
				"step/torch":        StepDecay(count("step_size"), arg("gamma")),
				"exponential/torch": ExponentialDecay(arg("gamma")),
				"exponential/optax": ExponentialDecay(math.Pow(arg("decay_rate"), 1/arg("transition_steps"))),
				"cosine/torch":      CosineDecay(count("T_max"), arg("eta_min")/c.LR),
				"cosine/optax":      CosineDecay(count("decay_steps"), arg("alpha")),
				"warmup/torch":      Constant().WarmUp(count("total_iters"), arg("start_factor")),
				"warmup_cosine/optax": CosineDecay(count("decay_steps")-count("warmup_steps"), arg("end_value")/c.LR).
					WarmUp(count("warmup_steps"), arg("init_value")/c.LR),
			}[c.Name]
			if !ok {
				t.Fatal("neither tested nor listed as left out")
			}
			want := c.Values
			if c.Name == "cosine/torch" { // past its end PyTorch's rises again, and ours holds like Optax's
				want = want[:count("T_max")+1]
			}
			run := only(t, Train(Valley(10), SGD(c.LR).Decay(schedule)).Steps(len(want)))
			allNear(t, "the rate", run.Rate[1:], want, 1e-10)
		})
	}
}

// The layers and losses of networks.json are tested beside their code, in internal/nn.
func TestHessianMatchesPyTorch(t *testing.T) {
	var golden struct{ Cases []json.RawMessage }
	readGolden(t, "networks.json", &golden)
	var c struct {
		X, Y, Hessian [][]float64
		Eigenvalues   []float64
		Layers        []struct {
			Params struct {
				W [][]float64
				B []float64
			}
		}
	}
	if err := json.Unmarshal(golden.Cases[len(golden.Cases)-1], &c); err != nil {
		t.Fatal(err)
	}
	// PyTorch's weights have a row for each output. theirs[i] is where our parameter i stands among theirs.
	var theta []float64
	var theirs []int
	for _, l := range c.Layers {
		w, offset := l.Params.W, len(theta)
		for i := 0; len(w) > 0 && i < len(w[0]); i++ {
			for j := range w {
				theta, theirs = append(theta, w[j][i]), append(theirs, offset+j*len(w[0])+i)
			}
		}
		for _, b := range l.Params.B {
			theirs, theta = append(theirs, len(theta)), append(theta, b)
		}
	}
	net := NewNet().Dense(len(c.Layers[0].Params.B), Tanh).Dense(1, Identity)
	p := Must(At(net.Fit(FromRows(c.X, slices.Concat(c.Y...)), Squared), theta))
	h := Must(p.Hessian())
	for i := range theta {
		for j := range theta {
			near(t, "H", 2*h.At(i, j), c.Hessian[theirs[i]][theirs[j]], 1e-10) // the file's loss lacks the ½
		}
	}
	allNear(t, "eigenvalues", Sample(p.Spectrum().Values).Map(func(x float64) float64 { return 2 * x }), c.Eigenvalues, 1e-10)
}
