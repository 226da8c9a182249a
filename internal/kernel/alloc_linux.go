package kernel

import (
	"syscall"
	"unsafe"
)

func adviseHugePages(table []float64) {
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), 8*len(table))
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only a hint
}
