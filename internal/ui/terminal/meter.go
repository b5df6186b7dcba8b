package terminal

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

const (
	usualWidth = 100
	refresh    = 100 * time.Millisecond
)

// Width is the number of columns that a line on out may use.
func Width(out *os.File) int {
	if width, _, err := term.GetSize(int(out.Fd())); err == nil && width > 0 {
		return width
	}
	return usualWidth
}

// ShowProgress keeps a line of status up to date on a terminal until stop is called, which erases it.
// It writes nothing to a file or a pipe.
func ShowProgress(out *os.File, status func() string) (stop func()) {
	if !term.IsTerminal(int(out.Fd())) {
		return func() {}
	}
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		ticks := time.NewTicker(refresh)
		defer ticks.Stop()
		drawn := 0
		for {
			select {
			case <-ticks.C:
				line := []rune(Text(status()))
				line = line[:min(len(line), Width(out)-1)]
				fmt.Fprintf(out, "\r%-*s", drawn, string(line))
				drawn = uniseg.StringWidth(string(line))
			case <-done:
				fmt.Fprintf(out, "\r%*s\r", Width(out)-1, "") // With any ^C that was echoed after it.
				return
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
	}
}

// Join puts the parts of a status on one line, and leaves out the empty ones.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
