package kernel

import (
	"math/rand/v2"
	"runtime/debug"
	"syscall"
	"testing"
	"unsafe"
)

// Guard values show stray writes. To show stray reads too, each argument here
// ends where an unreadable page begins.
func TestKernelsReadNothingPastTheirSlices(t *testing.T) {
	const slots, room = 6, 1 << 16
	memory, err := syscall.Mmap(-1, 0, slots*2*room, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Munmap(memory) })
	for i := range slots {
		if err := syscall.Mprotect(memory[(2*i+1)*room:][:room], syscall.PROT_NONE); err != nil {
			t.Fatal(err)
		}
	}
	eachLevel(t, func(t *testing.T) {
		debug.SetPanicOnFault(true)
		for name, kernel := range kernels {
			for n := range 70 {
				used := 0
				r := trial{Rand: rand.New(rand.NewPCG(3, uint64(n))), n: n, alloc: func(n int) []float64 {
					used++
					return unsafe.Slice((*float64)(unsafe.Pointer(&memory[(2*used-1)*room-8*n])), n)
				}}
				func() {
					defer func() {
						if fault := recover(); fault != nil {
							t.Errorf("%s, size %d: %v", name, n, fault)
						}
					}()
					kernel(&r)
				}()
			}
		}
	})
}
