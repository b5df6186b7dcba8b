//go:build unix

package oracle

import (
	"context"
	"os/exec"
	"syscall"
)

// shell gives the command a process group of its own, so that its children can be killed with it,
// and so that Ctrl-C reaches Elicit alone and is not mistaken for the oracle's failure.
func shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
