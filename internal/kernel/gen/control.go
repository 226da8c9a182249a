package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build" //nolint:staticcheck // so that it reads like assembly
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

// labeller makes the labels of one instruction set within a function.
type labeller struct {
	prefix string
	count  int
}

var labels labeller

func (l *labeller) next(name string) string {
	l.count++
	return fmt.Sprintf("%s_%s%d", l.prefix, name, l.count)
}

// unless emits body, skipped if the conditional jump is taken.
func unless(jump func(Op), body func()) {
	skip := labels.next("skip")
	jump(LabelRef(skip))
	body()
	Label(skip)
}

// countDown emits: for ; left >= step; left -= step { body }.
func countDown(left reg.Register, step int, body func()) {
	CMPQ(left, U32(step))
	unless(JLT, func() {
		loop := labels.next("loop")
		Label(loop)
		body()
		SUBQ(U32(step), left)
		CMPQ(left, U32(step))
		JGE(LabelRef(loop))
	})
}

// base and length load those parts of a slice argument, and integer an int argument.
func base(name string) reg.Register    { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register  { return Load(Param(name).Len(), GP64()) }
func integer(name string) reg.Register { return Load(Param(name), GP64()) }

// argument and lengthArgument are the same things where they lie on the stack.
func argument(name string) Mem       { return address(Param(name)) }
func lengthArgument(name string) Mem { return address(Param(name).Len()) }

func address(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	check(err)
	return basic.Addr
}

// clone copies an integer into a new register.
func clone(from Op) reg.Register {
	r := GP64()
	MOVQ(from, r)
	return r
}

// inBytes converts a count of float64 values in place.
func inBytes(r reg.Register) reg.Register {
	SHLQ(U8(3), r)
	return r
}
