//go:build unix

// Supervisor is the program that Jupyter starts as the optlab kernel. It runs
// GoNB, and sees that nothing outlives it:
//
//	supervisor GONB [GONB FLAGS]
//
// Under the names go, goimports and gopls it stands between GoNB and those
// tools. See shims.go.
package main

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("optlab kernel: ")
	var err error
	switch args := os.Args[1:]; filepath.Base(os.Args[0]) {
	case "go":
		err = runGo(args)
	case "goimports":
		err = runGoimports(args)
	case "gopls":
		err = runGopls(args)
	default:
		err = supervise(args)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func headless() bool { return os.Getenv("OPTLAB_HEADLESS") != "" }

// supervise runs GoNB until it exits or Jupyter goes away, and then ends the
// whole process group: the running cell, the compiler, gopls and itself.
func supervise(args []string) error {
	if len(args) == 0 {
		return errors.New("this program is for Jupyter to start; run `optlab lab`")
	}
	jupyter := os.Getppid()
	if syscall.Getpgrp() != os.Getpid() {
		if err := syscall.Setpgid(0, 0); err != nil {
			return err
		}
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // meant for the cell

	tmp, err := os.MkdirTemp("", "optlab")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tmp)
	args = append(args, "-logtostderr=false", "-log_file="+os.DevNull, "-stderrthreshold=FATAL") // GoNB logs every cell
	if headless() {
		args = append(args, "-raw_error") // the compiler's message as text, not as HTML
	}
	gonb := exec.Command(args[0], args[1:]...)
	gonb.Stdout, gonb.Stderr = os.Stdout, os.Stderr
	gonb.Env = append(os.Environ(), "TMPDIR="+tmp)
	if shared := os.Getenv("OPTLAB_SHARED"); shared != "" {
		cache := filepath.Join(tmp, "go-build")
		if err := linkTree(cache, filepath.Join(shared, "go-build")); err != nil {
			return err
		}
		gonb.Env = append(gonb.Env, "GOCACHE="+cache)
	}
	if err := gonb.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- gonb.Wait() }()

	for tick, done := time.Tick(250*time.Millisecond), false; !done; {
		select {
		case <-exited:
			done = true
		case <-stop:
			done = true
		case <-tick:
			done = os.Getppid() != jupyter
		}
	}
	// The last signal ends this process too, so the folder has to go first.
	// A second try catches what a dying compiler was still writing.
	_ = syscall.Kill(0, syscall.SIGTERM)
	if os.RemoveAll(tmp) != nil {
		time.Sleep(100 * time.Millisecond)
		_ = os.RemoveAll(tmp)
	}
	return syscall.Kill(0, syscall.SIGKILL)
}

// linkTree makes dst a writable view of the read-only build cache src, so that
// each student starts warm and none can alter what another links.
func linkTree(dst, src string) error {
	return fs.WalkDir(os.DirFS(src), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir():
			return os.Mkdir(filepath.Join(dst, name), 0o700)
		case name == "trim.txt": // the go command rewrites this one
			return nil
		}
		return os.Symlink(filepath.Join(src, name), filepath.Join(dst, name))
	})
}
