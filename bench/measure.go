//go:build unix

package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// measureChild runs a command and writes its usage to a file: measure FILE PATIENCE COMMAND…
// It is a process of its own because a child's peak memory starts from its parent's.
func measureChild(args []string) error {
	patience, err := time.ParseDuration(args[1])
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[2], args[3:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	seconds := time.Since(start).Seconds()
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	usage, err := json.Marshal(map[string]any{
		"Seconds": seconds, "Megabytes": peak / 1e6, "Exit": cmd.ProcessState.ExitCode(), "TimedOut": ctx.Err() != nil,
	})
	if err != nil {
		return err
	}
	return os.WriteFile(args[0], usage, 0o600)
}
