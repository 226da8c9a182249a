package jupyter

import (
	"context"
	"fmt"
	"io"
	"sync"
	"syscall"
)

// labConfig holds JupyterLab's settings, by their place in the kernel's folder.
// They turn off what phones home, slows the start or is of no use to a student.
var labConfig = map[string][]byte{
	"etc/jupyter_server_config.json": []byte(`{
  "ServerApp": {
    "ip": "127.0.0.1",
    "allow_root": true,
    "log_level": "ERROR",
    "jpserver_extensions": {
      "jupyter_lsp": false,
      "notebook": false,
      "nbgrader.server_extensions.assignment_list": false,
      "nbgrader.server_extensions.course_list": false,
      "nbgrader.server_extensions.formgrader": false,
      "nbgrader.server_extensions.validate_assignment": false
    }
  },
  "MappingKernelManager": {"default_kernel_name": "` + KernelName + `"},
  "LabApp": {
    "log_level": "ERROR",
    "news_url": null,
    "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "extension_manager": "readonly"
  }
}`),
	// Errors name lines, and a chain of calls is often long. gopls takes
	// longer than JupyterLab would wait.
	"etc/labconfig/default_setting_overrides.json": []byte(`{
  "@jupyterlab/notebook-extension:tracker": {"codeCellConfig": {"lineNumbers": true, "lineWrap": true}},
  "@jupyterlab/completer-extension:manager": {"providerTimeout": 20000}
}`),
	"etc/labconfig/page_config.json": []byte(`{
  "buildCheck": false,
  "disabledExtensions": {
    "@jupyterlab/apputils-extension:announcements": true,
    "@jupyterlab/lsp-extension": true,
    "@jupyter-notebook/lab-extension": true,
    "@jupyter/nbgrader:assignment-list": true,
    "@jupyter/nbgrader:course-list": true,
    "@jupyter/nbgrader:formgrader": true,
    "@jupyter/nbgrader:menu": true,
    "@jupyter/nbgrader:validate-assignment": true
  }
}`),
}

// Lab serves the folder dir in JupyterLab, until ctx ends or the user shuts it
// down. flags go to JupyterLab, and its messages to log.
func (in *Install) Lab(ctx context.Context, dir string, flags []string, log io.Writer) error {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	background.Go(func() { in.completeQuietly(ctx) })

	in.Progress.Printf("Starting JupyterLab on %s. Ctrl-C stops it.", dir)
	cmd := in.pythonCommand(ctx, append([]string{"-m", "jupyterlab"}, flags...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	// Not the whole group, which may hold the browser that JupyterLab opened.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := cmd.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab stopped: %w. Its messages above say why; `optlab setup` repairs a damaged install", err)
	}
	return nil
}

// completeQuietly builds gopls behind a running JupyterLab, with the processor
// time that cells leave over.
func (in *Install) completeQuietly(ctx context.Context) {
	missing := !in.gopls.intact()
	if missing {
		in.Progress.Printf("Code completion is being built in the background.")
	}
	builder := in.goTool
	builder.nice = true
	use, err := in.gopls.ensure(ctx, NewProgress(io.Discard), func() error { return builder.buildTools(ctx, in.gopls.dir, goplsPackage) })
	switch {
	case err == nil:
		in.hold(use)
		if missing {
			in.Progress.Printf("Code completion is ready. A kernel that is already running gets it when you restart it.")
		}
	case ctx.Err() == nil:
		in.Progress.Printf("Code completion could not be built, perhaps for lack of a network. All else works; `optlab setup` tries again and says why.")
	}
}
