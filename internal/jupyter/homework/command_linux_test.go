package homework

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	source "github.com/optlab-go/optlab"
)

// gradeCommand prepares `optlab homework grade`. All its processes have the
// returned folder in their environment, as TMPDIR or above it.
func gradeCommand(t testing.TB, args ...string) (cmd *exec.Cmd, tmp string) {
	t.Helper()
	install(t)
	optlab := filepath.Join(t.TempDir(), "optlab")
	if log, err := exec.Command("go", "build", "-o", optlab, "github.com/optlab-go/optlab/cmd/optlab").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	cmd, tmp = exec.Command(optlab, append([]string{"homework", "grade"}, args...)...), t.TempDir()
	cmd.Env = append(os.Environ(), "TMPDIR="+tmp)
	return cmd, tmp
}

// processesIn returns the folders in /proc of the processes that use tmp.
func processesIn(tmp string) (dirs []string) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if env, _ := os.ReadFile(file); bytes.Contains(env, []byte("TMPDIR="+tmp)) {
			dirs = append(dirs, filepath.Dir(file))
		}
	}
	return dirs
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting until " + what)
		}
	}
}

func TestKillingGradingLosesNothingAndLeavesNothing(t *testing.T) {
	slow(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		sign := filepath.Join(t.TempDir(), "running")
		dir := folder(t, map[string][]byte{
			"ada/quiz.ipynb": quiz().encode(),
			"bo/quiz.ipynb":  twiceBy(fmt.Sprintf("os.Create(%q); time.Sleep(4 * time.Minute)", sign)).encode(),
		})
		out := filepath.Dir(sheetFile(t, "student,assignment,score,manual_score\nada,quiz,0,4\nbo,quiz,1,2\n"))
		cmd, tmp := gradeCommand(t, dir, "--out", out, "--jobs", "1", "--timeout", "5m", "--source", filepath.Join(dir, "ada"))
		var log strings.Builder
		cmd.Stderr = &log
		must(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Process.Kill() })
		eventually(t, "the second submission runs", func() bool { _, err := os.Stat(sign); return err == nil })
		must(t, cmd.Process.Signal(signal))
		if err := cmd.Wait(); err == nil || signal == syscall.SIGINT && !strings.Contains(log.String(), "has the marks so far") {
			t.Errorf("%v: got %v after\n%s", signal, err, &log)
		}
		eventually(t, "no process is left", func() bool { return len(processesIn(tmp)) == 0 })
		if left, _ := os.ReadDir(tmp); len(left) > 0 {
			t.Errorf("%v left %v", signal, left)
		}
		rows := rowsOf(t, out)
		if ada, bo := rows["ada/quiz"], rows["bo/quiz"]; ada[colScore] != "3" || ada[colManual] != "4" || bo[colScore] != "1" || bo[colManual] != "2" {
			t.Errorf("%v: got %q", signal, rows)
		}
	}
}

// BenchmarkGradeThirty grades 30 different solved copies of the assignment with
// the most cells. Peak memory is the sum of the processes' proportional set sizes.
func BenchmarkGradeThirty(b *testing.B) {
	course, err := Course(source.Tree)
	must(b, err)
	a := course[3]
	for b.Loop() {
		b.StopTimer()
		files, out := map[string][]byte{}, b.TempDir()
		for i := range 30 { // a constant of their own keeps Go's build cache from sharing work between students
			own := plain("code", fmt.Sprintf("const student = %d", time.Now().UnixNano()+int64(i)))
			files[fmt.Sprint(i, "/", a.Name, extension)] = notebook{Cells: a.cells}.inserting(0, own).encode()
		}
		cmd, tmp := gradeCommand(b, folder(b, files), "--out", out)
		b.StartTimer()

		done, peakKB := make(chan error), 0
		go func() { done <- cmd.Run() }()
		for running := true; running; {
			select {
			case err := <-done:
				must(b, err)
				running = false
			case <-time.After(500 * time.Millisecond):
				peakKB = max(peakKB, memoryKB(processesIn(tmp)))
			}
		}
		b.ReportMetric(float64(peakKB)/1024, "peak-MiB")
		b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
		for _, row := range rowsOf(b, out) {
			if row[colScore] != row[colMax] {
				b.Errorf("got %q", row)
			}
		}
	}
}

func memoryKB(processes []string) (total int) {
	for _, dir := range processes {
		data, _ := os.ReadFile(filepath.Join(dir, "smaps_rollup")) // it may have ended
		_, rest, _ := strings.Cut(string(data), "\nPss:")
		var kB int
		_, _ = fmt.Sscan(rest, &kB)
		total += kB
	}
	return total
}
